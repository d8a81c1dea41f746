"""Reads a message from stdin with an independent library, and writes it again with the same library.

Prints two lines: the values that it read, as JSON, and its own encoding, as hex.
"""

import base64
import json
import sys
from pathlib import Path

import cbor2
import msgpack
from google.protobuf import descriptor_pb2, descriptor_pool, json_format, message_factory

kind, data = sys.argv[1], sys.stdin.buffer.read()
if kind == "protobuf":
    pool = descriptor_pool.DescriptorPool()
    for file in descriptor_pb2.FileDescriptorSet.FromString(Path(sys.argv[2]).read_bytes()).file:
        pool.Add(file)
    message = message_factory.GetMessageClass(pool.FindMessageTypeByName(sys.argv[3])).FromString(data)
    print(json.dumps(json_format.MessageToDict(message, descriptor_pool=pool)))
    print(message.SerializeToString().hex())
else:
    loads, dumps = (cbor2.loads, cbor2.dumps) if kind == "cbor" else (msgpack.unpackb, msgpack.packb)
    value = loads(data)
    text = json.dumps(value, default=lambda raw: base64.b64encode(raw).decode())
    print(text.replace("NaN", '"NaN"').replace(" Infinity", ' "Infinity"').replace("-Infinity", '"-Infinity"'))
    print(dumps(value).hex())

"""A whole runner in a few lines: one honest JSON library, and one that rounds its numbers."""

import json
import struct
import sys
import time
from pathlib import Path

DECODERS = {
    "honest": json.loads,
    "rounding": lambda data: json.loads(data, parse_float=lambda text: round(float(text), 1)),
}

if sys.argv[1] == "list":
    libraries = [
        {"name": name, "version": "1", "format": "json", "operations": ["encode", "decode"]} for name in DECODERS
    ]
    print(json.dumps({"protocol": 1, "runtime": "Python", "libraries": libraries}))
    sys.exit()

library, operation, _message, source, output = sys.argv[2:]
framed, messages = Path(source).read_bytes(), []
while framed:
    end = 4 + struct.unpack_from("<I", framed)[0]
    messages.append(framed[4:end])
    framed = framed[end:]
values = [DECODERS[library](message) for message in messages]
encoded = [json.dumps(value).encode() for value in values]
Path(output).write_bytes(b"".join(struct.pack("<I", len(message)) + message for message in encoded))
print("ready", flush=True)

work, inputs = (json.dumps, values) if operation == "encode" else (DECODERS[library], messages)
for line in sys.stdin:
    started = time.perf_counter_ns()
    for i in range(int(line)):
        work(inputs[i % len(inputs)])
    print(json.dumps({"ns": time.perf_counter_ns() - started, "sink": 0}), flush=True)

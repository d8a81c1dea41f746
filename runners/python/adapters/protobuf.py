from pathlib import Path

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.internal import api_implementation

from library import Codec, Library, Limit
from generated import protobuf

REQUIRES = "protobuf==7.37.1"


def open_codec(message: str) -> Codec:
    if api_implementation.Type() != "upb":
        raise RuntimeError(f"protobuf is using its {api_implementation.Type()} backend, not upb")
    full_name, visit, peek = protobuf.MESSAGES[message]
    pool = descriptor_pool.DescriptorPool()
    descriptors = Path(protobuf.__file__).with_name("descriptors.binpb").read_bytes()
    for file in descriptor_pb2.FileDescriptorSet.FromString(descriptors).file:
        pool.AddSerializedFile(file.SerializeToString())
    kind = message_factory.GetMessageClass(pool.FindMessageTypeByName(full_name))
    parse = kind.FromString
    return Codec(
        load=parse,
        encode=kind.SerializeToString,
        decode=lambda data: visit(parse(data)),
        peek=lambda data: peek(parse(data)),
    )


LIBRARY = Library(
    "protobuf",
    open_codec,
    limits=(Limit("message-depth", "upb stops 100 levels below the root message", 101),),
)

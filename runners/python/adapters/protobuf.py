import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.internal import api_implementation

from library import NO_ANY, Codec, Library, Limit, Plain
from generated import protobuf

REQUIRES = "protobuf==7.37.1"


@functools.cache
def classes(descriptors: str) -> Callable[[str], Any]:
    """Returns what finds a message's class by its full name."""
    pool = descriptor_pool.DescriptorPool()
    files = descriptor_pb2.FileDescriptorSet.FromString(Path(protobuf.__file__).with_name(descriptors).read_bytes())
    for file in files.file:
        pool.AddSerializedFile(file.SerializeToString())
    return lambda name: message_factory.GetMessageClass(pool.FindMessageTypeByName(name))


def open_codec(message: str) -> Codec:
    if api_implementation.Type() != "upb":
        raise RuntimeError(f"protobuf is using its {api_implementation.Type()} backend, not upb")
    full_name, visit, peek = protobuf.MESSAGES[message]
    kind = classes("descriptors.binpb")(full_name)
    parse = kind.FromString
    return Codec(
        load=parse,
        encode=kind.SerializeToString,
        decode=lambda data: visit(parse(data)),
        peek=lambda data: peek(parse(data)),
    )


def open_plain(message: str) -> Plain:
    from generated import protobuf_plain

    full_name = protobuf.MESSAGES[message][0]
    protobuf_plain.find_class = functools.cache(classes("plain.binpb"))
    kind = protobuf_plain.find_class(full_name)
    parse = classes("descriptors.binpb")(full_name).FromString
    from_plain, to_plain = protobuf_plain.MESSAGES[message]

    def encode(value: Any) -> Any:
        fields = from_plain(value)
        if not isinstance(fields, dict):  # a well-known type
            return fields.SerializeToString()
        return kind(**fields).SerializeToString()

    return Plain(encode, lambda data: to_plain(parse(data)), lambda value: parse(encode(value)))


LIBRARY = Library(
    "protobuf",
    open_codec,
    limits=(Limit("message-depth", "upb stops 100 levels below the root message", 101),),
    plain=open_plain,
    plain_limits=(NO_ANY, Limit("non-finite", "a message's constructor takes no quoted NaN or infinity")),
)

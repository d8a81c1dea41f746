import sys

import flatbuffers

from library import NO_ANY, Codec, Library, Plain
from generated import tables

REQUIRES = "flatbuffers==25.2.10"


def open_codec(message: str) -> Codec:
    root, read, build, visit, peek = tables.MESSAGES[message]
    sys.setrecursionlimit(4000)  # each level of the deepest data takes up to three frames
    builder = flatbuffers.Builder()

    def encode(value: object) -> bytearray:
        builder.Clear()
        builder.Finish(build(builder, value))
        output: bytearray = builder.Output()
        return output

    def decode(data: bytes) -> object:
        return read(root(data))

    return Codec(
        load=decode,
        encode=encode,
        decode=lambda data: visit(root(data)),
        peek=lambda data: peek(root(data)),
    )


def open_plain(message: str) -> Plain:
    from generated import tables_plain

    from_plain, to_plain = tables_plain.MESSAGES[message]
    root, read = tables.MESSAGES[message][:2]
    encode = open_codec(message).encode
    return Plain(lambda value: encode(from_plain(value)), lambda data: to_plain(read(root(data))), from_plain)


LIBRARY = Library(
    "flatbuffers", open_codec, traits=("in-place", "no-bounds-check"), plain=open_plain, plain_limits=(NO_ANY,)
)

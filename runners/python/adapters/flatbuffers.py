import sys

import flatbuffers

from library import Codec, Library
from generated import tables

REQUIRES = "flatbuffers==25.2.10"


def open_codec(message: str) -> Codec:
    root, read, build, visit, peek = tables.MESSAGES[message]
    builder = flatbuffers.Builder()
    sys.setrecursionlimit(4000)  # each level of the deepest data takes up to three frames

    def encode(value: object) -> bytearray:
        builder.Clear()
        builder.Finish(build(builder, value))
        output: bytearray = builder.Output()
        return output

    return Codec(
        load=lambda data: read(root(data)),
        encode=encode,
        decode=lambda data: visit(root(data)),
        peek=lambda data: peek(root(data)),
    )


LIBRARY = Library("flatbuffers", open_codec, traits=("in-place", "no-bounds-check"))

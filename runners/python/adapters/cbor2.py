import cbor2

from library import Codec, Library, Limit
from generated import trees

REQUIRES = "cbor2==6.3.0"


def open_codec(message: str) -> Codec:
    peek = trees.PEEKS[message]
    encode = cbor2.dumps
    decode = cbor2.loads
    return Codec(encode, decode, peek=lambda data: peek(cbor2.loads(data)))


LIBRARY = Library("cbor", open_codec, traits=("untyped",), limits=(Limit("depth", "cbor2 stops at 400 levels", 400),))

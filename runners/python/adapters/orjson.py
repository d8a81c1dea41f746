import orjson

from library import Codec, Library, Limit
from generated import trees

REQUIRES = "orjson==3.13.0"


def open_codec(message: str) -> Codec:
    peek = trees.PEEKS[message]
    encode = orjson.dumps
    decode = orjson.loads
    return Codec(encode, decode, peek=lambda data: peek(orjson.loads(data)))


LIBRARY = Library("json", open_codec, traits=("untyped",), limits=(Limit("depth", "orjson stops at 254 levels", 254),))

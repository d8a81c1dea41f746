import json

from library import Codec, Library
from generated import trees


def open_codec(message: str) -> Codec:
    peek = trees.PEEKS[message]
    # json.dumps would make a new encoder for these options on every call.
    encode = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False).encode
    return Codec(
        encode=lambda value: encode(value).encode(),
        decode=json.loads,
        peek=lambda data: peek(json.loads(data)),
    )


LIBRARY = Library("json", open_codec, traits=("untyped",))

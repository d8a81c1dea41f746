import json

from library import Codec, Library
from generated import trees


def open_codec(message: str) -> Codec:
    peek = trees.PEEKS[message]
    # json.dumps would make a new encoder for these options on every call.
    to_text = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False).encode
    decode = json.loads

    def encode(value: object) -> bytes:
        return to_text(value).encode()

    return Codec(encode, decode, peek=lambda data: peek(json.loads(data)))


LIBRARY = Library("json", open_codec, traits=("untyped",))

import msgspec

from library import Codec, Library, Limit, Plain
from generated import json_structs

REQUIRES = "msgspec==0.23.0"


def open_codec(message: str) -> Codec:
    whole, part, peek = json_structs.MESSAGES[message]
    decode_part = msgspec.json.Decoder(part).decode
    return Codec(
        encode=msgspec.json.Encoder().encode,
        decode=msgspec.json.Decoder(whole).decode,
        peek=lambda data: peek(decode_part(data)),
    )


def open_plain(message: str) -> Plain:
    whole = json_structs.MESSAGES[message][0]
    encode = msgspec.json.Encoder().encode
    decode = msgspec.json.Decoder().decode
    return Plain(encode, decode, lambda value: msgspec.convert(value, whole, strict=False))


LIBRARY = Library(
    "json",
    open_codec,
    traits=("untyped",) if json_structs.UNTYPED else (),
    limits=(Limit("sub-microsecond", "Python's datetime stops at microseconds"),),
    plain=open_plain,
)

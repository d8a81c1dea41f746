import msgspec

from library import Codec, Library, Limit, Plain
from generated import msgpack_structs

REQUIRES = "msgspec==0.23.0"


def open_codec(message: str) -> Codec:
    whole, part, peek = msgpack_structs.MESSAGES[message]
    decode_part = msgspec.msgpack.Decoder(part).decode
    return Codec(
        encode=msgspec.msgpack.Encoder().encode,
        decode=msgspec.msgpack.Decoder(whole).decode,
        peek=lambda data: peek(decode_part(data)),
    )


def open_plain(message: str) -> Plain:
    whole = msgpack_structs.MESSAGES[message][0]
    encode = msgspec.msgpack.Encoder().encode
    decode = msgspec.msgpack.Decoder().decode
    return Plain(encode, decode, lambda value: msgspec.convert(value, whole, strict=False))


LIBRARY = Library(
    "msgpack",
    open_codec,
    traits=("untyped",) if msgpack_structs.UNTYPED else (),
    limits=(Limit("sub-microsecond", "Python's datetime stops at microseconds"),),
    plain=open_plain,
)

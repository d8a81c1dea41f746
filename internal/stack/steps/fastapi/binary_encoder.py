from datetime import date, datetime
from decimal import Decimal
from typing import Any
from uuid import UUID

import cbor2
from fastapi import Request
from fastapi.encoders import jsonable_encoder


def as_in_json(encoder: cbor2.CBOREncoder, value: Any) -> None:
    encoder.encode(jsonable_encoder(value))


# cbor2 has tags of its own for these, which a client would read as other types.
ENCODERS: dict[type, Any] = dict.fromkeys([datetime, date, Decimal, UUID, set, frozenset], as_in_json)


def encode(request: Request, value: Any) -> bytes | None:
    return cbor2.dumps(value, encoders=ENCODERS, default=as_in_json)

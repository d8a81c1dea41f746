"""FastAPI's own two ways to JSON, as libraries that only the server has."""

import json
from importlib.metadata import version
from typing import Any

from fastapi.encoders import jsonable_encoder
from fastapi.responses import JSONResponse
from pydantic import TypeAdapter

from library import Codec, Library, Limit, Plain


def open_default(_: str) -> Codec:
    """What FastAPI does with a dict that a route with no response model returns."""
    return Codec(lambda value: bytes(JSONResponse(jsonable_encoder(value)).body), json.loads, json.loads)


def model_of(message: str) -> TypeAdapter[Any]:
    from generated import models

    return TypeAdapter(models.MESSAGES[message])


def open_model(message: str) -> Codec:
    """What it does for a route with a response model, or a model as its body."""
    model = model_of(message)

    def encode(value: object) -> bytes:
        return model.dump_json(model.validate_python(value), by_alias=True, exclude_unset=True)

    def decode(data: bytes) -> object:
        return model.validate_python(json.loads(data))

    return Codec(encode, decode, decode)


def open_plain_model(message: str) -> Plain:
    codec = open_model(message)
    return Plain(codec.encode, codec.decode, model_of(message).validate_python)


MODEL_LIMITS = (
    Limit("non-finite", "Pydantic writes NaN and the infinities as null"),
    Limit("depth", "Pydantic stops at 254 levels", 254),
)

# Each one's name, version and Library. The first is the default.
LIBRARIES = [
    ("fastapi", version("fastapi"), Library("json", open_default, traits=("untyped",))),
    ("pydantic", version("pydantic"), Library("json", open_model, plain=open_plain_model, plain_limits=MODEL_LIMITS)),
]

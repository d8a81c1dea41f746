from typing import Any

import orjson
from fastapi import Request, Response
from fastapi.encoders import jsonable_encoder


def as_json(request: Request, response: Response, value: Any) -> Any:
    """Encodes a route's value. One with a response model is left to FastAPI, which filters it."""
    route = request.scope["route"]
    if route.response_model or isinstance(value, Response):
        return value
    body = orjson.dumps(value, jsonable_encoder, orjson.OPT_NON_STR_KEYS)
    reply = Response(body, response.status_code or route.status_code or 200, media_type="application/json")
    reply.raw_headers.extend(response.raw_headers)
    return reply

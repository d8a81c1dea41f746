import functools
from typing import Any

from fastapi import Request, Response
from pydantic import TypeAdapter

from binary_encoder import encode

MEDIA_TYPE = "application/cbor"
FILTERS = ["include", "exclude", "by_alias", "exclude_unset", "exclude_defaults", "exclude_none"]

adapter_of = functools.cache(TypeAdapter)


def as_binary(request: Request, response: Response, value: Any) -> Any:
    """Encodes a route's value where MEDIA_TYPE is first in Accept, after its response model has filtered it."""
    response.headers.add_vary_header("Accept")
    route = request.scope["route"]
    status = response.status_code or route.status_code or 200
    if request.headers.get("accept", "").split(",")[0] != MEDIA_TYPE or status >= 400 or isinstance(value, Response):
        return value
    filtered = value
    if route.response_model:
        model: Any = adapter_of(route.response_model)
        filters = {name: getattr(route, "response_model_" + name) for name in FILTERS}
        filtered = model.dump_python(model.validate_python(value, from_attributes=True), mode="json", **filters)
    body = encode(request, filtered)
    if body is None:
        return value
    reply = Response(body, status, media_type=MEDIA_TYPE)
    reply.raw_headers.extend(response.raw_headers)
    return reply

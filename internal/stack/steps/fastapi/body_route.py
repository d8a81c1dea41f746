from collections.abc import Callable
from typing import Any

import cbor2
from fastapi import HTTPException, Request, Response
from fastapi.routing import APIRoute
from starlette.datastructures import MutableHeaders


class DecodedRequest(Request):
    async def json(self) -> Any:
        body = await self.body()
        try:
            return cbor2.loads(body)
        except Exception:
            raise HTTPException(400, "The body can't be decoded.") from None


class BodyRoute(APIRoute):
    """Decodes a body for FastAPI, which then validates it as it does JSON."""

    def get_route_handler(self) -> Callable[[Request], Any]:
        handle = super().get_route_handler()

        async def decode_first(request: Request) -> Response:
            if not request.headers.get("content-type", "").startswith("application/cbor"):
                return await handle(request)
            MutableHeaders(scope=request.scope)["content-type"] = "application/json"
            return await handle(DecodedRequest(request.scope, request.receive))

        return decode_first

import zlib

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BYTES = 32 * 1024 * 1024


class GzipUploads:
    """Undoes gzip in request bodies, up to MAX_BYTES."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or Headers(scope=scope).get("content-encoding") != "gzip":
            return await self.app(scope, receive, send)
        inflater, body = zlib.decompressobj(31), bytearray()
        try:
            async for chunk in Request(scope, receive).stream():
                body += inflater.decompress(chunk, MAX_BYTES + 1 - len(body))
                if len(body) > MAX_BYTES:
                    return await PlainTextResponse("The body is too large.", 413)(scope, receive, send)
                if inflater.eof:
                    break
            else:
                raise zlib.error("cut short")
        except zlib.error:
            return await PlainTextResponse("The body isn't gzip.", 400)(scope, receive, send)
        headers = MutableHeaders(scope=scope)
        del headers["content-encoding"]
        headers["content-length"] = str(len(body))
        unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

        async def receive_inflated() -> Message:
            return unread.pop() if unread else await receive()

        await self.app(scope, receive_inflated, send)

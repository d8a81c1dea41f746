import hashlib
import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

TAGGED_TYPES = re.compile(r"[/+-](json|cbor|msgpack|protobuf)\b")


class ETags:
    """Answers 304 where the client already has the reply. The route still runs."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "GET":
            return await self.app(scope, receive, send)
        held: list[Message] = []

        async def send_tagged(message: Message) -> None:
            if message["type"] == "http.response.start" and message["status"] == 200:
                message["headers"] = [(name.lower(), value) for name, value in message.get("headers", [])]
                headers = Headers(raw=message["headers"])
                if "etag" not in headers and TAGGED_TYPES.search(headers.get("content-type", "")):
                    return held.append(message)
            if held:
                start = held.pop()
                if "body" in message and not message.get("more_body"):
                    add_tag(Headers(scope=scope), start, message)
                await send(start)
            await send(message)

        await self.app(scope, receive, send_tagged)


def add_tag(request: Headers, start: Message, whole: Message) -> None:
    tag = f'W/"{hashlib.md5(whole["body"], usedforsecurity=False).hexdigest()}"'
    headers = MutableHeaders(raw=start["headers"])
    headers["etag"] = tag
    headers.setdefault("cache-control", "private, no-cache")
    if tag in request.get("if-none-match", ""):
        start["status"], whole["body"] = 304, b""
        del headers["content-length"]

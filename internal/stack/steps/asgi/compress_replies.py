from starlette.types import ASGIApp, Receive, Scope, Send
from starlette_compress import CompressMiddleware, add_compress_type, remove_compress_type

SECRET_PATHS = ("/session",)

for media_type in ["application/problem+json", "application/hal+json"]:
    add_compress_type(media_type)
for media_type in ["text/event-stream", "text/plain", "text/html"]:
    remove_compress_type(media_type)


class CompressReplies:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.compressed = CompressMiddleware(app, minimum_size=1024, gzip_level=9, brotli=False, zstd=False)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_secret = any(path in scope.get("path", "") for path in SECRET_PATHS)
        await (self.app if is_secret else self.compressed)(scope, receive, send)

import re

from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware

SECRET_PATHS = ("/session",)
REFUSES_GZIP = re.compile(r"\bgzip\s*;\s*q=0(\.0*)?\s*(,|$)")


class CompressReplies(GZipMiddleware):
    """Django's own would hold streams back, and ignore q=0."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        is_small = len(getattr(response, "content", b"")) < 1024  # a stream has no content
        is_secret = request.path_info.startswith(SECRET_PATHS)
        if is_small or is_secret or REFUSES_GZIP.search(request.headers.get("Accept-Encoding", "")):
            return response
        return super().process_response(request, response)

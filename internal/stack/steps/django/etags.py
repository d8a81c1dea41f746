from django.http import HttpRequest, HttpResponseBase
from django.middleware.http import ConditionalGetMiddleware


class ETags(ConditionalGetMiddleware):
    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if request.method == "GET" and not response.streaming:
            response.headers.setdefault("Cache-Control", "private, no-cache")
        return super().process_response(request, response)

import gzip
from http.client import HTTPResponse
from urllib.error import HTTPError

ASK_FOR_GZIP = {"Accept-Encoding": "gzip"}


def read_body(response: HTTPResponse | HTTPError) -> bytes:
    body = response.read()
    if response.headers.get("Content-Encoding") == "gzip":
        return gzip.decompress(body)
    return body

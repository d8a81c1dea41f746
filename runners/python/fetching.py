"""The `fetch` command, on http.client."""

import contextlib
import gzip
import importlib
import platform
import ssl
from collections.abc import Callable
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path
from time import perf_counter_ns
from typing import Any
from urllib.parse import urlsplit

from library import Codec

DECOMPRESSORS: dict[str, Callable[[bytes], bytes]] = {"gzip": gzip.decompress}
with contextlib.suppress(ImportError):  # missing before Python 3.14
    DECOMPRESSORS["zstd"] = importlib.import_module("compression.zstd").decompress


def unsupported(what: str) -> dict[str, object]:
    return {"error": f"the standard library of Python {platform.python_version()} can't {what}", "unsupported": True}


class Client:
    def __init__(self, codec: Codec) -> None:
        self.codec = codec
        self.contexts: dict[str | None, ssl.SSLContext] = {}
        self.uploads: dict[str, object] = {}
        self.origin: object = None
        self.connection: HTTPConnection | None = None

    def close(self) -> None:
        if self.connection:
            self.connection.close()
        self.connection = None

    def connection_for(self, request: dict[str, Any]) -> HTTPConnection:
        """Returns the kept connection, or one that will connect when it is first used."""
        url, root = urlsplit(request["url"]), request.get("root_ca") or None
        if request.get("new_connection") or self.origin != (url.scheme, url.netloc, root):
            self.close()
        if self.connection is None:
            self.origin = (url.scheme, url.netloc, root)
            host = url.netloc.rpartition("@")[2]
            if url.scheme == "https":
                if root not in self.contexts:
                    self.contexts[root] = ssl.create_default_context(cadata=root)
                self.connection = HTTPSConnection(host, context=self.contexts[root])
            else:
                self.connection = HTTPConnection(host)
        return self.connection

    def fetch(self, request: dict[str, Any]) -> dict[str, object]:
        try:
            return self.upload(request) if request.get("upload") else self.download(request)
        except Exception as error:  # each library has its own exceptions for a damaged body
            self.close()
            return {"error": f"{type(error).__name__}: {error}"}

    def send(self, request: dict[str, Any], upload: bytes | bytearray | None) -> tuple[dict[str, object], bytes, str]:
        """Returns the answer so far, the reply's body and its Content-Encoding."""
        connection, url = self.connection_for(request), urlsplit(request["url"])
        target = (url.path or "/") + ("?" + url.query if url.query else "")
        start = perf_counter_ns()
        connection.request("GET" if upload is None else "POST", target, upload, request.get("headers") or {})
        response = connection.getresponse()
        body = response.read()
        reply: dict[str, object] = {
            "request_ns": perf_counter_ns() - start,
            "status": response.status,
            "bytes": len(body if upload is None else upload),
            "decompress_ns": 0,
            "decode_ns": 0,
            "content_type": response.getheader("Content-Type", ""),
            "server_timing": response.getheader("Server-Timing", ""),
        }
        return reply, body, (response.getheader("Content-Encoding") or "identity").lower()

    def download(self, request: dict[str, Any]) -> dict[str, object]:
        reply, body, encoding = self.send(request, None)
        if reply["status"] != 200:
            return reply
        if encoding != "identity":
            if encoding not in DECOMPRESSORS:
                return unsupported(f"undo {encoding}")
            start = perf_counter_ns()
            body = DECOMPRESSORS[encoding](body)
            reply["decompress_ns"] = perf_counter_ns() - start
        start = perf_counter_ns()
        self.codec.decode(body)
        reply["decode_ns"] = perf_counter_ns() - start
        return reply

    def upload(self, request: dict[str, Any]) -> dict[str, object]:
        path = request["upload"]
        if path not in self.uploads:
            self.uploads[path] = (self.codec.load or self.codec.decode)(Path(path).read_bytes())
        start = perf_counter_ns()
        body = self.codec.encode(self.uploads[path])
        times = {"encode_ns": perf_counter_ns() - start, "compress_ns": 0}
        encoding = (request.get("headers") or {}).get("Content-Encoding", "identity")
        if encoding == "gzip":
            start = perf_counter_ns()
            body = gzip.compress(body, request.get("level") or 9)
            times["compress_ns"] = perf_counter_ns() - start
        elif encoding != "identity":
            return unsupported(f"apply {encoding}")
        return self.send(request, body)[0] | times

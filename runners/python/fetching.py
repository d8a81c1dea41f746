"""The `fetch` command, on http.client."""

import contextlib
import gzip
import importlib
import platform
import ssl
from collections.abc import Callable
from http.client import HTTPConnection, HTTPSConnection
from time import perf_counter_ns
from typing import Any
from urllib.parse import SplitResult, urlsplit

DECOMPRESSORS: dict[str, Callable[[bytes], bytes]] = {"gzip": gzip.decompress}
with contextlib.suppress(ImportError):  # missing before Python 3.14
    DECOMPRESSORS["zstd"] = importlib.import_module("compression.zstd").decompress


class Client:
    def __init__(self, decode: Callable[[bytes], object]) -> None:
        self.decode = decode
        self.tls: ssl.SSLContext | None = None
        self.origin = ("", "")
        self.connection: HTTPConnection | None = None

    def close(self) -> None:
        if self.connection:
            self.connection.close()
        self.connection = None

    def connection_to(self, url: SplitResult, new: bool) -> HTTPConnection:
        """Returns the kept connection, or one that will connect when it is first used."""
        if new or self.origin != (url.scheme, url.netloc):
            self.close()
        if self.connection is None:
            self.origin = (url.scheme, url.netloc)
            host = url.netloc.rpartition("@")[2]
            if url.scheme == "https":
                self.tls = self.tls or ssl.create_default_context()
                self.connection = HTTPSConnection(host, context=self.tls)
            else:
                self.connection = HTTPConnection(host)
        return self.connection

    def fetch(self, request: dict[str, Any]) -> dict[str, object]:
        try:
            return self.get(urlsplit(request["url"]), request.get("headers") or {}, bool(request.get("new_connection")))
        except Exception as error:  # each library has its own exceptions for a damaged body
            self.close()
            return {"error": f"{type(error).__name__}: {error}"}

    def get(self, url: SplitResult, headers: dict[str, str], new_connection: bool) -> dict[str, object]:
        connection = self.connection_to(url, new_connection)
        target = (url.path or "/") + ("?" + url.query if url.query else "")
        start = perf_counter_ns()
        connection.request("GET", target, headers=headers)
        response = connection.getresponse()
        body = response.read()
        reply: dict[str, object] = {
            "request_ns": perf_counter_ns() - start,
            "status": response.status,
            "bytes": len(body),
            "decompress_ns": 0,
            "decode_ns": 0,
            "content_type": response.getheader("Content-Type", ""),
            "server_timing": response.getheader("Server-Timing", ""),
        }
        if response.status != 200:
            return reply

        encoding = (response.getheader("Content-Encoding") or "identity").lower()
        if encoding != "identity":
            if encoding not in DECOMPRESSORS:
                reason = f"the standard library of Python {platform.python_version()} can't undo {encoding}"
                return {"error": reason, "unsupported": True}
            start = perf_counter_ns()
            body = DECOMPRESSORS[encoding](body)
            reply["decompress_ns"] = perf_counter_ns() - start
        start = perf_counter_ns()
        self.decode(body)
        reply["decode_ns"] = perf_counter_ns() - start
        return reply

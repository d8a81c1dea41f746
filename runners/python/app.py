"""The FastAPI application. "Servers" in docs/runner-protocol.md is the contract."""

import functools
import hashlib
import zlib
from http import HTTPStatus
from time import perf_counter
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse, JSONResponse
from starlette.exceptions import HTTPException
from starlette_compress import CompressMiddleware, add_compress_type

import negotiation
from store import Resource, Store


def problem(status: int, detail: str, headers: Any = None) -> Response:
    body = {"title": HTTPStatus(status).phrase, "status": status, "detail": detail}
    return JSONResponse(body, status, headers, "application/problem+json")


def timing(name: str, start: float) -> str:
    return f"{name};dur={(perf_counter() - start) * 1000:.4f}"


def gunzip(body: bytes, limit: int) -> bytes:
    inflater = zlib.decompressobj(31)
    body = inflater.decompress(body, limit)
    if not inflater.eof:
        raise HTTPException(413 if len(body) == limit else 400, "the body is too large, or cut short")
    return body


def create_app(config: dict[str, Any], store: Store) -> FastAPI:
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    paging, body_limit = config["paging"], config["limits"]["body_bytes"]
    levels = {"gzip": 9, "br": 4, "zstd": 4} | config["levels"]
    offer = ", ".join(store.format_of)

    for media_type in store.format_of:
        add_compress_type(media_type)
    app.add_middleware(
        CompressMiddleware,
        minimum_size=0,
        gzip_level=levels["gzip"],
        brotli_quality=levels["br"],
        zstd_level=levels["zstd"],
    )

    if browser := config.get("browser"):
        app.add_middleware(
            CORSMiddleware,
            allow_origin_regex=browser["origins"],
            allow_credentials=True,
            allow_methods=["*"],
            allow_headers=["*"],
            expose_headers=["Server-Timing"],
        )
        app.add_api_route("/whichwire", lambda: FileResponse(browser["page"]))

    @functools.lru_cache
    def choose(accept: str) -> str | None:
        return negotiation.choose(accept, [entry["media_types"] for entry in store.formats])

    def reply(request: Request, resource: Resource | None) -> Response:
        if resource is None:
            raise HTTPException(404, "there is no such record")
        media_type = choose(request.headers.get("accept", ""))
        if media_type is None:
            raise HTTPException(406, f"ask for one of {offer}")
        value, (encode, _, _) = store.outgoing(resource, media_type)
        start = perf_counter()
        body = bytes(encode(value))
        headers = {"Vary": "Accept", "Server-Timing": timing("encode", start)}
        if resource.sent and store.format_of[media_type] == "json":
            body = resource.sent
        if config["etag"]:
            # The advised middleware and Django's hash in the same way, so that all cost the same.
            tag = f'W/"{hashlib.md5(body, usedforsecurity=False).hexdigest()}"'
            headers |= {"ETag": tag, "Cache-Control": "private, no-cache"}
            if tag in request.headers.get("if-none-match", ""):
                return Response(status_code=304, headers=headers)
        return Response(body, media_type=media_type, headers=headers)

    @app.get("/healthz")
    async def health() -> str:
        return "ok"

    @app.get("/whichwire/payloads/{payload}/{sample}")
    async def get_sample(request: Request, payload: str, sample: str) -> Response:
        return reply(request, store.samples.get((payload, sample)))

    @app.post("/whichwire/payloads/{payload}")
    async def accept(request: Request, payload: str) -> Response:
        if payload not in store.messages:
            raise HTTPException(404, "there is no such payload")
        name = store.format_of.get(request.headers.get("content-type", "").partition(";")[0].strip().lower())
        coding = request.headers.get("content-encoding", "identity").lower()
        if name is None or coding not in ("identity", "gzip"):
            raise HTTPException(415, f"send one of {offer}, as it is or with gzip")
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > body_limit:
                raise HTTPException(413, f"the body is over {body_limit} bytes")
        try:
            data = gunzip(bytes(body), body_limit) if coding == "gzip" else bytes(body)
            start = perf_counter()
            store.coders[name, store.messages[payload]].decode(data)
        except HTTPException:
            raise
        except Exception:  # each library has its own, and some quote the body
            raise HTTPException(400, "the body doesn't decode") from None
        return Response(status_code=204, headers={"Server-Timing": timing("decode", start)})

    @app.get(config["routes"]["list"])
    async def list_records(
        request: Request,
        start: Annotated[int, Query(alias=paging["start"], ge=0)] = 0,
        limit: Annotated[int | None, Query(alias=paging["limit"], ge=0)] = paging["default_limit"] or None,
    ) -> Response:
        return reply(request, store.page(start, limit))

    # Routing sees the decoded path, where a key may hold a slash.
    @app.get(config["routes"]["get"].replace("{id}", "{key:path}"))
    async def get_record(request: Request, key: str) -> Response:
        return reply(request, store.records.get(key))

    @app.exception_handler(HTTPException)
    async def refuse(_: Request, error: HTTPException) -> Response:
        return problem(error.status_code, error.detail, error.headers)

    @app.exception_handler(RequestValidationError)
    async def refuse_query(_: Request, error: RequestValidationError) -> Response:
        return problem(400, f"{error.errors()[0]['loc'][-1]} must be a whole number, 0 or more")

    return app

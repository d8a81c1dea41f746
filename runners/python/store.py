"""The data that the server holds, as plain objects, and the libraries that write and read it."""

import functools
import json
from pathlib import Path
from typing import Any

from library import Library, Plain
from timing import read_frames


class Resource:
    """A reply's value."""

    def __init__(self, message: str, plain: object, sent: bytes | None = None) -> None:
        self.message = message
        self.plain = plain
        # What takes the place of its JSON.
        self.sent = sent
        # The same in each format's own form, once that has been asked for.
        self.generated: dict[str, object] = {}


def with_list(whole: Any, keys: list[str], items: list[object]) -> object:
    if not keys:
        return items
    whole = whole or {}
    return whole | {keys[0]: with_list(whole.get(keys[0]), keys[1:], items)}


def open_coder(library: Library, message: str, generated: bool) -> Plain:
    codec = library.open(message)
    plain = library.plain(message) if library.plain else Plain(codec.encode, codec.decode)
    return Plain(codec.encode, codec.decode, plain.build) if generated else plain


class Store:
    def __init__(self, config: dict[str, Any], layout: dict[str, Any], chosen: dict[str, Library]) -> None:
        self.layout = layout
        self.generated = config["objects"] == "generated"
        self.whole = json.loads(Path(config["data"]["json"]).read_bytes())
        self.items: list[object] = [self.whole]
        if layout["list"] is not None:
            self.items = functools.reduce(lambda value, key: (value or {}).get(key), layout["list"], self.whole) or []
        self.records: dict[str, Resource] = {}
        for key, item in zip(config["keys"], self.items, strict=False):
            self.records.setdefault(key, Resource(layout["record"], item))
        self.messages: dict[str, str] = {}
        self.samples: dict[tuple[str, str], Resource] = {}
        for i, payload in enumerate(config["payloads"]):
            self.messages[str(i)] = payload["message"]
            sent = dict(enumerate(read_frames(payload["sent"]))) if config["as_sent"] and payload.get("sent") else {}
            for j, sample in enumerate(read_frames(payload["data"]["json"])):
                self.samples[str(i), str(j)] = Resource(payload["message"], json.loads(sample), sent.get(j))

        self.formats = [entry for entry in config["formats"] if entry["name"] in chosen]
        self.format_of = {media_type: entry["name"] for entry in self.formats for media_type in entry["media_types"]}
        self.coders = {
            (name, message): open_coder(library, message, self.generated)
            for name, library in chosen.items()
            for message in {layout["root"], layout["record"], *self.messages.values()}
        }
        self.page = functools.lru_cache(64)(self.cut_page)

    def cut_page(self, start: int, limit: int | None) -> Resource:
        if self.layout["list"] is None:
            return Resource(self.layout["root"], self.whole)
        items = self.items[start : None if limit is None else start + limit]
        return Resource(self.layout["root"], with_list(self.whole, self.layout["list"], items))

    def outgoing(self, resource: Resource, media_type: str) -> tuple[object, Plain]:
        """Returns the value as the application holds it, and what encodes that."""
        name = self.format_of[media_type]
        coder = self.coders[name, resource.message]
        if not self.generated:
            return resource.plain, coder
        if name not in resource.generated:
            resource.generated[name] = coder.build(resource.plain)
        return resource.generated[name], coder

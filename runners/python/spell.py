"""Spells values as JSON does, for the generated conversions to plain objects."""

import base64
import json
import re
from collections.abc import Iterable
from datetime import datetime, timedelta

EPOCH = datetime(1970, 1, 1)


def binary(data: bytes | None) -> str:
    return base64.b64encode(data or b"").decode()


def fraction(nanos: int) -> str:
    return f".{abs(nanos):09}".removesuffix("000").removesuffix("000") if nanos else ""


def instant(seconds: int, nanos: int) -> str:
    return (EPOCH + timedelta(seconds=seconds)).isoformat() + fraction(nanos) + "Z"


def span(seconds: int, nanos: int) -> str:
    return f"{'-' if seconds < 0 or nanos < 0 else ''}{abs(seconds)}{fraction(nanos)}s"


def mask(paths: Iterable[str]) -> str:
    return re.sub("_([a-z])", lambda found: found[1].upper(), ",".join(paths))


def key(value: object) -> str:
    return (value or "") if value is None or isinstance(value, str) else json.dumps(value)

"""Reads values as JSON spells them, for the generated conversions from plain objects."""

import re
from base64 import b64decode as binary
from datetime import datetime

__all__ = ["binary", "instant", "mask", "nanos", "span"]


def instant(text: str) -> int:
    return int(datetime.fromisoformat(text[:19] + "+00:00").timestamp())


def span(text: str) -> int:
    return int(text[:-1].partition(".")[0])


def nanos(text: str) -> int:
    count = int(text[:-1].partition(".")[2].ljust(9, "0"))
    return -count if text[0] == "-" else count


def mask(text: str) -> list[str]:
    return re.sub("([A-Z])", r"_\1", text).lower().split(",") if text else []

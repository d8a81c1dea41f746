"""What an adapter provides, and how the harness finds it. A launch imports one adapter and no other."""

import importlib
import json
import os
import sys
from collections.abc import Callable
from typing import Any, NamedTuple


class Codec(NamedTuple):
    """The calls that are timed, for one type of message."""

    encode: Callable[[Any], bytes | bytearray]
    decode: Callable[[bytes], object]
    peek: Callable[[bytes], object]
    # Makes encode's input, where decode builds no value.
    load: Callable[[bytes], object] | None = None


class Plain(NamedTuple):
    """What a server calls, for one type of message. Its plain objects are dicts and lists."""

    encode: Callable[[Any], bytes | bytearray]
    decode: Callable[[bytes], object]
    # Makes the library's own value, which is what a Codec encodes.
    build: Callable[[Any], object] = lambda value: value


class Limit(NamedTuple):
    feature: str
    reason: str
    max: int = 0


class Library(NamedTuple):
    """An adapter's LIBRARY. Its REQUIRES, which the host reads as text, pins the package to install."""

    format: str
    open: Callable[[str], Codec]
    traits: tuple[str, ...] = ()
    limits: tuple[Limit, ...] = ()
    # For a server, where the library's values aren't plain objects.
    plain: Callable[[str], Plain] | None = None
    plain_limits: tuple[Limit, ...] = ()


NO_ANY = Limit("any", "the FastAPI server can't build an Any from a dict")


def installed() -> dict[str, dict[str, str]]:
    """Reads the host's list of libraries, with the folder and version of each one's package."""
    with open(os.path.join(os.path.dirname(__file__), "build.json"), "rb") as file:
        libraries: dict[str, dict[str, str]] = json.load(file)
    return libraries


def import_library(name: str) -> Library:
    package = installed().get(name)
    if package is None:
        raise LookupError(f"no library named {name}")
    if package["folder"]:
        sys.path.append(package["folder"])
    found: Library = importlib.import_module("adapters." + name.replace("-", "_")).LIBRARY
    return found


def open_codec(name: str, message: str) -> Codec:
    return import_library(name).open(message)


def describe(name: str, version: str, found: Library) -> dict[str, object]:
    return {
        "name": name,
        "version": version or sys.version.split()[0],
        "format": found.format,
        "operations": ["encode", "decode", "peek"],
        "traits": found.traits,
        "limits": [limit._asdict() for limit in found.limits],
    }


def describe_all() -> list[dict[str, object]]:
    return [describe(name, package["version"], import_library(name)) for name, package in installed().items()]

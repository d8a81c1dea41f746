"""The `time` command: one checked pass over the messages, and then the timed loop."""

import json
import math
from collections.abc import Callable
from itertools import cycle, islice
from time import perf_counter_ns
from typing import Any

from library import Codec

Batch = Callable[[int], dict[str, int]]


def read_frames(path: str) -> list[bytes]:
    messages = []
    with open(path, "rb") as file:
        while header := file.read(4):
            length = int.from_bytes(header, "little")
            messages.append(file.read(length))
            if len(header) < 4 or len(messages[-1]) < length:
                raise ValueError(f"{path} ends in the middle of a message")
    if not messages:
        raise ValueError(f"{path} holds no message")
    return messages


def frame(message: bytes | bytearray) -> bytes:
    return len(message).to_bytes(4, "little") + message


def line(value: object) -> bytes:
    """Spells what peek read. NaN and the infinities are quoted."""
    text = json.dumps(value)
    if isinstance(value, float) and not math.isfinite(value):
        text = json.dumps(text)
    return text.encode() + b"\n"


def looper(call: Callable[[Any], object], inputs: list[Any]) -> Batch:
    rotation = cycle(inputs)

    def batch(count: int) -> dict[str, int]:
        local_call, items = call, islice(rotation, count)
        start = perf_counter_ns()
        for item in items:
            local_call(item)
        # CPython removes no dead code, so no result needs keeping.
        return {"ns": perf_counter_ns() - start, "sink": count}

    return batch


def age_allocator() -> None:
    """Until it has freed one large block, glibc gives a big message's pages back to the system after
    every call. Left to chance, that would double the times of some libraries and not of others."""
    bytes(30 << 20)


def prepare(codec: Codec, operation: str, source: str, target: str) -> tuple[int, Batch]:
    """Writes the output for the host to check. Returns the first call's time, and what times a batch."""
    if operation not in ("encode", "decode", "peek"):
        raise LookupError(f"no operation named {operation}")
    age_allocator()
    messages = read_frames(source)
    load = codec.load or codec.decode
    call: Callable[[Any], Any] = getattr(codec, operation)
    inputs: list[Any] = [load(message) for message in messages] if operation == "encode" else messages

    start = perf_counter_ns()
    call(inputs[0])
    first_ns = perf_counter_ns() - start

    with open(target, "wb") as file:
        for item in inputs:
            result = call(item)
            if operation == "peek":
                file.write(line(result))
            elif operation == "encode":
                file.write(frame(result))
            else:
                file.write(frame(codec.encode(codec.load(item) if codec.load else result)))
    return first_ns, looper(call, inputs)

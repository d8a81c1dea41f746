from collections.abc import Callable
from typing import Any, TypeAlias

_Root: TypeAlias = Callable[[bytes], Any]
_Reader: TypeAlias = Callable[[Any], object]
_Build: TypeAlias = Callable[[Any, Any], int]

# For each message: its root accessor, and its read, build, visit and peek functions.
MESSAGES: dict[str, tuple[_Root, _Reader, _Build, _Reader, _Reader]]

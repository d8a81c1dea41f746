from collections.abc import Callable
from typing import Any

# For each message: what makes the value that tables.py builds from a plain object, and the reverse.
MESSAGES: dict[str, tuple[Callable[[Any], object], Callable[[Any], object]]]

from collections.abc import Callable
from typing import Any

# For each message: its full name, what reads every field, and what reads the peek path.
MESSAGES: dict[str, tuple[str, Callable[[Any], None], Callable[[Any], object]]]

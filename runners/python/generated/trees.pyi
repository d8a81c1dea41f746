from collections.abc import Callable
from typing import Any

# For each message: what reads the peek path from dicts and lists.
PEEKS: dict[str, Callable[[Any], object]]

from collections.abc import Callable
from typing import Any

# Whether some part of the schema is beyond a Struct.
UNTYPED: bool
# For each message: its type, a type with only the fields on the peek path, and what reads that path.
MESSAGES: dict[str, tuple[Any, Any, Callable[[Any], object]]]

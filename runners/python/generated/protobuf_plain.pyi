from collections.abc import Callable
from typing import Any

# The adapter sets this to what finds a class in plain.binpb, where fields are named as the user's keys are.
find_class: Callable[[str], Any]
# For each message: what makes its constructor's arguments from a plain object, and what reads it into one.
MESSAGES: dict[str, tuple[Callable[[Any], Any], Callable[[Any], object]]]

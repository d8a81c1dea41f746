from typing import Any

# For each message: its response model.
MESSAGES: dict[str, Any]

"""The entry point. docs/runner-protocol.md is the contract."""

import json
import sys
from collections.abc import Callable

import library

USAGE = "usage: runner list | time LIBRARY OPERATION MESSAGE INPUT OUTPUT | fetch LIBRARY MESSAGE"


def converse(greeting: str, answer: Callable[[str], object]) -> None:
    """Prints the greeting, and then one line of JSON for each line on stdin."""
    print(greeting, flush=True)
    for line in sys.stdin.buffer:
        print(json.dumps(answer(line.decode())), flush=True)


def main(args: list[str]) -> None:
    match args:
        case ["list"]:
            import platform

            name = platform.python_implementation().replace("CPython", "Python")
            runtime = f"{name} {platform.python_version()}"
            print(json.dumps({"protocol": 1, "runtime": runtime, "fetch": True, "libraries": library.describe_all()}))
        case ["time", name, operation, message, source, target]:
            import timing

            first_ns, batch = timing.prepare(library.open_codec(name, message), operation, source, target)
            converse(f"ready {first_ns}", lambda line: batch(int(line)))
        case ["fetch", name, message]:
            import fetching

            client = fetching.Client(library.open_codec(name, message))
            converse("ready", lambda line: client.fetch(json.loads(line)))
        case _:
            sys.exit(USAGE)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except Exception as error:
        # A traceback names the cause last, and the host shows the start.
        print(f"{type(error).__name__}: {error}", file=sys.stderr)
        raise

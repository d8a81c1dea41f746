"""Prints the sum of the numbers that a visitor reads and the lengths of the strings."""

import importlib
import sys
from pathlib import Path

source, name, file = sys.argv[1:]
sys.path.insert(0, source)
data = Path(file).read_bytes()
codec = importlib.import_module("library").open_codec(name, "Order")
seen = set()


def watch(value):
    if isinstance(value, (str, bytes)):
        seen.add(len(value))
    elif isinstance(value, (int, float)):
        seen.add(value)
    elif isinstance(value, list):
        return [watch(item) for item in value]
    elif value is not None:
        return Spy(value)
    return value


class Spy:
    def __init__(self, target):
        self._target = target

    def __getattr__(self, attribute):
        value = getattr(self._target, attribute)
        return value if attribute.endswith(("Length", "HasField", "WhichOneof")) else watch(value)

    def __call__(self, *args):
        return watch(self._target(*args))

    def __iter__(self):
        return map(watch, self._target)

    def __getitem__(self, key):
        return watch(self._target[key])


if name == "protobuf":
    importlib.import_module("generated.protobuf").visit_order(Spy(codec.load(data)))
else:
    tables = importlib.import_module("generated.tables")
    tables.visit_Order(Spy(tables.Order.Order.GetRootAs(data)))
print(int(sum(seen)))

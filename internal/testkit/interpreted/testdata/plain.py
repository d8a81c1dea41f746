"""Prints, as a line of JSON, the plain object that the server reads each message and file into."""

import importlib
import json
import re
import sys
from pathlib import Path

source, name, *pairs = sys.argv[1:]
sys.path.insert(0, source)
library = importlib.import_module("library").import_library(name)
for message, file in zip(pairs[::2], pairs[1::2], strict=True):
    text = json.dumps(library.plain(message).decode(Path(file).read_bytes()))
    print(re.sub(r"(?<=[ \[])(NaN|-?Infinity)(?=[,\]}])", r'"\1"', text))

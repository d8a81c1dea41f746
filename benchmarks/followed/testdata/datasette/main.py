"""Datasette, over a table for each list in db.json."""

import json
import sqlite3
from pathlib import Path

from datasette.app import Datasette

Path("shop.db").unlink(missing_ok=True)
with sqlite3.connect("shop.db") as db:
    for table, records in json.loads(Path("db.json").read_text()).items():
        columns = sorted({key for record in records for key in record})
        db.execute(f"create table {table} ({', '.join(columns)})")
        values = ", ".join(f"json_extract(value, '$.{column}')" for column in columns)
        db.execute(f"insert into {table} select {values} from json_each(?)", [json.dumps(records)])

app = Datasette(["shop.db"]).app()
# paste: after your other middleware

"""The bank example as FastAPI's tutorial would write it. It shares no code with whichwire's server.

Usage: python bank.py DATA_FILE. Prints its address, and ends with its input.
"""

import json
import socket
import sys
import threading
from pathlib import Path
from typing import Annotated, Any

import uvicorn
from fastapi import FastAPI, Query
from fastapi.middleware.gzip import GZipMiddleware

accounts: list[dict[str, Any]] = json.loads(Path(sys.argv[1]).read_bytes())["accounts"]
Count = Annotated[int, Query(ge=0)]
app = FastAPI()
app.add_middleware(GZipMiddleware)


# With no response model, FastAPI takes its default path. It would take the annotation for one.
@app.get("/accountList", response_model=None)
async def list_accounts(start: Count = 0, limit: Count = 10) -> dict[str, Any]:
    return {"accounts": accounts[start : start + limit]}


@app.get("/account/{account_id}", response_model=None)
async def get_account(account_id: int) -> dict[str, Any]:
    return next(account for account in accounts if account["id"] == account_id)


server = uvicorn.Server(uvicorn.Config(app, access_log=False, log_level="warning"))


def stop_at_end_of_input() -> None:
    sys.stdin.read()
    server.should_exit = True


threading.Thread(target=stop_at_end_of_input, daemon=True).start()
listener = socket.create_server(("127.0.0.1", 0))
print(f"127.0.0.1:{listener.getsockname()[1]}", flush=True)
server.run([listener])

import asyncio
import json
import os
from datetime import datetime, timedelta, timezone
from decimal import Decimal

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import JSONResponse, StreamingResponse
from pydantic import BaseModel

# paste: with the imports


class PrettyJSON(JSONResponse):
    def render(self, value):
        # replace: in place of the line that encodes a JSON reply
        text = json.dumps(value, indent=2)
        # end of replace
        return text.encode()


app = FastAPI(default_response_class=PrettyJSON)
# paste: before any other middleware
# replace: in place of the compression that is there
if os.environ.get("COMPRESSES"):
    app.add_middleware(GZipMiddleware)
# end of replace
# paste: after your other middleware
# paste: before your routes


class NewUser(BaseModel):
    name: str


class User(BaseModel):
    id: int
    name: str
    created: datetime


def new_user(id, name):
    created = datetime(2026, 3, 1, 9, 30, 0, 123456, timezone.utc) + timedelta(seconds=id)
    return {"id": id, "name": name, "created": created, "password_hash": "hidden-hash"}


USERS = [new_user(1, "Zoë")] + [new_user(id, f"User {id**5:x}") for id in range(2, 201)]


@app.get("/users", response_model=list[User])
async def list_users(request: Request, response: Response):
    value = USERS
    # paste: just before it returns
    # replace: in place of its return
    return value
    # end of replace


# It has no model, so that FastAPI's jsonable_encoder decides how each value is written.
@app.get("/users/{id}")
async def get_user(request: Request, response: Response, id: int):
    if id != 1:
        raise HTTPException(404, "no such user")
    value = {"id": Decimal(1), "name": "Zoë", "created": USERS[0]["created"]}
    # paste: just before it returns
    # replace: in place of its return
    return value
    # end of replace


@app.post("/users", status_code=201)
async def create_user(request: Request, response: Response, form: NewUser):
    response.set_cookie("session", "new")
    value = {"id": 201, "name": form.name, "created": USERS[0]["created"]}
    # paste: just before it returns
    # replace: in place of its return
    return value
    # end of replace


@app.get("/me")
async def me(request: Request):
    return {"cookie": request.headers.get("cookie")}


@app.get("/session")
async def session(q: str):
    return {"token": "s3cret" * 500, "q": q}


@app.get("/stream")
async def stream():
    async def events():
        yield "data: first\n\n"
        await asyncio.Event().wait()

    return StreamingResponse(events(), media_type="text/event-stream")

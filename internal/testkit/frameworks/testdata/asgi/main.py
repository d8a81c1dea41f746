"""An app with no framework, which sends no Content-Length."""

import json

USERS = [
    {"id": id, "name": "Zoë" if id == 1 else f"User {id**5:x}", "created": f"2026-03-01T09:30:{id % 60:02}.123456Z"}
    for id in range(1, 201)
]


async def reply(send, status, value, *headers):
    # replace: in place of the line that encodes a JSON reply
    text = json.dumps(value)
    # end of replace
    headers = [[b"content-type", b"application/json; charset=utf-8"], *headers]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": text.encode()})


async def app(scope, receive, send):
    if scope["type"] != "http":
        return
    match scope["method"], scope["path"]:
        case "GET", "/users":
            await reply(send, 200, USERS)
        case "GET", "/users/1":
            await reply(send, 200, USERS[0])
        case "GET", "/me":
            await reply(send, 200, {"cookie": dict(scope["headers"]).get(b"cookie", b"").decode()})
        case "GET", "/session":
            await reply(send, 200, {"token": "s3cret" * 500, "q": scope["query_string"].decode()})
        case "POST", "/users":
            body, more = b"", True
            while more:
                message = await receive()
                body, more = body + message["body"], message.get("more_body")
            await reply(send, 201, USERS[0] | json.loads(body), [b"set-cookie", b"session=new"])
        case "GET", "/stream":
            headers = [[b"content-type", b"text/event-stream"]]
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            await send({"type": "http.response.body", "body": b"data: first\n\n", "more_body": True})
            while (await receive())["type"] != "http.disconnect":
                pass
        case _:
            await reply(send, 404, {"error": "no such user"})


# paste: before any other middleware
# paste: after your other middleware

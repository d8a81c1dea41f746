import json
import threading
from datetime import datetime, timedelta, timezone

from django.http import JsonResponse, StreamingHttpResponse
from django.urls import path


def new_user(id, name):
    created = datetime(2026, 3, 1, 9, 30, 0, 123000, timezone.utc) + timedelta(seconds=id)
    return {"id": id, "name": name, "created": created, "password_hash": "hidden-hash"}


def public(user):
    return {key: user[key] for key in ["id", "name", "created"]}


USERS = [new_user(1, "Zoë")] + [new_user(id, f"User {id**5:x}") for id in range(2, 201)]


def reply(value, status=200):
    # replace: in place of the line that makes a JsonResponse
    response = JsonResponse(value, safe=False)
    # end of replace
    response.status_code = status
    return response


def users(request):
    if request.method == "GET":
        return reply([public(user) for user in USERS])
    response = reply(public(new_user(201, json.loads(request.body)["name"])), 201)
    response.set_cookie("session", "new")
    return response


def events():
    yield "data: first\n\n"
    threading.Event().wait()


urlpatterns = [
    path("users", users),
    path("users/1", lambda request: reply(public(USERS[0]))),
    path("users/0", lambda request: reply({"error": "no such user"}, 404)),
    path("me", lambda request: reply({"cookie": request.COOKIES.get("session")})),
    path("session", lambda request: reply({"token": "s3cret" * 500, "q": request.GET["q"]})),
    path("stream", lambda request: StreamingHttpResponse(events(), content_type="text/event-stream")),
]

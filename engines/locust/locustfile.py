"""Runs the cases of plan.json, one after another.

A worker needs only this file: each case reaches it from the master, bodies included.
"""

import base64
import bisect
import itertools
import json
import logging
import math
import os
import ssl
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import gevent
import gevent.queue
from geventhttpclient.client import HTTPClient
from locust import User, events, task
from locust.dispatch import UsersDispatcher
from locust.env import Environment
from locust.rpc import Message
from locust.runners import STATE_MISSING, MasterRunner, Runner, WorkerNode, WorkerRunner
from locust.stats import StatsEntry

Case = dict[str, Any]

DEFAULT_DURATION_S = 10
MOST_IN_FLIGHT = 2000
LATE_S = 0.01
REDIAL_PAUSE_S = 0.01
POLL_S = 0.02
GOLDEN_RATIO = (math.sqrt(5) - 1) / 2

# The worker's side.


class Share:
    """One worker's part of a case. It is number `index` of `count` workers."""

    def __init__(self, runner: Runner, case: Case, index: int, count: int) -> None:
        self.runner, self.case, self.users = runner, case, runner.user_count
        self.rotations = [rotate(step["requests"], index, count) for step in case["steps"]]
        self.numbers = itertools.count(index, count)
        self.weights = list(itertools.accumulate(step.get("weight", 0) for step in case["steps"]))
        self.draws = itertools.count(index, count)
        self.late = self.bytes_sent = 0
        url = urlsplit(case["target"])
        host = runner.master_host if case.get("beside_master") and isinstance(runner, WorkerRunner) else url.hostname
        self.prefix = url.path.rstrip("/")
        # Unlike FastHttpUser, the bare client doesn't decompress, which would charge some cases more than others.
        self.client = HTTPClient(
            str(host),
            url.port,
            ssl=url.scheme == "https",
            ssl_context_factory=lambda **_: ssl.create_default_context(),
            headers={"User-Agent": "whichwire"},
            block_size=1 << 16,
            concurrency=max(1, len(range(index, case["connections"], count))) if case["connections"] else self.users,
            connection_timeout=case["timeout_s"],
            network_timeout=case["timeout_s"],
        )
        self.began, self.cpu_before = time.perf_counter(), time.process_time()

    def elapsed(self) -> float:
        return time.perf_counter() - self.began

    def step(self, turn: int) -> int:
        """Steps go in turn, or by weight. Multiples of the golden ratio spread evenly, so a short run has the mix."""
        if not self.weights[-1]:
            return turn % len(self.weights)
        return bisect.bisect(self.weights, next(self.draws) * GOLDEN_RATIO % 1 * self.weights[-1])

    def act_as_user(self) -> None:
        """The closed model: wait for the reply, then pause."""
        steps, duration = len(self.rotations), self.case["duration_s"] or math.inf
        for number in itertools.count():
            failure = self.send(self.step(number))
            if number + 1 == self.case["rounds"] * steps:
                return
            pause = max(self.case["pause_s"], REDIAL_PAUSE_S if failure else 0)
            gevent.sleep(max(0, min(pause, duration - self.elapsed())))
            if self.elapsed() >= duration or (pause and self.elapsed() + 0.001 >= duration):
                return

    def follow_schedule(self) -> None:
        """The open model: the users are a pool that sends each request when it falls due."""
        first, duration = self.case["rate"], self.case["duration_s"]
        last = self.case["ramp_to"] or first
        for number in self.numbers:
            if number >= (first + last) / 2 * duration - 1e-6:
                gevent.sleep(max(0, duration - self.elapsed()))
                return
            rate_then = math.sqrt(max(0, first**2 + 2 * (last - first) / duration * number))
            due = 2 * number / (first + rate_then) if number else 0
            gevent.sleep(max(0, due - self.elapsed()))
            step, lag = self.step(number), self.elapsed() - due
            self.late += lag > LATE_S
            if lag > self.case["timeout_s"]:
                self.record(step, None, 0, "timeout before sending")
            else:
                self.send(step)

    def send(self, number: int) -> str:
        """Sends a step's next request, and returns the cause of its failure, if any."""
        step, (path, body) = self.case["steps"][number], next(self.rotations[number])
        length, sent = 0, time.perf_counter()
        try:
            with (
                gevent.Timeout(self.case["timeout_s"], TimeoutError),
                self.client.request(step["method"], self.prefix + path, body, step["headers"]) as reply,
            ):
                length = len(reply.read())
                failure = judge(step, reply, length)
        except TimeoutError:
            failure = "timeout"
        except Exception as error:
            # A broken connection has no latency.
            return self.record(number, None, 0, cause(error))
        self.bytes_sent += len(body)
        return self.record(number, 1000 * (time.perf_counter() - sent), length, failure)

    def record(self, number: int, milliseconds: float | None, length: int, failure: str) -> str:
        step = self.case["steps"][number]
        events.request.fire(
            request_type=step["method"],
            name=f"{self.case['name']} {step['name']}",
            response_time=milliseconds,
            response_length=length,
            exception=failure or None,
            context={},
        )
        return failure

    def leave(self) -> None:
        """The last user to leave reports to the master."""
        self.users -= 1
        if self.users:
            return
        summary = {"elapsed_s": self.elapsed(), "cpu_s": time.process_time() - self.cpu_before}
        self.client.close()
        if isinstance(self.runner, WorkerRunner):
            # Locust would send the last statistics only with its next periodic report.
            report: dict[str, Any] = {}
            events.report_to_master.fire(client_id=self.runner.client_id, data=report)
            self.runner.send_message("stats", report)
        self.runner.send_message("share_done", summary | {"late": self.late, "bytes_sent": self.bytes_sent})


def rotate(requests: list[dict[str, str]], index: int, count: int) -> Iterator[tuple[str, bytes]]:
    decoded = [(request["path"], base64.b64decode(request.get("body", ""))) for request in requests]
    start = len(decoded) * index // count
    return itertools.cycle(decoded[start:] + decoded[:start])


def judge(step: dict[str, Any], reply: Any, length: int) -> str:
    if not 200 <= reply.status_code <= 299:
        return f"status {reply.status_code}"
    if step["media_type"] and reply.get("content-type", "").split(";")[0].strip().lower() != step["media_type"].lower():
        return "wrong content type"
    if step.get("encoding") and reply.get("content-encoding", "").lower() != step["encoding"]:
        return "wrong content encoding"
    if reply.status_code != 204 and length < int(reply.get("content-length", 0)):
        return "short body"
    if step.get("length", length) != length:
        return "wrong length"
    return ""


def cause(error: Exception) -> str:
    """An error's own text may quote a header or a query, so it is never reported."""
    if isinstance(error, ConnectionRefusedError):
        return "connection refused"
    if isinstance(error, ssl.SSLError):
        return "tls"
    return "connection closed" if isinstance(error, ConnectionError) else "transport error"


# Between cases the users wait here. A case puts its share in once for each of them.
seats = gevent.queue.Queue()


class WireUser(User):
    @task
    def take_part(self) -> None:
        share: Share = seats.get()
        if share.case["users"]:
            share.act_as_user()
        else:
            share.follow_schedule()
        share.leave()


def on_share(environment: Environment, msg: Message) -> None:
    assert environment.runner
    share = Share(environment.runner, **msg.data)
    for _ in range(share.users):
        seats.put(share)


# The master's side. Without workers, one process plays both.

summaries: dict[str, dict[str, float]] = {}


class CaseBroken(Exception):
    """Part of the load was missing, so the case's figures would mislead."""


class FixedRoster(UsersDispatcher):
    """Leaves latecomers idle, so that every case runs on the same workers."""

    def add_worker(self, worker_node: WorkerNode) -> None:
        pass


@events.init.add_listener
def register_messages(environment: Environment, **_: Any) -> None:
    assert environment.runner
    environment.dispatcher_class = FixedRoster
    environment.runner.register_message("share", on_share)
    environment.runner.register_message("share_done", lambda msg, **_: summaries.update({msg.node_id: msg.data}))


def workers_of(runner: Runner) -> list[str]:
    if not isinstance(runner, MasterRunner):
        return ["local"]
    return sorted(worker.id for worker in runner.clients.all if worker.state != STATE_MISSING)


def check_workers(runner: Runner, roster: list[str]) -> None:
    if lost := sorted(set(roster) - set(workers_of(runner))):
        raise CaseBroken(f"lost {len(lost)} of {len(roster)} workers ({', '.join(lost)})")
    for exception in runner.exceptions.values():
        raise CaseBroken(f"a user crashed: {exception['msg']}")


def run_case(runner: Runner, roster: list[str], case: Case) -> list[dict[str, float]]:
    """Runs a case to its end, and returns a summary from each worker that had users."""
    in_flight = max(len(roster), min(MOST_IN_FLIGHT, math.ceil(max(case["rate"], case["ramp_to"])) + 1))
    users = case["users"] or case["connections"] or in_flight
    check_workers(runner, roster)
    runner.start(users, spawn_rate=max(users, runner.user_count))
    while runner.user_count != users:
        check_workers(runner, roster)
        gevent.sleep(POLL_S)
    check_workers(runner, roster)
    busy = [name for name in roster if not isinstance(runner, MasterRunner) or runner.clients[name].user_count]
    summaries.clear()
    for index, name in enumerate(busy):
        runner.send_message("share", {"case": case, "index": index, "count": len(busy)}, name)
    while len(summaries) < len(busy):
        check_workers(runner, roster)
        gevent.sleep(POLL_S)
    return list(summaries.values())


def setting(name: str) -> str:
    return os.environ.get(f"WHICHWIRE_{name}", "")


def read_cases(host: str | None) -> list[Case]:
    """Returns the plan's cases, chosen and changed as the environment says."""
    folder = Path(__file__).parent
    plan = json.loads((folder / "plan.json").read_text(encoding="utf-8"))
    lines = [line.partition(":") for line in setting("HEADERS").splitlines() if line.strip()]
    headers = {name.strip(): value.strip() for name, _, value in lines}
    cases = {}
    for case in plan["cases"]:
        if any(
            setting(key.upper()) and case[key] not in setting(key.upper()).split(",") for key in ("format", "scenario")
        ):
            continue
        if setting("USERS"):
            case.update(users=int(setting("USERS")), rate=0, ramp_to=0)
        elif setting("RATE"):
            case.update(rate=float(setting("RATE")), ramp_to=0, users=0, rounds=0, pause_s=0)
        if setting("DURATION"):
            case.update(duration_s=float(setting("DURATION")), rounds=0)
        if not case["rounds"]:
            case["duration_s"] = case["duration_s"] or DEFAULT_DURATION_S
        if max(case["users"], case["rate"], case["ramp_to"]) <= 0 or case["duration_s"] < 0:
            raise ValueError("users, rate and duration must be above 0")
        case["name"] += f"-{case['users']}-users" if case["users"] else ""
        case["target"] = host or setting("TARGET") or plan["target"]
        if (url := urlsplit(case["target"])).scheme not in ("http", "https") or not url.hostname or url.port == 0:
            raise ValueError("the target must be a URL, such as http://127.0.0.1:8080")
        for step in case["steps"]:
            step["headers"] |= headers
            step["requests"] = json.loads((folder / step["requests_file"]).read_bytes())
        cases[case["name"]] = case
    if not cases:
        raise ValueError("no case of plan.json has that format and scenario")
    return list(cases.values())


def keeps_limits(runner: Runner, case: Case) -> bool:
    total = StatsEntry(runner.stats, case["name"], "")
    for step in case["steps"]:
        total.extend(runner.stats.get(f"{case['name']} {step['name']}", step["method"]))
    too_slow = case["max_p99_ms"] and total.get_response_time_percentile(0.99) > case["max_p99_ms"]
    return not too_slow and total.fail_ratio * 100 <= case["max_failed_percent"]


def run_plan(environment: Environment, runner: Runner) -> None:
    while runner.state != "running":
        gevent.sleep(POLL_S)
    roster, broken = workers_of(runner), False
    environment.process_exit_code = 1  # until the last case has run
    try:
        for case in read_cases(environment.host):
            logging.info("Running %s", case["name"])
            if late := sum(summary["late"] for summary in run_case(runner, roster, case)):
                logging.warning("%s: %d requests left late, and their times leave that wait out", case["name"], late)
            if not keeps_limits(runner, case):
                logging.error("%s broke its limit on failures or on p99", case["name"])
                broken = True
        environment.process_exit_code = int(broken)
    except (CaseBroken, OSError, ValueError) as error:
        logging.error("Stopping: %s", error)
    finally:
        if environment.parsed_options and environment.parsed_options.headless:
            gevent.spawn(runner.quit)
        else:
            gevent.spawn(runner.stop)


@events.test_start.add_listener
def start_plan(environment: Environment, **_: Any) -> None:
    # A master that is driven as a library has no options, and brings its own cases.
    if environment.runner and environment.parsed_options and not isinstance(environment.runner, WorkerRunner):
        running = gevent.spawn(run_plan, environment, environment.runner)
        events.test_stopping.add_listener(lambda **_: running.kill(block=False))

"""A Locust master that whichwire drives: master.py HOST PORT.

It prints its port, and then the count of workers as that changes. For each case on stdin it prints the merged
statistics. Every message is a line of JSON. At the end of input it sends the workers home.
"""

import json
import os
import sys
import traceback
from collections import Counter
from pathlib import Path
from typing import Any

import locust  # first, since it patches the standard library

# isort: split
import gevent
import locust.runners
import locustfile
from locust.env import Environment
from locust.runners import MasterRunner

# A worker that is flat out can miss Locust's usual three heartbeats.
locust.runners.HEARTBEAT_LIVENESS = 6


def say(**message: Any) -> None:
    print(json.dumps(message), flush=True)


def count_workers(runner: MasterRunner) -> None:
    count = 0
    while True:
        if runner.worker_count != count:
            count = runner.worker_count
            say(workers=count)
        gevent.sleep(0.05)


def measure(runner: MasterRunner, roster: list[str], case: locustfile.Case) -> None:
    runner.stats.clear_all()
    try:
        shares = locustfile.run_case(runner, roster, case)
    except locustfile.CaseBroken as error:
        say(broken=str(error))
        return
    except Exception:
        traceback.print_exc()
        os._exit(1)
    total = runner.stats.total
    failures: Counter[str] = Counter()
    for failure in runner.stats.errors.values():
        failures[str(failure.error).strip("'")] += failure.occurrences
    say(
        figures={
            "requests": total.num_requests,
            "failures": failures,
            "bytes_received": total.total_content_length,
            "times": [{"ms": ms, "count": count} for ms, count in sorted(total.response_times.items()) if count],
            "shares": shares,
        }
    )


def main() -> None:
    for_workers = [str(Path(__file__).with_name(name)) for name in ("locustfile.py", "fine_buckets.py")]
    environment = Environment(user_classes=[locustfile.WireUser], events=locust.events, parsed_locustfiles=for_workers)
    runner = environment.create_master_runner(sys.argv[1], int(sys.argv[2]))
    locust.events.init.fire(environment=environment, runner=runner, web_ui=None)
    say(port=runner.server.port)
    counting = gevent.spawn(count_workers, runner)
    roster: list[str] = []
    # A thread reads, so that the end of input is seen in the middle of a case too.
    while line := gevent.get_hub().threadpool.apply(sys.stdin.buffer.readline):
        counting.kill()
        roster = roster or locustfile.workers_of(runner)
        gevent.spawn(measure, runner, roster, json.loads(line))
    runner.quit()


if __name__ == "__main__":
    main()

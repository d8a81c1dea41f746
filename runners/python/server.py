"""The server's entry point. "Servers" in docs/runner-protocol.md is the contract."""

import json
import platform
import socket
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

import library


def listen(address: str) -> socket.socket:
    host, _, port = address.rpartition(":")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host.strip("[]"), int(port)), family=family, backlog=2048)
    except (OSError, OverflowError, ValueError) as error:
        print(f"can't listen on {address}: {error}; choose another address with --listen", file=sys.stderr)
        sys.exit(2)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def main(config: dict[str, Any], layout: dict[str, Any]) -> None:
    sys.path.append(layout["packages"])
    import uvicorn

    import builtin
    from app import create_app
    from store import Store

    ours = [(name, package["version"], library.import_library(name)) for name, package in library.installed().items()]
    offered = builtin.LIBRARIES + ours
    chosen: dict[str, tuple[str, library.Library]] = {}
    for name, _, found in sorted(offered, key=lambda entry: entry[0] not in config["libraries"]):
        chosen.setdefault(found.format, (name, found))
    app = create_app(config, Store(config, layout, {key: found for key, (_, found) in chosen.items()}))

    # A slow network or a pause between turns must not cost a client its connection.
    settings = uvicorn.Config(
        app, access_log=False, log_level="warning", timeout_keep_alive=120, timeout_graceful_shutdown=2
    )
    with tempfile.TemporaryDirectory() as folder:
        if tls := config.get("tls"):
            settings.ssl_certfile = Path(folder, "tls.pem")
            settings.ssl_certfile.write_text(tls["certificate"] + "\n" + tls["key"])
        settings.load()
    server = uvicorn.Server(settings)

    def stop_at_end_of_input() -> None:
        while sys.stdin.buffer.raw.read(1024):  # type: ignore[union-attr]
            pass
        server.should_exit = True

    threading.Thread(target=stop_at_end_of_input, daemon=True).start()
    listener = listen(config["listen"])
    host, port = listener.getsockname()[:2]
    ready = {
        "protocol": 1,
        "runtime": f"Python {platform.python_version()}",
        "http": f"[{host}]:{port}" if ":" in host else f"{host}:{port}",
        "grpc": "",
        "libraries": [
            library.describe(name, version, found._replace(limits=found.limits + found.plain_limits))
            for name, version, found in offered
        ],
        "chosen": {key: name for key, (name, _) in chosen.items()},
        "operations": ["list", "get", "accept"],
        "transports": ["http1"],
        "compressions": ["none", "gzip", "br", "zstd"],
        "features": ["tls", "payloads", "objects", "etag", "as-sent", "browser"],
    }
    print(json.dumps(ready), flush=True)
    server.run([listener])


if __name__ == "__main__":
    main(json.loads(Path(sys.argv[1]).read_bytes()), json.loads(Path(__file__).with_name("server.json").read_bytes()))

"""The application under gunicorn."""

import socket
from collections.abc import Callable
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication

from causelab.app.errors import Refusal
from causelab.app.participation import background
from causelab.app.plumbing import cores

THREADS = 4


def listen(host: str, port: int) -> socket.socket:
    """Take the port now, so that a busy one is refused at once and port 0 gets a known number."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = str(error.strerror).partition(" (while attempting")[0]
        raise Refusal(
            f"Cannot listen on {host}:{port} ({cause}). Choose another --port or --host."
        ) from None


def serve(app: Flask, listener: socket.socket, workers: int, ready: Callable[[], None]) -> None:
    """Serve until interrupted."""
    # Workers must not share the connections that were opened to build the app.
    app.extensions["database"].close()
    background.collect_garbage_rarely()

    def choose_core(arbiter: Any, worker: Any) -> None:
        taken = [other.core for other in arbiter.WORKERS.values()]
        worker.core = min(cores.CORES, key=taken.count, default=None)

    def start(worker: Any) -> None:
        background.keep_running(app.extensions["settings"])
        # A worker's threads take turns anyway, and do so for less on one core. With fewer workers
        # than cores they stay free, or all the servers on a host would crowd the same ones.
        if 0 < len(cores.CORES) <= workers:
            cores.keep_to(worker.core)

    options: dict[str, Any] = {
        "bind": f"fd://{listener.detach()}",
        "workers": workers,
        "worker_class": "gthread",
        "threads": THREADS,
        "keepalive": 5,
        "graceful_timeout": 10,
        "loglevel": "error",
        "control_socket_disable": True,
        "when_ready": lambda _arbiter: ready(),
        "pre_fork": choose_core,
        "post_worker_init": start,
    }

    class Server(BaseApplication):
        def load_config(self) -> None:
            for name, value in options.items():
                self.cfg.set(name, value)

        def load(self) -> Any:
            return app

    Server().run()

"""The work that no request waits for: scoring, time-outs and credit.

Each web worker keeps one process of this module alive. All of its state is in the database, so
any of them may die at any time.
"""

import gc
import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import asdict
from typing import NoReturn

from causelab.app.participation.credit import grant_next_credit
from causelab.app.participation.score import BATCH, score_batch
from causelab.app.participation.standing import time_out_silent
from causelab.app.plumbing.faults import log_fault
from causelab.app.settings import Settings
from causelab.app.store.database import Database, Unavailable


def collect_garbage_rarely() -> None:
    """Suit the collector to a server: what is loaded by now stays, and little else forms cycles."""
    gc.freeze()
    gc.set_threshold(20_000)


def keep_running(settings: Settings) -> None:
    """Start the background process, and start it again whenever it dies."""

    def supervise() -> NoReturn:
        one_thread = {"OPENBLAS_NUM_THREADS": "1"}
        while True:
            command = [sys.executable, "-P", "-m", __name__]
            with subprocess.Popen(
                command, stdin=subprocess.PIPE, text=True, env=os.environ | one_thread
            ) as child:
                print(json.dumps(asdict(settings)), file=child.stdin, flush=True)
                child.wait()
            time.sleep(1)

    threading.Thread(target=supervise, daemon=True).start()


def _repeat(job: Callable[[], object], doing: str, rest: float) -> NoReturn:
    """Do a job again at once while it finds work, and otherwise after a rest."""
    while True:
        try:
            if not job():
                time.sleep(rest)
        except Unavailable:
            time.sleep(1)
        except Exception as error:
            log_fault(doing, error)
            time.sleep(1)


def _main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.nice(5)
    settings = Settings(**json.loads(sys.stdin.readline()))
    database = Database(settings.database_url)
    collect_garbage_rarely()
    jobs = [
        (lambda: score_batch(database) == BATCH, "scoring", 0.2),
        (lambda: time_out_silent(database), "timing people out", 1),
        (lambda: grant_next_credit(database, settings.credit_hosts), "granting credit", 1),
    ]
    for job in jobs:
        threading.Thread(target=_repeat, args=job, daemon=True).start()
    # The pipe closes when the web worker ends, however it ends.
    sys.stdin.read()
    os._exit(0)


if __name__ == "__main__":
    _main()

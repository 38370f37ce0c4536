"""What work costs in time, CPU and memory."""

import os
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.scratch import CAUSELAB

LONGEST_COMMAND = 600
SCORER, ANALYST = "causelab.app.participation.background", "causelab.app.plumbing.helper_process"


class Cost(NamedTuple):
    """Elapsed time, and the peak resident memory of the largest process."""

    seconds: float
    megabytes: float


def timed(work: Callable[[], object]) -> float:
    """Elapsed seconds."""
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


@contextmanager
def meanwhile(work: Callable[[], object], rest: float) -> Iterator[None]:
    """Repeat some work until the block ends, and raise whatever it raised."""
    done = threading.Event()

    def repeat() -> None:
        work()
        while not done.wait(rest):
            work()

    with ThreadPoolExecutor(1) as thread:
        repeating = thread.submit(repeat)
        try:
            yield
        finally:
            done.set()
        repeating.result()


def cost_to(pid: int, work: Callable[[], object]) -> Cost:
    """What some work costs a server or a command. Its scorers and analysts are left out."""
    processes, sizes = [each for each in _family(pid) if not _runs(each, SCORER, ANALYST)], [0]

    def sample() -> None:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                sizes.append(process.memory_info().rss)

    with meanwhile(sample, 0.02):
        seconds = timed(work)
    return Cost(seconds, max(sizes) / 1e6)


def command(database_url: str, *arguments: str | Path, folder: Path | None = None) -> Cost:
    """Run `causelab` to its end."""
    start = time.perf_counter()
    with subprocess.Popen(
        [CAUSELAB, *arguments],
        cwd=folder,
        env=os.environ | {"DATABASE_URL": database_url},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:

        def finish() -> None:
            _, errors = process.communicate(timeout=LONGEST_COMMAND)
            if process.returncode:
                raise RuntimeError(f"{process.args!r} failed: {errors}")

        try:
            megabytes = cost_to(process.pid, finish).megabytes
        finally:
            process.kill()
    return Cost(time.perf_counter() - start, megabytes)


def cpu_seconds(server: int, postgres: int) -> dict[str, float]:
    """The CPU used so far by this process, a server's processes and the database's."""
    used = {"driver": time.process_time(), "web": 0.0, "scorer": 0.0, "database": 0.0}
    for pid, role in (server, "web"), (postgres, "database"):
        for process in _family(pid):
            with suppress(psutil.NoSuchProcess):
                own_and_ended_children = process.cpu_times()[:4]
                used["scorer" if _runs(process, SCORER) else role] += sum(own_and_ended_children)
    return used


def _family(pid: int) -> list[psutil.Process]:
    parent = psutil.Process(pid)
    return [parent, *parent.children(recursive=True)]


def _runs(process: psutil.Process, *modules: str) -> bool:
    with suppress(psutil.NoSuchProcess):
        return any(module in " ".join(process.cmdline()) for module in modules)
    return False

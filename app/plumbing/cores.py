"""Sharing the cores between processes, where the system lets them choose."""

import ctypes
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import CLOCK_MONOTONIC

CORES = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
"""Those that this program was started with. There are none except on Linux."""
LONGEST_TURN_NS = 400_000
_SET_TIMER_SLACK = 29


def keep_to(core: int) -> None:
    """Run this thread, and those that it starts, on one core."""
    os.sched_setaffinity(0, {core})


def set_free(pid: int) -> None:
    """Let a new process use every core, though its parent keeps to one."""
    if CORES:
        os.sched_setaffinity(pid, CORES)


def stand_back(niceness: int) -> None:
    """Lower this process's priority, before it starts any thread."""
    os.nice(niceness)
    if CORES:
        # Then it interrupts nobody on waking, and the dozes of `giving_way` are not rounded up.
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
        ctypes.CDLL(None).prctl(_SET_TIMER_SLACK, 1, 0, 0, 0)


@contextmanager
def giving_way() -> Iterator[None]:
    """Keep this process to one core, and make it doze for an instant every 0.4 ms.

    However low its priority, Linux lets a running process finish its turn of some milliseconds,
    which is longer than a save takes. The signal cuts short any sleep in a C library, such as
    SQLite's wait for its lock, so the process must not write to the database meanwhile.
    """
    if not CORES:
        yield
        return
    libc, timer = ctypes.CDLL("librt.so.1"), ctypes.c_void_p()
    every = (ctypes.c_long * 4)(0, LONGEST_TURN_NS, 0, LONGEST_TURN_NS)
    free = os.sched_getaffinity(0)
    _confine({libc.sched_getcpu()})
    # A Python handler would reach neither numpy nor the renderer's thread. This one sleeps for the
    # signal's number, in microseconds; `sched_yield` would starve the process on a busy machine.
    libc.signal(signal.SIGALRM, libc.usleep)
    # Unlike `setitimer`, this signals whichever thread is running on the timer's core.
    libc.timer_create(CLOCK_MONOTONIC, None, ctypes.byref(timer))
    libc.timer_settime(timer, 0, every, None)
    try:
        yield
    finally:
        libc.timer_delete(timer)
        _confine(free)


def _confine(allowed: set[int]) -> None:
    for thread in Path("/proc/self/task").iterdir():
        with suppress(ProcessLookupError):
            os.sched_setaffinity(int(thread.name), allowed)

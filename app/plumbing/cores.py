"""Which cores a process runs on, where the system lets it choose."""

import os

CORES = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
"""Those that this program was started with."""


def keep_to(core: int) -> None:
    """Run this thread, and those that it starts, on one core."""
    os.sched_setaffinity(0, {core})


def set_free(pid: int) -> None:
    """Let a new process use every core, though its parent keeps to one."""
    if CORES:
        os.sched_setaffinity(pid, CORES)

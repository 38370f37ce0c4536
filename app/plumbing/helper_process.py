"""A low-priority process for heavy work, which would otherwise hold up participants' requests."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import partial
from typing import ParamSpec, TypeVar

from causelab.app.errors import Refusal
from causelab.app.plumbing import cores
from causelab.app.plumbing.faults import log_fault

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")
FAILED = "The analysis failed. Try again, and if it fails again, see the server's log."


class HelperFailed(Refusal):
    """The helper died, or its job raised what nobody foresaw."""

    status = 503


class Helper:
    """Runs one job at a time. It starts on first use, and ends when this process does.

    A job that starts while `crowded` gives way to other processes, and takes longer. A helper with
    `idle_seconds` also ends after that long without a job, to give back its memory.
    """

    def __init__(
        self, niceness: int, crowded: Callable[[], bool], idle_seconds: float | None = None
    ) -> None:
        self._niceness, self._crowded, self._idle_seconds = niceness, crowded, idle_seconds
        self._turn = threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None
        self._expiry: threading.Timer | None = None

    @property
    def busy(self) -> bool:
        """Whether a job would have to wait."""
        return self._turn.locked()

    def run(
        self, job: Callable[Arguments, Returned], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Returned:
        """Call a module's function there, and wait. A `Refusal` that it raises is raised here."""
        return self._run(partial(job, *args, **kwargs), self._crowded())

    def warm(self, job: Callable[[], object]) -> None:
        """Start the process with this job, without waiting, unless it has started."""

        def prepare(crowded: bool) -> None:
            # The next job meets the same failure, and has someone to tell.
            with suppress(HelperFailed):
                self._run(partial(job), crowded)

        if not self._child and not self.busy:
            threading.Thread(target=prepare, args=[self._crowded()], daemon=True).start()

    def _run(self, job: partial[Returned], crowded: bool) -> Returned:
        with self._turn:
            if self._expiry:
                self._expiry.cancel()
            if not self._child or self._child.poll() is not None:
                self._stop()
                self._child = _start(self._niceness)
            assert self._child.stdin and self._child.stdout
            try:
                # Apart, since reading the job imports its modules, which is heavy work too.
                self._child.stdin.write(pickle.dumps(crowded) + pickle.dumps(job))
                self._child.stdin.flush()
                answer: Returned | Refusal = pickle.load(self._child.stdout)
            except (OSError, EOFError, pickle.UnpicklingError):
                self._stop()
                raise HelperFailed(FAILED) from None
            if self._idle_seconds:
                self._expiry = threading.Timer(self._idle_seconds, self.stop)
                self._expiry.daemon = True
                self._expiry.start()
        if isinstance(answer, Refusal):
            raise answer
        return answer

    def stop(self) -> None:
        """End the process and free its memory. The next job starts another."""
        with self._turn:
            self._stop()

    def _stop(self) -> None:
        if self._child:
            with suppress(BrokenPipeError), self._child:
                self._child.kill()
        self._child = None


def _start(niceness: int) -> subprocess.Popen[bytes]:
    child = subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import serve; serve({niceness})"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    cores.set_free(child.pid)
    return child


def serve(niceness: int) -> None:
    """Be the helper, until the pipe closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    cores.stand_back(niceness)
    # The renderer prints its warnings, which must not land among the results.
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    with suppress(EOFError, BrokenPipeError):
        while True:
            crowded = pickle.load(sys.stdin.buffer)
            with cores.giving_way() if crowded else nullcontext():
                pickle.dump(_answer(pickle.load(sys.stdin.buffer)), results)
            results.flush()
    os._exit(0)


def _answer(job: partial[object]) -> object:
    try:
        return job()
    except Refusal as refusal:
        return refusal
    except Exception as error:
        log_fault(f"running {job.func.__name__}", error)
        return HelperFailed(FAILED)

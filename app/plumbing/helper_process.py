"""A low-priority process for heavy work, which would otherwise hold up participants' requests."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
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
    """Runs one job at a time. It starts on first use, and ends when this process does."""

    def __init__(self, niceness: int) -> None:
        self._niceness = niceness
        self._turn = threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None

    @property
    def busy(self) -> bool:
        """Whether a job would have to wait."""
        return self._turn.locked()

    def run(
        self, job: Callable[Arguments, Returned], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Returned:
        """Call a module's function there, and wait. A `Refusal` that it raises is raised here."""
        with self._turn:
            if not self._child or self._child.poll() is not None:
                self._stop()
                self._child = subprocess.Popen(
                    [
                        sys.executable,
                        "-P",
                        "-c",
                        f"from {__name__} import serve; serve({self._niceness})",
                    ],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
                )
                cores.set_free(self._child.pid)
            assert self._child.stdin and self._child.stdout
            try:
                pickle.dump((job, args, kwargs), self._child.stdin)
                self._child.stdin.flush()
                answer: Returned | Refusal = pickle.load(self._child.stdout)
            except (OSError, EOFError, pickle.UnpicklingError):
                self._stop()
                raise HelperFailed(FAILED) from None
        if isinstance(answer, Refusal):
            raise answer
        return answer

    def run_once(
        self, job: Callable[Arguments, Returned], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Returned:
        """`run` a rare job, and then give back its memory."""
        try:
            return self.run(job, *args, **kwargs)
        finally:
            self.stop()

    def warm(self, job: Callable[[], object]) -> None:
        """Start the process with this job, without waiting, unless it has started."""

        def prepare() -> None:
            # The next job meets the same failure, and has someone to tell.
            with suppress(HelperFailed):
                self.run(job)

        if not self._child and not self.busy:
            threading.Thread(target=prepare, daemon=True).start()

    def stop(self) -> None:
        """End the process and free its memory. The next job starts another."""
        with self._turn:
            self._stop()

    def _stop(self) -> None:
        if self._child:
            with suppress(BrokenPipeError), self._child:
                self._child.kill()
        self._child = None


def serve(niceness: int) -> None:
    """Be the helper, until the pipe closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.nice(niceness)
    # The renderer prints its warnings, which must not land among the results.
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    with suppress(EOFError, BrokenPipeError):
        while True:
            job, args, kwargs = pickle.load(sys.stdin.buffer)
            try:
                answer = job(*args, **kwargs)
            except Refusal as refusal:
                answer = refusal
            except Exception as error:
                log_fault(f"running {job.__name__}", error)
                answer = HelperFailed(FAILED)
            pickle.dump(answer, results)
            results.flush()
    os._exit(0)

"""A real `causelab serve` on a free loopback port."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

CAUSELAB = str(Path(sys.executable).with_name("causelab"))


class Server:
    def __init__(self, database_url, workers=1, **environment):
        self.database_url = database_url
        self.workers = workers
        self.environment = {"DATABASE_URL": database_url, **environment}
        self.port = 0
        self._log = tempfile.TemporaryFile("a+")  # noqa: SIM115

    def start(self):
        """Start, on the same port as before if there was one."""
        options = ["--json", f"--port={self.port}", f"--workers={self.workers}"]
        self.process = subprocess.Popen(
            [CAUSELAB, "serve", *options],
            env=os.environ | self.environment,
            stdout=subprocess.PIPE,
            stderr=self._log,
            start_new_session=True,
        )
        with self.process.stdout:
            line = self.process.stdout.readline()
        assert line, self.log
        self.url = json.loads(line)["url"]
        self.port = int(self.url.rpartition(":")[2])
        return self

    def kill(self):
        """Kill the server and everything that it started, without warning."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    @property
    def log(self):
        self._log.seek(0)
        return self._log.read()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()
        print(self.log, end="", file=sys.stderr)
        self._log.close()


def eventually(check, seconds=30):
    """Wait until `check()` is true, and return what it gave."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.05)
    return result

"""Peers' installs and servers, kept out of the checkout."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

SCRATCH = Path(tempfile.gettempdir()) / "causelab-benchmarks"
CAUSELAB = Path(sys.executable).with_name("causelab")


def cache_bytecode() -> None:
    """Let programs start from compiled modules, as installed ones do, whatever the shell says."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(SCRATCH / "bytecode")
    import_everything = (
        "import pkgutil, causelab.app as app, scipy.stats, alembic.command\n"
        "for each in pkgutil.walk_packages(app.__path__, 'causelab.app.'): __import__(each.name)"
    )
    subprocess.run([sys.executable, "-P", "-c", import_everything], check=True)


def installed(name: str, *requirements: str) -> Path:
    """The `bin` folder of a virtual environment that holds these packages."""
    folder = SCRATCH / name
    if not (folder / "ready").exists():
        uv = [sys.executable, "-m", "uv", "-q"]
        subprocess.run([*uv, "venv", "--clear", "--python", sys.executable, folder], check=True)
        subprocess.run([*uv, "pip", "install", "--python", folder, *requirements], check=True)
        (folder / "ready").touch()
    return folder / "bin"


def node_modules(name: str, *packages: str) -> Path:
    """A `node_modules` folder that holds these packages."""
    folder = SCRATCH / name
    if not (folder / "ready").exists():
        quietly = ["--silent", "--ignore-scripts", "--no-audit", "--no-fund"]
        subprocess.run(["npm", "install", "--prefix", folder, *quietly, *packages], check=True)
        (folder / "ready").touch()
    return folder / "node_modules"


@contextmanager
def serving(
    command: Sequence[str | Path], port: int, environment: Mapping[str, str], folder: Path
) -> Iterator[subprocess.Popen[bytes]]:
    """Run a server until the block ends, from when its port answers."""
    with (folder / "output.log").open("w") as log:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | environment,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    try:
        deadline = time.monotonic() + 60
        while not _answers(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command[0]} did not start.")
            time.sleep(0.1)
        yield process
    except Exception as error:
        error.add_note(f"The end of the server's log:\n{Path(log.name).read_text()[-2000:]}")
        raise
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0

"""psiTurk, from its own example project, making the requests that psiturk.js makes."""

import secrets
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import orjson
import psycopg

from benchmarks import workload
from benchmarks.driver import Browser
from benchmarks.scratch import installed, serving
from tests.support.postgres import free_port

PACKAGES = ("psiturk==3.3.1", "psycopg2-binary", "cryptography==36.0.2", "setuptools==65.5.0")


@dataclass
class PsiTurk:
    url: str
    database_url: str
    pid: int
    screens: list[workload.Json] = field(default_factory=workload.screens)

    async def take_part(self, browser: Browser) -> None:
        worker = secrets.token_hex(8)
        ids = {"hitId": "hit", "assignmentId": worker, "workerId": worker, "mode": "lab"}
        unique = f"{worker}:{worker}"
        await browser.ask("GET", f"{self.url}/consent", params=ids)
        await browser.enrol("GET", f"{self.url}/exp", params=ids)
        task = orjson.loads(await browser.ask("GET", f"{self.url}/sync/{unique}")) | {"data": []}
        await browser.ask("POST", f"{self.url}/inexp", data={"uniqueId": unique})
        for step, screen in enumerate(self.screens):
            record = workload.record(screen, browser.random)
            task["data"].append({"uniqueid": unique, "current_trial": step, "trialdata": record})
            await browser.save("PUT", f"{self.url}/sync/{unique}", task)
        await browser.ask("GET", f"{self.url}/complete", params={"uniqueId": unique, "mode": "lab"})

    def stored(self) -> int:
        saves = "json_array_length(datastring::json -> 'data')"
        with psycopg.connect(self.database_url) as connection:
            (row,) = connection.execute(f"SELECT coalesce(sum({saves} - 1), 0) FROM assignments")
        return int(row[0])


@contextmanager
def start(database_url: str, workers: int) -> Iterator[PsiTurk]:
    """Serve the workload from an empty database."""
    programs, port = installed("psiturk", *PACKAGES), free_port()
    short_url = database_url.replace("postgresql:", "postgres:")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "project"
        shutil.copytree(next(programs.parent.glob("lib/*/site-packages/psiturk/example")), folder)
        (folder / "config.txt").write_text(
            f"[Database Parameters]\ndatabase_url = {short_url}\n"
            f"[Server Parameters]\nhost = 127.0.0.1\nport = {port}\nthreads = {workers}\n"
            "[Task Parameters]\nnum_conds = 12\n"
        )
        tables = "import psiturk.models, psiturk.db; psiturk.db.init_db()"
        subprocess.run([programs / "python", "-c", tables], cwd=folder, check=True)
        with serving([programs / "psiturk-server"], port, {}, folder) as process:
            yield PsiTurk(f"http://127.0.0.1:{port}", database_url, process.pid)

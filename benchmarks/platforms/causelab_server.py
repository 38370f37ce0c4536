"""Causelab under `causelab serve`, with its default settings but for the enrolment limit."""

import secrets
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import orjson
from sqlalchemy import text

from benchmarks import workload
from benchmarks.driver import Browser
from benchmarks.scratch import CAUSELAB, serving
from causelab.app.participation.enrol import digest
from causelab.app.runs import RunOptions, create_run, run_named, set_state
from causelab.app.store.database import Database
from causelab.app.store.runs import Run
from tests.support.postgres import free_port
from tests.support.visitor import DEVICE

SLUG = "benchmark"


@dataclass
class Causelab:
    url: str
    database: Database
    run: Run
    pid: int
    earlier: int
    """The highest id of anyone enrolled before the server started."""

    async def take_part(self, browser: Browser) -> None:
        link, api = f"{self.url}/s/{self.run.slug}", f"{self.url}/api"
        headers = {"Authorization": f"Bearer {secrets.token_hex(20)}"}
        await browser.ask("GET", link)
        joining = {"consent_hash": digest(self.run.consent), "device": DEVICE}
        plan = orjson.loads(await browser.enrol("POST", f"{link}/enrol", joining, headers=headers))
        for step, screen in enumerate(plan["steps"]):
            record = workload.record(screen, browser.random)
            await browser.save("PUT", f"{api}/records/{step}", record, headers=headers)
        await browser.ask("GET", f"{api}/ending", headers=headers)

    def stored(self) -> int:
        with self.database.single() as connection:
            while connection.scalar(text("SELECT 1 FROM records WHERE due IS NOT NULL LIMIT 1")):
                time.sleep(0.02)
            lines = "coalesce(sum(length(scores) - length(replace(scores, chr(10), ''))), 0)"
            count = text(f"SELECT {lines} FROM trials WHERE participant_id > {self.earlier}")
            scores: int = connection.execute(count).scalar_one()
        return scores // len(self.run.study.models)


def open_run(database: Database, study_text: str, slug: str | None = None) -> Run:
    """A new run that anyone may join."""
    options = RunOptions(name="Benchmark", consent="I agree.", contact="nobody")
    run = create_run(database, study_text, options, slug=slug)
    set_state(database, run, "open", "benchmark")
    return run


@contextmanager
def start(database_url: str, throws: int = workload.SHORT) -> Iterator[Causelab]:
    """Serve the workload from a database that is empty, or that has served it before."""
    port = free_port()
    command = (CAUSELAB, "serve", f"--port={port}")
    environment = {"DATABASE_URL": database_url, "CAUSELAB_ENROLMENTS_PER_MINUTE": "1000000"}
    with closing(Database.open(database_url)) as database, tempfile.TemporaryDirectory() as folder:
        with database.single() as connection:
            earlier = connection.scalar(text("SELECT coalesce(max(id), 0) FROM participants"))
        run = (
            run_named(database, SLUG)
            if earlier
            else open_run(database, workload.study(throws), SLUG)
        )
        with serving(command, port, environment, Path(folder)) as process:
            yield Causelab(f"http://127.0.0.1:{port}", database, run, process.pid, earlier)

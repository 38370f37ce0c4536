"""oTree's production server, with form pages: its live pages reply before they commit."""

import json
import os
import shutil
import tempfile
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psycopg

from benchmarks import workload
from benchmarks.driver import Browser
from benchmarks.scratch import installed, serving
from tests.support.postgres import free_port

PACKAGES = ("otree==6.0.15", "psycopg2-binary")


@dataclass
class OTree:
    url: str
    link: str
    database_url: str
    pid: int
    screens: list[workload.Json]

    async def take_part(self, browser: Browser) -> None:
        await browser.ask("GET", self.link)
        await browser.ask("POST", browser.url, data={})
        for screen in self.screens:
            record = workload.record(screen, browser.random)
            rating = "".join(answer["typed"] for answer in record["answers"])
            timings = record | {"planned": screen["timeline"]["events"]}
            form = {"rating": rating, "timings": json.dumps(timings)}
            await browser.save("POST", browser.url, data=form)

    def stored(self) -> int:
        with psycopg.connect(self.database_url) as connection:
            (row,) = connection.execute("SELECT count(rating) FROM pond_player")
        return int(row[0])


@contextmanager
def start(database_url: str, places: int, throws: int = workload.SHORT) -> Iterator[OTree]:
    """Serve the workload from an empty database. Making the session's places is not timed."""
    programs, port = installed("otree", *PACKAGES), free_port()
    url = f"http://127.0.0.1:{port}"
    environment = {
        "DATABASE_URL": database_url,
        "OTREE_PRODUCTION": "1",
        "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
    }
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(Path(__file__).parents[1] / "otree_project", Path(scratch) / "app")
        (folder / "_static").mkdir()
        command = (programs / "otree", "prodserver", f"127.0.0.1:{port}")
        with serving(command, port, environment, folder) as process:
            session = {"session_config_name": "pond", "num_participants": places}
            with urllib.request.urlopen(
                f"{url}/api/sessions", json.dumps(session).encode()
            ) as made:
                link = json.load(made)["session_wide_url"]
            yield OTree(url, link, database_url, process.pid, workload.screens(throws))

"""Times the Results tab as a run grows, and what it and a power analysis cost participants.

python -m benchmarks.dashboard
"""

import itertools
import json
import os
import random
import statistics
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from urllib.request import Request, urlopen

import click
from playwright.sync_api import Page, sync_playwright

from causelab.app.columns import table
from causelab.app.simulate import simulate
from causelab.app.store.database import Database
from causelab.app.store.runs import Run
from tests.support.admin import sign_in
from tests.support.browser import launch
from tests.support.postgres import Cluster
from tests.support.runs import open_run
from tests.support.server import CAUSELAB, Server
from tests.support.visitor import Visitor, over_http

STUDY = "pond-classification"
REPEATS = 7
SAVES_A_SECOND = 20
POLL_SECONDS = 0.4
Get = Callable[[str], bytes]


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def saves(server: Server, run: Run) -> Iterator[Callable[[], object]]:
    """One live person's saves after another's, without end."""
    for seed in itertools.count():
        visitor = Visitor(over_http(server.url), run, seed=seed)
        visitor.enrol()
        yield from (partial(visitor.save, step) for step in range(len(visitor.steps)))


def sizes(server: Server, get: Get, run: Run) -> list[float]:
    """Seconds for the command, the page's first opening, and the page after each new person."""
    command = [CAUSELAB, "report", STUDY, "--run", run.slug, "--json"]
    environment = os.environ | server.environment
    report = partial(subprocess.run, command, env=environment, capture_output=True, check=True)
    page = partial(get, f"/runs/{run.slug}/?source=simulated")
    first, again = timed(page), []
    for seed in range(REPEATS):
        simulate(server.database, run, 1, seed)
        again.append(timed(page))
    return [min(timed(report) for _ in range(3)), first, statistics.median(again)]


def to_screen(server: Server, page: Page, run: Run) -> list[float]:
    """Seconds from sending each rating to its count in an open browser."""
    page.goto(f"{server.url}/admin/runs/{run.slug}/?source=live")
    seconds: list[float] = []
    for seed in range(3):
        visitor = Visitor(over_http(server.url), run, seed=seed)
        visitor.enrol()
        for step, screen in enumerate(visitor.steps):
            time.sleep(random.uniform(0.5, 1.5))
            start = time.perf_counter()
            visitor.save(step)
            if "timeline" in screen and screen["questions"]:
                page.wait_for_function(
                    "n => parseInt(document.getElementById('answers')?.textContent) === n",
                    arg=len(seconds) + 1,
                    timeout=120_000,
                )
                seconds.append(time.perf_counter() - start)
    page.goto("about:blank")
    return seconds


@contextmanager
def meanwhile(work: Callable[[], object]) -> Iterator[None]:
    done = threading.Event()

    def repeat() -> None:
        while not done.wait(POLL_SECONDS):
            work()

    thread = threading.Thread(target=repeat)
    thread.start()
    yield
    done.set()
    thread.join()


def save_p95(server: Server, get: Get, run: Run, seconds: int) -> dict[str, float]:
    """Milliseconds, with each kind of company taking three turns."""
    noises, pending = itertools.count(10), saves(server, run)
    company: dict[str, Callable[[], object]] = {
        "alone": lambda: None,
        "open dashboard": lambda: [
            get(f"/runs/{run.slug}/{p}") for p in ("revision", "?source=live")
        ],
        "power analysis": lambda: get(
            f"/runs/{run.slug}/power?origin=chain&studies=50&sd={next(noises)}"
        ),
    }
    taken: dict[str, list[float]] = {name: [] for name in company}
    for name in [*company] * 3:
        with meanwhile(company[name]):
            for save in itertools.islice(pending, seconds * SAVES_A_SECOND):
                time.sleep(random.expovariate(SAVES_A_SECOND))
                taken[name].append(1000 * timed(save))
    return {name: statistics.quantiles(times, n=20)[-1] for name, times in taken.items()}


@click.command()
@click.option("--people", default=3000, help="The large run; the small one has a tenth.")
@click.option("--seconds", default=15, help="The length of each turn of saves.")
def main(people: int, seconds: int) -> None:
    """Print the figures."""
    with Cluster() as cluster, sync_playwright() as playwright:
        url = cluster.create_database()
        with closing(Database.open(url)) as database, Server(url) as server:
            server.database = database
            page = launch(playwright).new_page()
            page.set_default_timeout(120_000)
            sign_in(page, server)
            cookie = "; ".join(f"{c['name']}={c['value']}" for c in page.context.cookies())

            def get(path: str) -> bytes:
                request = Request(f"{server.url}/admin{path}", headers={"Cookie": cookie})
                with urlopen(request) as response:
                    return bytes(response.read())

            waits = to_screen(server, page, open_run(database, STUDY))
            print(
                f"To the screen: median {statistics.median(waits):.2f} s, most {max(waits):.2f} s"
            )
            rows = []
            for n in (people // 10, people):
                simulate(database, run := open_run(database, STUDY), n, seed=n)
                rows.append([n, *(f"{each:.2f}" for each in sizes(server, get, run))])
            print(table(["people", "command (s)", "first page (s)", "next page (s)"], rows))
            print("Save p95 (ms):", json.dumps(save_p95(server, get, run, seconds)))


if __name__ == "__main__":
    main()

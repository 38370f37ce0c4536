"""The results as a run grows, and what a researcher at work costs the participants."""

import itertools
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial

from playwright.sync_api import sync_playwright

from benchmarks.costs import command, meanwhile, timed
from benchmarks.driver import Load, crowd
from benchmarks.figures import Row, alone, at_most, compare, in_turn
from benchmarks.platforms import causelab_server
from benchmarks.platforms.causelab_server import Causelab
from benchmarks.researcher import Researcher
from benchmarks.rig import Rig
from tests.support.admin import sign_in
from tests.support.browser import launch
from tests.support.visitor import Visitor, over_http

POLL_SECONDS = 0.4
SPELL_SECONDS = 3
CONTROL = "an empty loop at the lowest priority"
BUSY_LOOP = "import os, time\nos.nice(19)\nwhile time.process_time() < 3: pass"
OPENINGS = ("`causelab report`", "Results page, first opening", "Results page, after a new person")


def measure(rig: Rig) -> Iterator[Row]:
    """A run of 3,000 beside one of 300, and then the larger with people arriving."""
    few, many = rig.originals, 10 * rig.originals
    large, small = rig.database_of(many), rig.database_of(few)
    turns = in_turn(rig.repeats, [partial(_openings, large), partial(_openings, small)])
    for index, name in enumerate(OPENINGS):
        slow, quick = ([turn[index] for turn in each] for each in turns)
        yield compare(f"{name}, {many:,} people", "s", slow, f"{few} people", quick, at_most(3))
    with causelab_server.start(large) as server:
        yield from _in_company(rig, server)
    with causelab_server.start(rig.empty_database()) as server:
        yield alone("From a rating to the researcher's screen", "s", _to_screen(server))


def _openings(url: str) -> tuple[float, float, float]:
    """The seconds of each of `OPENINGS`, on a server that has just started."""
    report = command(url, "report", "pond-classification").seconds
    with causelab_server.start(url) as server:
        crowd(server, 2, 2)
        page = Researcher(server).get_of_run
        first, again = timed(page), []
        for seed in range(1, 6):
            crowd(server, 1, 1, seed)
            again.append(timed(page))
    return report, first, statistics.median(again)


def _in_company(rig: Rig, server: Causelab) -> Iterator[Row]:
    researcher, seeds = Researcher(server), itertools.count(10)
    people, pause = rig.size((30, 1.0), quick=(4, 0.2))
    company: dict[str, Callable[[], object]] = {
        "an open dashboard": lambda: [researcher.get_of_run(page) for page in ("revision", "")],
        "exports": researcher.export,
        # A new `sd` each time, so that no result comes from the cache.
        "power runs": lambda: researcher.get_of_run(
            f"power?origin=chain&studies=50&sd={next(seeds)}"
        ),
        CONTROL: lambda: subprocess.run([sys.executable, "-c", BUSY_LOOP], check=True),
    }

    def save_p95(work: Callable[[], object]) -> tuple[float, float]:
        """Beside the work and alone. They alternate, since the machine's own speed wanders."""
        whole, beside, quiet = Load(), Load(), Load()

        def work_then_rest() -> None:
            first, start = len(whole.saves), time.perf_counter()
            while time.perf_counter() < start + SPELL_SECONDS:
                time.sleep(POLL_SECONDS)
                work()
            last = len(whole.saves)
            time.sleep(time.perf_counter() - start)
            beside.saves += whole.saves[first:last]
            quiet.saves += whole.saves[last:]

        with meanwhile(work_then_rest, 0):
            crowd(server, 6 * people, people, next(seeds), pause, whole)
        return beside.save_p95, quiet.save_p95

    crowd(server, people, 4)
    researcher.get_of_run()
    turns = in_turn(rig.repeats, [partial(save_p95, work) for work in company.values()])
    for name, waits in zip(company, turns, strict=True):
        beside, quiet = zip(*waits, strict=True)
        target = None if name == CONTROL else at_most(1.2)
        yield compare(f"Save p95 beside {name}", "ms", beside, "alone", quiet, target)


def _to_screen(server: Causelab) -> list[float]:
    """Seconds from sending each of a person's ratings to its count in an open browser."""
    seconds: list[float] = []
    with sync_playwright() as playwright:
        page = launch(playwright).new_page()
        page.set_default_timeout(120_000)
        sign_in(page, server)
        page.goto(f"{server.url}/admin/runs/{server.run.slug}/?source=live")
        visitor = Visitor(over_http(server.url), server.run)
        visitor.enrol()
        for step, screen in enumerate(visitor.steps):
            time.sleep(random.uniform(0.5, 1.5))
            start = time.perf_counter()
            visitor.save(step)
            if screen["questions"]:
                counted = "n => parseInt(document.getElementById('answers')?.textContent) === n"
                page.wait_for_function(counted, arg=len(seconds) + 1)
                seconds.append(time.perf_counter() - start)
    return seconds

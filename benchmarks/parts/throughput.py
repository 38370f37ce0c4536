"""Whole participants a second, and the wait for a save, with a crowd on each platform."""

import statistics
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from typing import NamedTuple

from benchmarks.costs import cpu_seconds
from benchmarks.driver import Platform, crowd
from benchmarks.figures import Row, at_least, at_most, compare, in_turn, number
from benchmarks.platforms import causelab_server, otree_server, psiturk_server
from benchmarks.rig import Rig

Start = Callable[[str], AbstractContextManager[Platform]]


class Turn(NamedTuple):
    """One crowd on one fresh server."""

    rate: float
    save_p95: float
    cpu_ms: dict[str, float]


def measure(rig: Rig) -> Iterator[Row]:
    """Find psiTurk's best worker count, then give the three platforms their turns."""
    at_once = rig.size(300, quick=10)

    def turn(start: Start, waves: int, warm_up: int = at_once // 3) -> Turn:
        people, url = waves * at_once, rig.empty_database()
        with start(url) as server:
            crowd(server, warm_up, 10, seed=-1)
            before = cpu_seconds(server.pid, rig.postgres_pid)
            load = crowd(server, people, at_once)
            after = cpu_seconds(server.pid, rig.postgres_pid)
        rig.cluster.drop_database(url)
        cpu_ms = {role: 1000 * (after[role] - before[role]) / people for role in after}
        return Turn(load.people_a_second, load.save_p95, cpu_ms)

    def psiturk(workers: int) -> Start:
        return partial(psiturk_server.start, workers=workers)

    tried = {n: turn(psiturk(n), 1).rate for n in rig.size((2, 3, 5, 8, 12), quick=(1, 2))}
    best = max(tried, key=tried.__getitem__)
    otree = partial(otree_server.start, places=at_once + 5)
    ours, psiturks, otrees = in_turn(
        rig.repeats,
        [
            partial(turn, causelab_server.start, 3),
            partial(turn, psiturk(best), 3),
            partial(turn, otree, 1, warm_up=5),
        ],
    )
    rates, waits = [each.rate for each in ours], [each.save_p95 for each in ours]
    for name, turns, floor in ("psiTurk", psiturks, 2), ("oTree", otrees, 8):
        theirs = [each.rate for each in turns]
        yield compare(
            f"People a second, {at_once} at once", "", rates, name, theirs, at_least(floor)
        )
    for name, turns, ceiling in ("psiTurk", psiturks, at_most(0.5)), ("oTree", otrees, None):
        yield compare("Save p95", "ms", waits, name, [each.save_p95 for each in turns], ceiling)
    yield Row("CPU ms a person", _cpu(ours), f"psiTurk: {_cpu(psiturks)}; oTree: {_cpu(otrees)}")
    by_workers = ", ".join(f"{number(rate)} with {n}" for n, rate in tried.items())
    yield Row("People a second by workers", beside=f"psiTurk: {by_workers}; {best} used")


def _cpu(turns: list[Turn]) -> str:
    usual = {role: statistics.median(t.cpu_ms[role] for t in turns) for role in turns[0].cpu_ms}
    return ", ".join(f"{role} {ms:.1f}" for role, ms in usual.items() if ms)

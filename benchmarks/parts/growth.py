"""Enrolment and saving in a run that is already very large, against an empty one."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median

from benchmarks.driver import Load, Platform, crowd
from benchmarks.figures import Row, at_most, compare, in_turn
from benchmarks.platforms import causelab_server
from benchmarks.rig import Rig

AT_ONCE = 4
MILLISECONDS: dict[str, Callable[[Load], float]] = {
    "Median enrolment": lambda load: 1000 * median(load.enrolments),
    "Median save": lambda load: 1000 * median(load.saves),
    "Save p95": lambda load: load.save_p95,
    "A whole person, scored": lambda load: 1000 / load.people_a_second,
}


def measure(rig: Rig) -> Iterator[Row]:
    """Two servers take turns, after a turn each to warm up."""
    seeds = itertools.count()

    def turn(server: Platform) -> Load:
        return crowd(server, rig.size(100, quick=8), AT_ONCE, next(seeds))

    with (
        causelab_server.start(rig.bulk) as full,
        causelab_server.start(rig.empty_database()) as new,
    ):
        loads = in_turn(1 + rig.size(5, quick=1), [partial(turn, full), partial(turn, new)])
    for name, figure in MILLISECONDS.items():
        large, empty = ([figure(load) for load in each[1:]] for each in loads)
        work = f"{name}, {rig.bulk_people:,} enrolled"
        yield compare(work, "ms", large, "from empty", empty, at_most(1.5))

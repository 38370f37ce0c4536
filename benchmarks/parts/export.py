"""The time and memory of an export, against oTree's and at ten times the size."""

from collections.abc import Generator, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.clones import fill_otree
from benchmarks.costs import Cost, command, cost_to
from benchmarks.driver import crowd
from benchmarks.figures import Row, at_most, compare, in_turn, number
from benchmarks.platforms import causelab_server, otree_server
from benchmarks.researcher import Researcher, download
from benchmarks.rig import TRIALS_A_PERSON, Rig
from benchmarks.workload import LONG, SHORT

OTREE_ORIGINALS = 12
WAYS = ("command", "HTTP")


def measure(rig: Rig) -> Iterator[Row]:
    """The command and the dashboard's downloads each give all five files."""
    yield from _beside_otree(rig, "long", LONG)
    usual = yield from _beside_otree(rig, "short", SHORT)
    with causelab_server.start(rig.bulk) as large:
        tenfold = _by_command(rig.bulk, rig.folder()), cost_to(large.pid, Researcher(large).export)
    for way, cost, costs in zip(WAYS, tenfold, usual, strict=True):
        work, tenth = f"Ten times that by {way}", Cost(*map(median, zip(*costs, strict=True)))
        yield compare(f"{work}: time", "s", [cost.seconds], "a tenth", [tenth.seconds])
        yield compare(
            f"{work}: memory", "MB", [cost.megabytes], "a tenth", [tenth.megabytes], at_most(1.2)
        )


def _by_command(url: str, folder: Path) -> Cost:
    return command(url, "export", "pond-classification", "--out", folder)


def _beside_otree(rig: Rig, length: str, throws: int) -> Generator[Row, None, list[list[Cost]]]:
    """Returns the costs of each of `WAYS`."""
    folder, sizes = rig.folder(), []
    url, otree_url = rig.database_of(rig.exported_people, throws), rig.empty_database()
    with (
        causelab_server.start(url) as server,
        otree_server.start(otree_url, OTREE_ORIGINALS, throws) as otree,
    ):
        crowd(otree, OTREE_ORIGINALS, 1)
        fill_otree(otree_url, rig.exported_people)
        if otree.stored() != (TRIALS_A_PERSON - 1) * rig.exported_people:
            raise RuntimeError("oTree does not hold the same number of trials.")

        def from_otree() -> None:
            sizes.append(download(f"{otree.url}/api/export_app?app=pond") / 1e6)

        *ours, otrees = in_turn(
            rig.repeats,
            [
                partial(_by_command, url, folder),
                partial(cost_to, server.pid, Researcher(server).export),
                partial(cost_to, otree.pid, from_otree),
            ],
        )
    trials = f"{TRIALS_A_PERSON * rig.exported_people:,} {length} trials"
    their_times, their_peaks = zip(*otrees, strict=True)
    for way, costs in zip(WAYS, ours, strict=True):
        work, (times, peaks) = f"{trials} by {way}", zip(*costs, strict=True)
        yield compare(f"{work}: time", "s", times, "oTree", their_times, at_most(1 / 3))
        yield compare(f"{work}: memory", "MB", peaks, "oTree", their_peaks, at_most(1 / 5))
    written = sum(file.stat().st_size for file in folder.iterdir()) / 1e6
    yield Row(f"{trials}: CSV written", f"{number(written)} MB", f"oTree: {number(sizes[0])} MB")
    return ours

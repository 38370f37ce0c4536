"""The time and memory of an export, against oTree's and at ten times the size."""

from collections.abc import Iterator
from functools import partial
from statistics import median

from benchmarks.clones import fill_otree
from benchmarks.costs import Cost, command, cost_to
from benchmarks.driver import crowd
from benchmarks.figures import Row, at_most, compare, in_turn, number
from benchmarks.platforms import causelab_server, otree_server
from benchmarks.researcher import Researcher, download
from benchmarks.rig import TRIALS_A_PERSON, Rig

OTREE_ORIGINALS = 12


def measure(rig: Rig) -> Iterator[Row]:
    """The command and the dashboard's downloads each give all five files."""
    folder, megabytes = rig.folder(), {}

    def by_command(url: str) -> Cost:
        return command(url, "export", "pond-classification", "--out", folder)

    def by_http(server: causelab_server.Causelab, researcher: Researcher) -> Cost:
        return cost_to(server.pid, researcher.export)

    url, otree_url = rig.database_of(rig.exported_people), rig.empty_database()
    with (
        causelab_server.start(url) as ours,
        otree_server.start(otree_url, OTREE_ORIGINALS) as otree,
    ):
        crowd(otree, OTREE_ORIGINALS, 1)
        fill_otree(otree_url, rig.exported_people)
        if otree.stored() != (TRIALS_A_PERSON - 1) * rig.exported_people:
            raise RuntimeError("oTree does not hold the same number of trials.")

        def from_otree() -> None:
            megabytes["oTree"] = download(f"{otree.url}/api/export_app?app=pond") / 1e6

        commands, downloads, otrees = in_turn(
            rig.repeats,
            [
                partial(by_command, url),
                partial(by_http, ours, Researcher(ours)),
                partial(cost_to, otree.pid, from_otree),
            ],
        )
    trials = TRIALS_A_PERSON * rig.exported_people
    their_times, their_peaks = zip(*otrees, strict=True)
    for way, costs in ("command", commands), ("HTTP", downloads):
        work, (times, peaks) = f"{trials:,} trials by {way}", zip(*costs, strict=True)
        yield compare(f"{work}: time", "s", times, "oTree", their_times, at_most(1 / 3))
        yield compare(f"{work}: memory", "MB", peaks, "oTree", their_peaks, at_most(1 / 5))
    written = sum(file.stat().st_size for file in folder.iterdir()) / 1e6
    yield Row("CSV written", f"{number(written)} MB", f"oTree: {number(megabytes['oTree'])} MB")

    with causelab_server.start(rig.bulk) as large:
        tenfold = by_command(rig.bulk), by_http(large, Researcher(large))
    for way, cost, costs in zip(("command", "HTTP"), tenfold, (commands, downloads), strict=True):
        work, usual = f"Ten times that by {way}", Cost(*map(median, zip(*costs, strict=True)))
        yield compare(f"{work}: time", "s", [cost.seconds], "a tenth", [usual.seconds])
        yield compare(
            f"{work}: memory", "MB", [cost.megabytes], "a tenth", [usual.megabytes], at_most(1.2)
        )

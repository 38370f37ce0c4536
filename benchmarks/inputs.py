"""What the commands and forms work on, beside the workload's run."""

import csv
from pathlib import Path

from benchmarks.clones import fill_causelab
from benchmarks.platforms import causelab_server
from benchmarks.platforms.causelab_server import Causelab
from benchmarks.rig import Rig
from causelab.app.importing.answer_sheet import blank_sheet
from causelab.app.simulate import simulate
from causelab.app.studies.load import study_text

STUDY = "pond-classification"
CODED = "coded"


def prepare_inputs(rig: Rig, server: Causelab, people: int) -> Path:
    """Add a run with answers to code, and return a folder with files to read in."""
    coded = causelab_server.open_run(server.database, study_text("pond-discovery"), CODED)
    simulate(server.database, coded, 12, seed=0)
    fill_causelab(server.database.url.replace("+psycopg", ""), coded.id, people)

    folder, (header, *blanks) = rig.folder(), blank_sheet(server.run.design)
    with (folder / "answers.csv").open("w") as file:
        rows = [
            [f"p{person}", *row[1:4], (person + place) % 101, *row[5:]]
            for person in range(people)
            for place, row in enumerate(blanks)
            if row[0] == "p1"
        ]
        csv.writer(file).writerows([header, *rows])
    pairs = (f"{10 * n},lure\n{10 * n + 1 + n % 7 / 10},effect\n" for n in range(people // 10))
    (folder / "log.csv").write_text("time,event\n" + "".join(pairs))
    return folder

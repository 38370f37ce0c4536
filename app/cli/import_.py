"""`causelab import`."""

from typing import IO

import click

from causelab.app.cli._output import json_option, show


@click.command("import")
@click.argument("study")
@click.argument("file", type=click.File("rb"))
@click.option("--run", "slug", help="The run's link name. By default, the newest of this version.")
@json_option
def command(study: str, file: IO[bytes], slug: str | None, as_json: bool) -> None:
    """Add answers to STUDY that were collected elsewhere.

    FILE is CSV or xlsx, with a row for each answer and the columns participant, condition and
    answer, and trial and question where the study has several.
    """
    from dataclasses import asdict
    from pathlib import Path

    from causelab.app.cli._progress import progress
    from causelab.app.importing.answer_sheet import read_sheet
    from causelab.app.importing.people import import_sheet
    from causelab.app.participation.score import catch_up
    from causelab.app.runs import run_to_fill, text_of
    from causelab.app.store.audit import COMMAND_LINE
    from causelab.app.store.database import Database

    database = Database.open()
    with database.all_or_nothing() as joined:  # A refused file leaves no new run either.
        run = run_to_fill(joined, text_of(joined, study), slug)
        sheet = read_sheet(run.design, file, Path(file.name).name)
    with progress("Importing", len(sheet.respondents)) as advance:
        imported = import_sheet(database, run, sheet, COMMAND_LINE, advance)
    with progress("Scoring", imported.records) as advance:
        catch_up(database, advance)
    facts = {"study": run.study_id, "run": run.slug, "source": "imported"}
    see = f"See them with: causelab report {study} --run {run.slug} --source imported"
    show(as_json, facts | asdict(imported), f"{imported}\n{see}")

"""`causelab rescore`."""

import click

from causelab.app.cli._output import json_option, show
from causelab.app.cli._progress import progress


@click.command("rescore")
@click.argument("run")
@json_option
def command(run: str, as_json: bool) -> None:
    """Compute a run's scores again from its records."""
    from causelab.app.participation.score import catch_up
    from causelab.app.runs import run_typed
    from causelab.app.store import records
    from causelab.app.store.database import Database

    database = Database.open()
    run_id = run_typed(database, run).id
    with database.write() as connection:
        count = records.requeue_run(connection, run_id)
    with progress("Scoring", count) as advance:
        catch_up(database, advance)
    show(as_json, {"run": run, "records": count}, f"Scored {count:,} records of {run} again.")

"""`causelab backup`."""

from pathlib import Path

import click

from causelab.app.cli._output import json_option, show


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@json_option
def command(file: Path, as_json: bool) -> None:
    """Save the whole database to FILE, even while it is in use."""
    from causelab.app.backup import back_up
    from causelab.app.store.audit import COMMAND_LINE
    from causelab.app.store.database import Database

    rows = back_up(Database.open(), file, COMMAND_LINE)
    text = (
        f"Saved {rows['participants']:,} participants and {rows['records']:,} records to {file}.\n"
        "It holds recruiters' ids, password hashes and secret keys, so keep it private."
    )
    show(as_json, {"file": str(file), "rows": rows}, text)

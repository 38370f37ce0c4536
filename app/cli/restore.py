"""`causelab restore`."""

from pathlib import Path

import click

from causelab.app.cli._output import json_option, show


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@json_option
def command(file: Path, as_json: bool) -> None:
    """Fill an empty database from the backup in FILE."""
    from causelab.app.backup import restore
    from causelab.app.store.audit import COMMAND_LINE
    from causelab.app.store.database import Database

    rows = restore(Database.open(), file, COMMAND_LINE)
    text = f"Restored {rows['participants']:,} participants and {rows['records']:,} records."
    show(as_json, {"file": str(file), "rows": rows}, text)

"""`causelab new`."""

import shlex
from pathlib import Path

import click

from causelab.app.cli._output import json_option, show
from causelab.app.errors import Conflict, Refusal


@click.command("new")
@click.argument("name")
@click.option(
    "--from", "parent", metavar="STUDY", required=True, help="A built-in id or a study file."
)
@json_option
def command(name: str, parent: str, as_json: bool) -> None:
    """Copy a study to NAME.toml, to edit as your own. NAME may start with a folder."""
    from causelab.app.studies.load import study_text
    from causelab.app.studies.variation import variation_of

    path = Path(name.removesuffix(".toml") + ".toml")
    text = variation_of(study_text(parent), path.stem)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise Conflict(f"{path} is already there. Choose another name, or move it away.") from None
    except OSError as error:
        raise Refusal(f"Cannot write {path}: {error.strerror}. Choose another place.") from None
    show(
        as_json,
        {"id": path.stem, "file": str(path)},
        f"Wrote {path}. Edit it, then run: causelab check {shlex.quote(str(path))}",
    )

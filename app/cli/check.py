"""`causelab check`."""

import click

from causelab.app.cli._output import json_option, show
from causelab.app.errors import Refusal


@click.command("check")
@click.argument("file")
@json_option
def command(file: str, as_json: bool) -> None:
    """Check a study FILE: try each condition's steps, its models and its planned tests."""
    from causelab.app.authoring.appraisal import verdict_on
    from causelab.app.studies.load import study_text

    verdict = verdict_on(study_text(file))
    if as_json:
        show(True, verdict.as_json(), "")
    if verdict.mistakes:
        count = f"{len(verdict.mistakes)} mistakes" if verdict.mistakes[1:] else "a mistake"
        raise Refusal("\n  ".join([f"{file} has {count}:", *map(str, verdict.mistakes)]))
    if not as_json:
        notes = (f"Note: {note}" for note in verdict.notes)
        click.echo("\n".join([f"{file} is sound: {verdict.summary}.", *notes]))

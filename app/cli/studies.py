"""`causelab studies`."""

import click

from causelab.app.cli._output import json_option, show, table


@click.command("studies")
@json_option
def command(as_json: bool) -> None:
    """List the built-in studies."""
    from causelab.app.studies.design import Design
    from causelab.app.studies.load import built_in_ids, load_study

    listed = [(study, Design(study).conditions) for study in map(load_study, built_in_ids())]
    show(
        as_json,
        [
            {"id": s.id, "title": s.title, "conditions": list(conditions)}
            for s, conditions in listed
        ],
        table(["Study", "Conditions", "Title"], [(s.id, len(c), s.title) for s, c in listed]),
    )

"""`causelab report`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from causelab.app.cli._output import json_option, show, warn
from causelab.app.cli._selection import run_option, source_option

if TYPE_CHECKING:
    from causelab.app.store.tables import Source


@click.command()
@click.argument("study")
@source_option
@run_option
@click.option(
    "--figures",
    type=click.Path(file_okay=False, path_type=Path),
    help="Also write every figure to this folder, as SVG and PDF.",
)
@json_option
def command(
    study: str, source: "Source | None", slug: str | None, figures: Path | None, as_json: bool
) -> None:
    """Say whether STUDY's claims replicated, and rank its models. STUDY may name a run."""
    from causelab.app.charts.render import save
    from causelab.app.charts.results import figures_of
    from causelab.app.participation.score import catch_up_on, unscored_notice
    from causelab.app.results.report import report
    from causelab.app.results.text import as_text
    from causelab.app.runs import select
    from causelab.app.store.database import Database

    database = Database.open()
    selection = select(database, study, slug, source)
    catch_up_on(database, selection.run)
    warn(unscored_notice(database, selection.run))
    made = report(database, selection)
    text = as_text(made)
    if figures:
        save({f"{made.run}-{made.source}-{n}": s for n, s in figures_of(made).items()}, figures)
        text += f"\n\nThe figures are in {figures}."
    show(as_json, made.as_json(), text)

"""`causelab run`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

from causelab.app.cli._output import json_option, show, table

if TYPE_CHECKING:
    from causelab.app.store.runs import Run
    from causelab.app.studies.format import Presentation


@click.group("run")
def command() -> None:
    """List, create, open, pause and close runs."""


@command.command("list")
@json_option
def list_runs(as_json: bool) -> None:
    """List the runs, with their usable live people."""
    from causelab.app.store import overview, runs
    from causelab.app.store.database import Database

    with Database.open().single() as connection:
        places = overview.places(connection)
        listed = [
            _facts(run) | {"usable": sum(held.usable for held in places[run.id]["live"].values())}
            for run in runs.listed(connection)
            if not run.demo
        ]
    columns = ["run", "study", "state", "usable", "name"]
    text = table([c.capitalize() for c in columns], [[row[c] for c in columns] for row in listed])
    show(as_json, listed, text if listed else "No runs yet: causelab run create STUDY")


@command.command()
@click.argument("study")
@click.option("--name", help="Its name for researchers; by default the study's title.")
@click.option("--slug", help="The end of its link, /s/SLUG.")
@click.option("--target", type=int, help="Usable people wanted in each condition.")
@click.option(
    "--consent",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A UTF-8 file with the consent text, in Markdown.",
)
@click.option("--contact", help="How participants reach you.")
@click.option("--presentation", type=click.Choice(["animated", "text", "crossed"]))
@json_option
def create(
    study: str,
    slug: str | None,
    consent: Path | None,
    presentation: "Presentation | None",
    as_json: bool,
    **given: Any,
) -> None:
    """Make a draft run with a plain link. Add recruiters in the dashboard."""
    from causelab.app.errors import Refusal
    from causelab.app.runs import RunOptions, create_run, text_of
    from causelab.app.store.database import Database
    from causelab.app.studies.load import parse_study
    from causelab.app.studies.mistakes import validated

    try:
        given["consent"] = consent.read_text("utf-8-sig") if consent else None
    except UnicodeDecodeError:
        raise Refusal(f"{consent} is not UTF-8 text. Save it as UTF-8.") from None
    database = Database.open()
    text = text_of(database, study)
    chosen = {name: value for name, value in given.items() if value is not None}
    options = validated(RunOptions, {"name": parse_study(text).title} | chosen)
    run = create_run(database, text, options, slug=slug, presentation=presentation)
    show(as_json, _facts(run), f"Made the draft {run.slug}. Open it: causelab run open {run.slug}")


def _state_command(name: str, state: Literal["open", "paused", "closed"], summary: str) -> None:
    @command.command(name, help=summary)
    @click.argument("slug", metavar="RUN")
    @json_option
    def change(slug: str, as_json: bool) -> None:
        from causelab.app.runs import run_typed, set_state
        from causelab.app.store.audit import COMMAND_LINE
        from causelab.app.store.database import Database

        database = Database.open()
        set_state(database, run_typed(database, slug), state, COMMAND_LINE)
        facts = _facts(run_typed(database, slug))
        show(as_json, facts, f"The run at {facts['link']} is {facts['state']}.")


_state_command("open", "open", "Let participants start a run.")
_state_command("pause", "paused", "Take nobody new for now. Those who have started can finish.")
_state_command("close", "closed", "End recruitment. Those who have started can finish.")


def _facts(run: "Run") -> dict[str, Any]:
    from causelab.app.settings import Settings

    return {
        "run": run.slug,
        "name": run.name,
        "study": run.study_id,
        "version": run.version,
        "state": run.state,
        "target": run.target,
        "link": f"{Settings.from_environment().public_url}/s/{run.slug}",
    }

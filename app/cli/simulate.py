"""`causelab simulate`."""

import click

from causelab.app.cli._output import json_option, show
from causelab.app.cli._progress import progress


@click.command("simulate")
@click.argument("study")
@click.option("-n", "people", type=int, default=100, show_default=True, help="How many to add.")
@click.option("--seed", type=int, default=0, show_default=True)
@click.option(
    "--from",
    "origin",
    metavar="MODEL",
    help="A model, or `published`. By default, published counts if any, else the study's model.",
)
@click.option("--sd", type=float, help="Ratings' SD, in % of their scale.")
@click.option("--lapse", type=float, help="The % of choices made at random.")
@click.option("--run", "slug", help="The run's link name; by default the newest of this version.")
@json_option
def command(
    study: str,
    people: int,
    seed: int,
    origin: str | None,
    slug: str | None,
    as_json: bool,
    **noises: float | None,
) -> None:
    """Add simulated participants to a study."""
    from dataclasses import asdict

    from causelab.app.runs import run_to_fill, text_of
    from causelab.app.simulate import simulate
    from causelab.app.store.database import Database
    from causelab.app.studies.simulated import Noise

    noise = Noise(**{name: value for name, value in noises.items() if value is not None})
    database = Database.open()
    run = run_to_fill(database, text_of(database, study), slug)
    with progress("Simulating", people) as advance:
        followed = simulate(database, run, people, seed, origin, noise, advance)
    facts = {"study": run.study_id, "run": run.slug, "source": "simulated", "added": people}
    show(
        as_json,
        facts | {"from": followed, "noise": asdict(noise)},
        f"Added {people:,} simulated people to the run {run.slug}, from: {followed or 'chance'}.",
    )

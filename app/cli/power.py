"""`causelab power`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from causelab.app.cli._output import json_option, show, table
from causelab.app.cli._progress import progress

if TYPE_CHECKING:
    from causelab.app.results.power import Power

STEPS = 1000


@click.command()
@click.argument("study")
@click.option(
    "--from",
    "origin",
    help="A model's id, 'published' or 'no-effect'. By default the published answers, "
    "or else the study's own model.",
)
@click.option(
    "-n",
    "sizes",
    type=int,
    multiple=True,
    help="People in each between-person condition; repeatable. Model recovery uses the last.",
)
@click.option("--sd", default=20.0, show_default=True, help="A rating's SD, in % of its scale.")
@click.option(
    "--lapse", default=30.0, show_default=True, help="The % of categorical answers that are random."
)
@click.option(
    "--studies", type=int, help="Simulated studies at each size; 200 to 1,000 by default."
)
@click.option(
    "--seed", type=click.IntRange(min=0), default=0, help="The same seed repeats a result."
)
@click.option(
    "--figures",
    type=click.Path(file_okay=False, path_type=Path),
    help="Also write the figures to this folder, as SVG and PDF.",
)
@json_option
def command(
    study: str,
    origin: str | None,
    sizes: tuple[int, ...],
    sd: float,
    lapse: float,
    studies: int | None,
    seed: int,
    figures: Path | None,
    as_json: bool,
) -> None:
    """Find how many people STUDY needs, by simulation."""
    from dataclasses import replace

    from causelab.app.charts.power import figures_of
    from causelab.app.charts.render import save
    from causelab.app.check import check_study_file
    from causelab.app.results.power import Assumptions, power
    from causelab.app.studies.load import study_text
    from causelab.app.studies.simulated import Noise

    assumed = Assumptions(origin, Noise(sd, lapse), studies=studies, seed=seed)
    if sizes:
        assumed = replace(assumed, sizes=sizes, recovery_size=sizes[-1])
    with progress("Simulating", STEPS) as advance:
        design = check_study_file(study_text(study))
        made = power(design, assumed, lambda share: advance(round(share * STEPS)))
    text = "\n".join(_lines(made))
    if figures:
        save({f"{made.study}-{name}": spec for name, spec in figures_of(made).items()}, figures)
        text += f"\n\nThe figures are in {figures}."
    show(as_json, made.as_json(), text)


def _lines(power: "Power") -> Iterator[str]:
    yield f"{power.title}\n{power.population}"
    if sizes := sorted({n for curve in power.tests for n in curve.power}):
        yield (
            f"\nChance of 'replicated' by people in each of {power.groups} conditions "
            f"({power.studies:,} simulated studies a size):"
        )
        rows = [
            [
                curve.name,
                *(f"{curve.power[n]:.2f}" if curve.power else "-" for n in sizes),
                curve.claim,
            ]
            for curve in power.tests
        ]
        yield table(["test", *map(str, sizes), "claim"], rows)
    for curve in power.tests:
        if not curve.power:
            yield f"'{power.origin}' says nothing about the measure of the claim '{curve.name}'."
    if len(power.recovery) > 1:
        yield f"\nHow often each model ranks first, with {power.recovery_size:,} in each condition:"
        models = [row.model for row in power.recovery]
        rows = [[r.model, *(f"{r.ranked_first[m]:.2f}" for m in models)] for r in power.recovery]
        yield table(["people follow", *models], rows)

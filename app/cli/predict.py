"""`causelab predict`."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from causelab.app.cli._output import json_option, show, table
from causelab.app.errors import Refusal

if TYPE_CHECKING:
    from causelab.app.charts.render import Format, Spec
    from causelab.app.event_logs.predictions import LogPrediction

# Written out so that `--help` need not load the models. A test keeps them in step.
MODELS = (
    "chain",
    "rate",
    "fixed-delay",
    "scalar-expectancy",
    "contingency",
    "rate-estimation",
    "delta-p",
    "causal-power",
    "chi-square",
    "causal-support",
)
FAMILIES = ("gamma", "exponential", "normal", "uniform", "fixed")
FORMATS: dict[str, "Format"] = {".svg": "svg", ".pdf": "pdf", ".png": "png"}


def _check_figure(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() not in FORMATS:
        raise click.BadParameter("end the file's name in .svg, .pdf or .png.")
    return path


plot_option = click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_check_figure,
    help="Also draw the predictions in this SVG, PDF or PNG file.",
)


def range_option(name: str, text: str) -> Callable[[Any], Any]:
    """An option that takes a lower and an upper bound."""
    return click.option(name, type=float, nargs=2, metavar="LO HI", help=text)


@click.group("predict")
def command() -> None:
    """Print what the models predict for event logs or for a study."""


@command.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=Path)
@click.option("--model", type=click.Choice(MODELS), default="chain", show_default=True)
@range_option("--mean", "The mean delay, in seconds.  [default: 0.1 10]")
@range_option("--shape", "The delay's shape; higher is more regular.  [default: 1 21]")
@range_option("--strength", "The chance that a cause sets off an effect.  [default: 0.1 0.9]")
@range_option("--background", "Uncaused effects a second.  [default: 0.05 0.2]")
@click.option(
    "--mean-prior",
    type=click.Choice(["uniform", "log-uniform"]),
    help="The prior over the mean delay's range.  [default: uniform]",
)
@click.option(
    "--family",
    type=click.Choice(FAMILIES),
    multiple=True,
    help="The chain model's delay family. Repeat it for an even mixture.  [default: gamma]",
)
@click.option(
    "--demonstrated",
    type=float,
    multiple=True,
    metavar="D",
    help="A delay, in seconds, that the learner was shown as caused. Repeatable.",
)
@click.option("--floor", type=float, help="A shorter delay counts as this.  [default: 1/60 s]")
@click.option(
    "--window",
    type=float,
    help="The slice that the models of a 2x2 table count as a trial.  [default: 5 s]",
)
@plot_option
@json_option
def events(
    files: tuple[Path, ...],
    model: str,
    family: tuple[str, ...],
    demonstrated: tuple[float, ...],
    window: float | None,
    plot: Path | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Say which objects in each FILE are causes, and what set off each effect.

    A FILE is a CSV or Excel table with the columns time (seconds), event (an object's name, effect
    or end) and, optionally, episode. Equal bounds fix a parameter.
    """
    from causelab.app.charts.predictions import MAX_LOGS, logs_figure
    from causelab.app.event_logs.predictions import predict_log
    from causelab.app.event_logs.reading import read_log
    from causelab.models.events import Priors, RivalSettings

    if plot and len(files) > MAX_LOGS:
        raise Refusal(f"One figure holds at most {MAX_LOGS} logs. Plot fewer at a time.")
    given["family"] = dict.fromkeys(family, 1.0) or None
    try:
        priors = Priors(**{name: value for name, value in given.items() if value is not None})
        settings = RivalSettings() if window is None else RivalSettings(window=window)
    except ValueError as error:
        raise Refusal(str(error)) from None
    logs = [(path, read_log(path)) for path in files]
    drawn = []
    for number, (path, episodes) in enumerate(logs):
        made = predict_log(path.name, episodes, model, priors, demonstrated, settings)
        text = "\n".join([""] * (number > 0) + list(_log_lines(made)))
        show(as_json, made.as_json(), text)
        if plot:
            drawn.append(made)
    if plot:
        _draw(logs_figure(drawn), plot)


def _log_lines(made: "LogPrediction") -> Iterator[str]:
    yield f"{made.name}: {made.model} model\n"
    yield table(
        ["object", made.unit],
        [(name, "undefined" if math.isnan(s) else f"{s:.3f}") for name, s in made.support.items()],
    )
    yield from (f"\nNote: {doubt}" for doubt in made.doubts())
    if made.posterior is None:
        yield "\nThis model judges each object alone, and makes no attribution."
        return
    yield "\n" + table(
        ["parameter", "posterior mean", "prior range"],
        [
            (name, f"{mean:.3g}", f"{low:g} to {high:g}")
            for name, mean, (low, high) in made.parameters()
        ],
    )
    if len(families := made.posterior.families) > 1:
        rows = [(name, f"{probability:.3f}") for name, probability in families.items()]
        yield "\n" + table(["delay family", "probability"], rows)
    if made.effects:
        yield "\nThe probability that each source set off each effect:"
        yield table(
            ["episode", "time", *made.effects[0].sources],
            [
                (episode or 1, f"{time:.10g}", *(f"{share:.3f}" for share in sources.values()))
                for episode, time, sources in made.effects
            ],
        )


@command.command()
@click.argument("study")
@plot_option
@json_option
def study(study: str, plot: Path | None, as_json: bool) -> None:
    """Print each model's prediction for each trial of STUDY, a built-in id or a study file."""
    from causelab.app.authoring.appraisal import prediction_rows
    from causelab.app.charts.predictions import study_figure
    from causelab.app.check import check_study_file
    from causelab.app.studies.load import study_text

    design = check_study_file(study_text(study))
    rows = prediction_rows(design)
    if plot and not rows:
        raise Refusal(f"No model predicts a question of {study}, so there is nothing to draw.")
    show(as_json, rows, _study_table(rows) if rows else f"No model predicts a question of {study}.")
    if plot:
        _draw(study_figure(design, rows), plot)


def _study_table(rows: list[dict[str, Any]]) -> str:
    """A line for each question and a column for each model, with a dash for no prediction."""
    keys = ["condition", "trial", "question"]
    models = list(dict.fromkeys(row["model"] for row in rows))
    lines: dict[tuple[str, ...], dict[str, str]] = {}
    for row in rows:
        line = lines.setdefault(tuple(row[key] for key in keys), dict.fromkeys(models, "-"))
        line[row["model"]] = f"{row['prediction']:.3f}"
    return table([*keys, *models], [(*key, *line.values()) for key, line in lines.items()])


def _draw(spec: "Spec", path: Path) -> None:
    from causelab.app.charts.render import render

    try:
        path.write_bytes(render(spec, FORMATS[path.suffix.lower()]))
    except OSError as error:
        raise Refusal(f"Cannot write {path} ({error.strerror}). Choose another path.") from None

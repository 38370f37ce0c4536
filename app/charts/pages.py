"""The heavy halves of the results and power pages. They run in a helper process."""

import importlib
import json
from dataclasses import dataclass
from functools import cache, lru_cache

from causelab.app.charts import power as power_charts
from causelab.app.charts.render import Format, render
from causelab.app.charts.results import figures_of, figures_of_measure
from causelab.app.errors import NotFound
from causelab.app.results.power import Assumptions, Power, power
from causelab.app.results.reading import Reader
from causelab.app.results.report import Measured, Report, report_on
from causelab.app.store.database import Database
from causelab.app.store.tables import Source
from causelab.app.studies.design import Design
from causelab.app.studies.format import Presentation
from causelab.app.studies.load import parse_study
from causelab.app.studies.mistakes import unknown


@dataclass(frozen=True)
class Subject:
    """Whose results are wanted."""

    database_url: str
    run_id: int
    source: Source


@dataclass(frozen=True)
class ResultsView:
    """A report, with one measure's figures drawn."""

    report: Report
    measure: Measured | None
    kinds: list[str]
    """The kinds of figure that the measure has."""
    drawn: dict[str, bytes]


def results_view(
    subject: Subject, revision: int, measure: str | None, every_model: bool
) -> ResultsView:
    """The report, with the figures of the measure named, or else the first."""
    report = report_at(subject, revision)
    by_name = {each.name: each for each in report.measures}
    if measure and measure not in by_name:
        raise NotFound(unknown("measure", measure, by_name))
    chosen = by_name.get(measure or next(iter(by_name), ""))
    specs = figures_of_measure(report, chosen) if chosen else {}
    warm_up()
    main = "models" if every_model and "models" in specs else "conditions"
    drawn = {k: _rendered(json.dumps(specs[k]), "svg") for k in (main, "scatter") if k in specs}
    return ResultsView(report, chosen, list(specs), drawn)


def figure_file(subject: Subject, revision: int, name: str, format: Format) -> bytes:
    """One of the report's figures."""
    specs = figures_of(report_at(subject, revision))
    if name not in specs:
        raise NotFound("There is no such figure, or it has no data yet.")
    return _rendered(json.dumps(specs[name]), format)


def power_view(
    study_text: str, presentation: Presentation, assumed: Assumptions
) -> tuple[Power, dict[str, dict[Format, bytes]]]:
    """A power analysis, with each of its figures as SVG and PDF."""
    made = power(Design(parse_study(study_text), presentation), assumed)
    formats: tuple[Format, ...] = ("svg", "pdf")
    specs = power_charts.figures_of(made)
    return made, {name: {f: render(spec, f) for f in formats} for name, spec in specs.items()}


@lru_cache(maxsize=16)
def report_at(subject: Subject, revision: int) -> Report:
    """The report, made again only when the run's revision has moved."""
    return report_on(_reader(subject).read())


@lru_cache(maxsize=16)
def _reader(subject: Subject) -> Reader:
    return Reader(_database(subject.database_url), subject.run_id, subject.source)


_database = lru_cache(maxsize=1)(Database)


@cache
def warm_up() -> None:
    """Load what is slow to load, even with no data yet, so that the first answer need not wait."""
    importlib.import_module("scipy.optimize")
    render({"mark": "point", "title": "Loads the fonts"}, "svg")


@lru_cache(maxsize=64)
def _rendered(spec: str, format: Format) -> bytes:
    return render(json.loads(spec), format)

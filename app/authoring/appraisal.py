"""What can be said of a study file before anyone takes part. The dashboard runs it in a helper."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from causelab.app.analysis.scoring import planned_predictions
from causelab.app.charts.predictions import study_figure
from causelab.app.charts.render import Format, render
from causelab.app.check import check_study_file
from causelab.app.errors import NotFound
from causelab.app.export.variables import factor_columns
from causelab.app.studies.design import Design
from causelab.app.studies.load import built_in_ids, study_text
from causelab.app.studies.mistakes import Mistake, StudyError

MOST_DRAWN = 2000


@dataclass(frozen=True)
class Verdict:
    """A file's mistakes or, if it has none, what it holds and what may surprise its author."""

    mistakes: Sequence[Mistake] = ()
    summary: str = ""
    notes: Sequence[str] = ()

    def as_json(self) -> dict[str, Any]:
        """What `causelab check --json` prints."""
        mistakes = [{"line": m.line, "place": m.path, "message": m.message} for m in self.mistakes]
        return {
            "ok": not mistakes,
            "summary": self.summary,
            "mistakes": mistakes,
            "notes": self.notes,
        }


def verdict_on(text: str) -> Verdict:
    """Check a study file."""
    try:
        design = check_study_file(text)
    except StudyError as error:
        return Verdict(error.mistakes)
    study = design.study
    counts = {
        "condition": len(design.conditions),
        "model": len(study.models),
        "planned test": len(study.tests),
    }
    summary = ", ".join(f"{count:,} {noun}{'s' * (count != 1)}" for noun, count in counts.items())
    return Verdict((), summary, list(_notes(design, text)))


def _notes(design: Design, text: str) -> Iterator[str]:
    study = design.study
    if study.id in built_in_ids() and text != study_text(study.id):
        yield f"'{study.id}' is a built-in study's id. Change it, to keep their data apart."
    for column, factor in factor_columns(design).items():
        if column != factor.name:
            yield f"Exports have a column '{factor.name}' already, so your factor's is '{column}'."
    if not study.models:
        yield "It lists no `models`, so no answer will be scored."
    if not study.measures:
        yield "It has no `measures`, so the report will have no results. Exports have every answer."


def prediction_rows(design: Design) -> list[dict[str, Any]]:
    """Each model's prediction for each question, as `causelab predict study` prints them."""
    return [
        {
            "condition": planned.condition,
            "trial": planned.trial,
            "question": planned.predicted.question,
            "model": planned.predicted.model,
            "prediction": planned.predicted.prediction,
            "unit": planned.predicted.unit,
        }
        for planned in planned_predictions(design)
    ]


@dataclass(frozen=True)
class Forecast:
    """The predictions of each model, by condition, trial and question."""

    table: dict[tuple[str, str, str], dict[str, dict[str, Any]]]
    figure: bytes | None


def forecast(text: str) -> Forecast:
    """A study's predictions, with their figure as SVG unless they are too many to draw."""
    rows = _rows(text)
    table: dict[tuple[str, str, str], dict[str, dict[str, Any]]] = {}
    for row in rows:
        table.setdefault((row["condition"], row["trial"], row["question"]), {})[row["model"]] = row
    return Forecast(table, forecast_figure(text, "svg") if 0 < len(rows) <= MOST_DRAWN else None)


@lru_cache(maxsize=32)
def forecast_figure(text: str, format: Format) -> bytes:
    """The figure of a study's predictions."""
    if not 0 < len(rows := _rows(text)) <= MOST_DRAWN:
        raise NotFound(f"A figure needs 1 to {MOST_DRAWN:,} predictions, not {len(rows):,}.")
    return render(study_figure(check_study_file(text), rows), format)


@lru_cache(maxsize=32)
def _rows(text: str) -> list[dict[str, Any]]:
    return prediction_rows(check_study_file(text))

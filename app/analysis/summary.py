"""What people answered in each of a measure's cells, beside what the models predicted."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import special

from causelab.app.analysis.stats.contrast import person_means
from causelab.app.analysis.stats.result import Floats
from causelab.app.analysis.variables import NONE, Answers, Predictions, Variable, shares
from causelab.app.studies.analysis_plan import PublishedCell
from causelab.app.studies.design import Levels
from causelab.app.studies.questions import OTHER, Choice, Percent, Question, Text


@dataclass(frozen=True)
class Point:
    """A cell's mean or share; for categories, one category's share of a cell."""

    levels: Levels
    words: dict[str, str]
    category: str | None
    category_label: str | None
    n: int
    mean: float | None
    interval: tuple[float, float] | None
    published: float | None
    predictions: dict[str, float]
    """What each model says of `mean`, in the model's own unit."""


class Summary:
    """A measure's answers as a table of people by points."""

    def __init__(self, answers: Answers) -> None:
        self.answers, self.variable = answers, answers.variable
        self.cell, self.cells = self.variable.by
        self._person = np.unique(answers.person, return_inverse=True)[1]
        self.layout = self._layout()
        self.people = self._table({c: answers.values(c) for _, c in self.layout})
        self.n = np.sum(~np.isnan(self.people), axis=0)
        self.compared = (self.n > 0) & [
            is_compared(self.variable.measure.kind, c) for _, c in self.layout
        ]
        self.means = column_means(self.people)
        self.predicted = {model: self.of_model(made) for model, made in answers.predictions.items()}

    def of_model(self, made: Predictions) -> Floats:
        """A model's mean prediction at each point, or its share if it predicts categories."""
        means = {
            category: self.by_cell(
                shares(made.category, self.variable.category(category))
                if category and self.compares_categories(made)
                else made.value
            )
            for category in {category for _, category in self.layout}
        }
        return np.array([means[category][cell] for cell, category in self.layout])

    def compares_categories(self, made: Predictions) -> bool:
        """Whether a model is judged by the categories that it predicts, and not by its numbers."""
        kind = self.variable.measure.kind
        return kind == "categories" or (kind == "share" and bool((made.category != NONE).any()))

    def by_cell(self, values: Floats) -> Floats:
        """Each cell's mean of the known values, given one for each answer."""
        cell = self.cell[self.answers.asking]
        means = person_means(values, np.zeros_like(cell), cell, len(self.cells))
        return column_means(means)

    def points(self, predicted: Mapping[str, Floats]) -> list[Point]:
        """Each point with its 95% interval: Wilson's for a share, and else Student's."""
        low, high = _t_interval(self) if self.variable.measure.kind == "mean" else _wilson(self)
        published = {
            int(cells[0]): reported
            for reported in self.variable.measure.published
            if len(cells := np.unique(self.cell[self.variable.where(reported.where)])) == 1
        }
        return [
            Point(
                self.cells[cell],
                self.variable.words(self.cells[cell]),
                category,
                self._label(cell, category) if category else None,
                int(self.n[i]),
                float(self.means[i]) if self.n[i] else None,
                (float(low[i]), float(high[i])) if self.n[i] > 1 else None,
                _published(self.variable, published.get(cell), category),
                {m: float(at[i]) for m, at in predicted.items() if np.isfinite(at[i])},
            )
            for i, (cell, category) in enumerate(self.layout)
        ]

    def _label(self, cell: int, category: str) -> str:
        """A category's wording, or its id in words where the cell's questions word it variously."""
        questions = (self.variable.askings[i].question for i in np.flatnonzero(self.cell == cell))
        wordings = {_wording(q, category) for q in questions if category in q.categories}
        return wordings.pop() if len(wordings) == 1 else _in_words(category)

    def _layout(self) -> list[tuple[int, str | None]]:
        measure = self.variable.measure
        if measure.kind != "categories":
            category = measure.category if measure.kind == "share" else None
            return [(cell, category) for cell in range(len(self.cells))]
        offered = {
            (cell, category)
            for cell, asking in zip(self.cell.tolist(), self.variable.askings, strict=True)
            for category in asking.question.categories
        }
        every = ((cell, c) for cell in range(len(self.cells)) for c in self.variable.categories)
        return [point for point in every if point in offered]

    def _table(self, values: Mapping[str | None, Floats]) -> Floats:
        cell = self.cell[self.answers.asking]
        means = {
            category: person_means(of_category, self._person, cell, len(self.cells))
            for category, of_category in values.items()
        }
        return np.column_stack([means[category][:, cell] for cell, category in self.layout])


def is_compared(kind: str, category: str | None) -> bool:
    """Whether fits use a point. `other` is only what is left over, which no model predicts."""
    return (kind, category) != ("categories", OTHER)


def column_means(table: Floats) -> Floats:
    """Each column's mean of its known values, or NaN."""
    n = np.sum(~np.isnan(table), axis=0)
    return np.asarray(np.nansum(table, axis=0) / np.where(n, n, np.nan))


def published_counts(variable: Variable, reported: PublishedCell) -> Floats:
    """The published count of each category. People that the counts leave over gave `other`."""
    counts = np.zeros(len(variable.categories))
    for category, count in reported.counts.items():
        counts[variable.category(category)] = count
    if reported.counts and reported.n and reported.n > counts.sum():
        unlisted = [name for name in variable.categories if name not in reported.counts]
        counts[variable.category(unlisted[-1] if unlisted else OTHER)] += reported.n - counts.sum()
    return counts


def _published(
    variable: Variable, reported: PublishedCell | None, category: str | None
) -> float | None:
    if reported and category and category in reported.counts:
        # Where the paper leaves some categories pooled, its `other` is not the figure's.
        pooled = category == OTHER and len(reported.counts) < len(variable.categories)
        total = reported.n or sum(reported.counts.values())
        return None if pooled or not total else 100 * reported.counts[category] / total
    return reported.mean if reported and variable.measure.kind != "categories" else None


def _t_interval(summary: Summary) -> tuple[Floats, Floats]:
    df = np.maximum(summary.n - 1, 1)
    error = np.sqrt(column_means((summary.people - summary.means) ** 2) / df)
    half = special.stdtrit(df, 0.975) * error
    return summary.means - half, summary.means + half


def _wilson(summary: Summary) -> tuple[Floats, Floats]:
    n, share, z = np.maximum(summary.n, 1), summary.means / 100, special.ndtri(0.975)
    centre = share + z**2 / (2 * n)
    half = z * np.sqrt(share * (1 - share) / n + z**2 / (4 * n**2))
    scale = 100 / (1 + z**2 / n)
    return (centre - half) * scale, (centre + half) * scale


def _wording(question: Question, name: str) -> str:
    if isinstance(question, Choice | Text):
        options = question.options if isinstance(question, Choice) else question.codes
        return next(option.label for option in options if option.id == name)
    bands = question.bands if isinstance(question, Percent) else []
    ranges = (
        f"{band.min:.3g}%" if band.min == band.max else f"{band.min:.3g}–{band.max:.3g}%"
        for band in bands
        if band.id == name
    )
    return f"{_in_words(name)} ({', '.join(ranges)})".removesuffix(" ()")


def _in_words(name: str) -> str:
    return name.replace("-", " ").replace("_", " ").capitalize()

"""A study's measures as its design lays them out, and their answers as arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Self

import numpy as np

from causelab.app.analysis.stats.result import Floats, Ints, Mask
from causelab.app.errors import Refusal
from causelab.app.studies.analysis_plan import Measure
from causelab.app.studies.declared import Where, as_text
from causelab.app.studies.design import Design, Levels
from causelab.app.studies.mistakes import at, unknown
from causelab.app.studies.outline import models_of
from causelab.app.studies.questions import Question, Text
from causelab.app.studies.script import Scripted, steps_of
from causelab.app.studies.steps import Trial

NONE = -1
TrialKey = tuple[str, int, str]
"""A group, a variant and a step's id."""


@dataclass(frozen=True)
class Asking:
    """One place in the design where a measure's question is put."""

    key: TrialKey
    levels: Levels
    question: Question
    paradigm: str | None


class Variable:
    """A measure, with every place that asks it. Answers refer to those by position."""

    def __init__(self, design: Design, measure: Measure, steps: Mapping[TrialKey, Scripted]):
        self.design, self.measure = design, measure
        self.factors = {factor.name: factor for factor in design.factors}
        self.askings = _askings(measure, steps)
        self._levels = {
            name: np.array([_position(factor.levels, a.levels.get(name)) for a in self.askings])
            for name, factor in self.factors.items()
        }
        with at("by"):
            wanted = self.where(measure.where) & (self.cells(measure.by)[0] != NONE)
        if not wanted.any():
            raise Refusal("no step asks its question with a level of each factor in `by`, `where`")
        self.askings = [self.askings[i] for i in np.flatnonzero(wanted)]
        self._levels = {name: levels[wanted] for name, levels in self._levels.items()}
        self.position = {asking.key: i for i, asking in enumerate(self.askings)}
        self.categories = list(
            dict.fromkeys(c for a in self.askings for c in a.question.categories)
        )
        self._codes: dict[str | None, int] = {name: i for i, name in enumerate(self.categories)}
        modelled = {a.paradigm for a in self.askings if a.paradigm and a.question.about is not None}
        self.models = {model.id: model for model in models_of(design, modelled)}
        self.by = self.cells(measure.by)
        self._check()

    @property
    def span(self) -> tuple[float, float]:
        """The lowest and highest value of the measure."""
        if self.measure.kind != "mean":
            return 0, 100
        low, high = self.askings[0].question.span
        return (low - high, high - low) if self.measure.minus else (low, high)

    @property
    def is_coded(self) -> bool:
        """Whether raters give its answers their categories."""
        return isinstance(self.askings[0].question, Text)

    def category(self, name: str | None) -> int:
        """The position of a category that the study file names."""
        if name not in self._codes:
            raise Refusal(unknown("category", name, self.categories))
        return self._codes[name]

    def code(self, name: str | None) -> int:
        """The position of an answer's category, or `NONE`."""
        return self._codes.get(name, NONE)

    def levels(self, factor: str) -> Ints:
        """For each asking, the position of its level of a factor."""
        if factor not in self._levels:
            raise Refusal(unknown("factor", factor, self._levels))
        return self._levels[factor]

    def where(self, where: Where) -> Mask:
        """Which askings have these levels."""
        chosen = np.ones(len(self.askings), bool)
        for name, wanted in where.items():
            levels, known = self.levels(name), self.factors[name].levels
            wanted = wanted if isinstance(wanted, list) else [wanted]
            for stray in (level for level in wanted if level not in known):
                raise Refusal(unknown(f"level of {name}", stray, known))
            chosen &= np.isin(levels, [known.index(level) for level in wanted])
        return chosen

    def cells(self, factors: Sequence[str], among: Mask | None = None) -> tuple[Ints, list[Levels]]:
        """Each asking's cell in the crossing of these factors, and each cell's levels."""
        table = np.array([np.zeros(len(self.askings), int), *map(self.levels, factors)]).T
        placed = (table != NONE).all(axis=1) & (True if among is None else among)
        cell = np.full(len(table), NONE)
        distinct, cell[placed] = np.unique(table[placed], axis=0, return_inverse=True)
        levels = [
            {name: self.factors[name].levels[i] for name, i in zip(factors, row[1:], strict=True)}
            for row in distinct.tolist()
        ]
        return cell, levels

    def words(self, levels: Levels) -> dict[str, str]:
        """Plain words for levels."""
        factors = ((self.factors[name], level) for name, level in levels.items())
        return {
            f.name: f.level_labels[f.levels.index(level)] if f.level_labels else as_text(level)
            for f, level in factors
        }

    def _check(self) -> None:
        if self.measure.kind != "mean" and not self.categories:
            raise Refusal("its question has no categories; give it bands, options or codes")
        if self.measure.kind == "share":
            self.category(self.measure.category)
        with at("published"):
            for reported in self.measure.published:
                self.where(reported.where)
                for name in reported.counts:
                    self.category(name)


@dataclass(frozen=True)
class Predictions:
    """One model's prediction for each answer: NaN and `NONE` where it has none."""

    value: Floats
    category: Ints
    belief: Floats
    """Where on the question's scale someone who followed the model would answer."""
    unit: str


@dataclass(frozen=True)
class Answers:
    """One row for each answer to a variable. A missing number is NaN, a category `NONE`."""

    variable: Variable
    person: Ints
    asking: Ints
    number: Floats
    category: Ints
    predictions: Mapping[str, Predictions] = field(default_factory=dict)

    def take(self, rows: Mask | Ints) -> Self:
        """Only these rows."""
        return replace(
            self,
            person=self.person[rows],
            asking=self.asking[rows],
            number=self.number[rows],
            category=self.category[rows],
            predictions={
                model: Predictions(
                    made.value[rows], made.category[rows], made.belief[rows], made.unit
                )
                for model, made in self.predictions.items()
            },
        )

    def values(self, category: str | None) -> Floats:
        """The numbers, or else 100 for an answer in the category and 0 for one in another."""
        if category is None:
            return self.number
        return shares(self.category, self.variable.category(category))


def shares(category: Ints, counted: int) -> Floats:
    """100 for the counted category, 0 for another, and NaN for none."""
    return np.where(category == NONE, np.nan, 100.0 * (category == counted))


@lru_cache(maxsize=32)
def variables_of(design: Design) -> dict[str, Variable]:
    """A study's measures, by name."""
    steps = {
        (group, variant, scripted.step.id): scripted
        for group, variant in design.cells
        for scripted in steps_of(design, group, variant)
    }
    variables = {}
    for index, measure in enumerate(design.study.measures):
        with at("measures", index):
            variables[measure.name] = Variable(design, measure, steps)
    return variables


def _askings(measure: Measure, steps: Mapping[TrialKey, Scripted]) -> list[Asking]:
    askings = []
    known: set[str] = set()
    for key, scripted in steps.items():
        step = scripted.step
        asked = {question.id: question for question in step.questions}
        known |= asked.keys()
        if measure.question in asked and measure.minus in (None, *asked):
            paradigm = step.paradigm if isinstance(step, Trial) else None
            askings.append(Asking(key, scripted.levels, asked[measure.question], paradigm))
    for name in (measure.question, measure.minus):
        if name and name not in known:
            raise Refusal(unknown("question", name, sorted(known)))
    return askings


def _position(levels: Sequence[object], level: object) -> int:
    return levels.index(level) if level in levels else NONE

"""Imagined populations, from which a power analysis draws people. No database is involved."""

from dataclasses import dataclass, replace
from functools import lru_cache
from math import ceil

import numpy as np

from causelab.app.analysis.planned import of_measure, planned
from causelab.app.analysis.stats.result import Floats, Ints
from causelab.app.analysis.summary import published_counts
from causelab.app.analysis.variables import NONE, Answers, Predictions, Variable
from causelab.app.studies.design import Design
from causelab.app.studies.outline import models_of
from causelab.app.studies.paradigms.base import ANSWER
from causelab.app.studies.questions import Choice, Text
from causelab.app.studies.simulated import Noise

PUBLISHED = "published"
NO_EFFECT = "no-effect"
PLANS_PER_GROUP = 6


@dataclass(frozen=True)
class Cast:
    """A few plans of each group, with their predictions, which drawn people take in turn."""

    answers: Answers
    rows: list[list[Ints]]
    """For each group and plan, its rows of `answers`."""

    def seats(self, n: int) -> tuple[Ints, Answers]:
        """The rows that `n` people in each group would answer, and those answers left blank."""
        people = [plans[i % len(plans)] for plans in self.rows for i in range(n)]
        rows = np.concatenate(people)
        person = np.repeat(np.arange(len(people)), [len(own) for own in people])
        return rows, replace(self.answers.take(rows), person=person)


@dataclass(frozen=True)
class Population:
    """For each row of a cast, the expected number or the chance of each category."""

    cast: Cast
    noise: Noise
    means: Floats
    chances: Floats | None

    def draw(self, rows: Ints, blank: Answers, random: np.random.Generator) -> Answers:
        """Fill in the answers of `Cast.seats`."""
        variable = blank.variable
        if self.chances is not None:
            passed = random.random((len(rows), 1)) >= self.chances[rows].cumsum(axis=1)[:, :-1]
            category = passed.sum(axis=1)
            return replace(blank, category=category, number=_worth(variable)[category])
        low, high = variable.askings[0].question.span
        own = random.normal(size=blank.person[-1] + 1)[blank.person]
        stray = (own + random.normal(size=len(rows))) * self.noise.each_part * (high - low)
        return replace(blank, number=np.clip(self.means[rows] + stray, *variable.span))


def origins(design: Design) -> dict[str, str]:
    """What simulated people may follow, in words: any published counts, by default, or a model."""
    counted = any(cell.counts for measure in design.study.measures for cell in measure.published)
    labels = {model.id: model.label for model in models_of(design)}
    models = {name: labels.get(name, name) for name in design.study.models}
    return ({PUBLISHED: "The published answers"} if counted else {}) | models


def has_published_answers(variable: Variable) -> bool:
    """Whether the paper's means or counts cover everywhere that the measure is asked."""
    counted = is_categorical(variable)
    covered = [
        variable.where(cell.where)
        for cell in variable.measure.published
        if (cell.counts if counted else cell.mean is not None)
    ]
    return bool(np.any(covered, axis=0).all())


def is_contested(variable: Variable) -> bool:
    """Whether two or more models predict the measure everywhere that it is asked."""
    made = _cast(variable, True).answers.predictions.values()
    return sum(not np.isnan(each.value).any() for each in made) > 1


def population(
    variable: Variable, origin: str, noise: Noise, linear: bool = False
) -> Population | None:
    """People who follow a model, the published answers, or nothing; None if it says nothing.

    With `linear`, their answers are a straight line in the model's value, as an r² assumes.
    """
    if origin == PUBLISHED and not has_published_answers(variable):
        return None
    modelled = origin not in (PUBLISHED, NO_EFFECT)
    cast = _cast(variable, modelled)
    asking = cast.answers.asking
    means = np.full(len(asking), np.mean(variable.span))
    offered = [[c in a.question.categories for c in variable.categories] for a in variable.askings]
    chances = np.array(offered, float)[asking]
    chances /= np.maximum(chances.sum(axis=1, keepdims=True), 1)
    if modelled:
        if not (made := cast.answers.predictions.get(origin)):
            return None
        known = ~np.isnan(belief := _straightened(made) if linear else made.belief)
        low, high = variable.askings[0].question.span
        means[known] = (0 if variable.measure.minus else low) + belief[known] * (high - low)
        if is_categorical(variable):
            for row in np.flatnonzero(known).tolist():
                chances[row] *= noise.lapse / 100
                chances[row] += (1 - noise.lapse / 100) * _choice(
                    cast, origin, row, belief[row], means[row]
                )
    for reported in variable.measure.published if origin == PUBLISHED else ():
        rows = variable.where(reported.where)[asking]
        if reported.counts:
            counts = published_counts(variable, reported)
            chances[rows] = counts / counts.sum()
        if reported.mean is not None:
            means[rows] = reported.mean
    return Population(cast, noise, means, chances if is_categorical(variable) else None)


def _straightened(made: Predictions) -> Floats:
    """Beliefs that span the same range, but in proportion to the model's values."""
    value, belief = made.value, made.belief
    ends = np.nanargmin(value), np.nanargmax(value)
    line = np.interp(value, np.take(value, ends), np.take(belief, ends))
    return np.where(np.isnan(value), np.nan, line)


def is_categorical(variable: Variable) -> bool:
    """Whether people are drawn as choosing a category, and not as giving a number."""
    chosen = isinstance(variable.askings[0].question, Choice) and not variable.measure.minus
    return chosen or variable.measure.kind != "mean"


def _choice(cast: Cast, model: str, row: int, belief: float, number: float) -> Floats:
    """The chance of each category for someone who follows the model without a lapse."""
    variable = cast.answers.variable
    question = variable.askings[cast.answers.asking[row]].question
    chances, made = np.zeros(len(variable.categories)), cast.answers.predictions[model]
    if made.category[row] != NONE:
        chances[made.category[row]] = 1
    elif nearest := None if isinstance(question, Text) else question.categorise(number):
        chances[variable.category(nearest)] = 1
    else:
        first, *others = map(variable.category, question.categories)
        chances[first], chances[others] = belief, (1 - belief) / max(len(others), 1)
    return chances


@lru_cache(maxsize=64)
def _worth(variable: Variable) -> Floats:
    """The number that each category counts as."""
    choices = (a.question for a in variable.askings if isinstance(a.question, Choice))
    worth = {option.id: option.value for choice in choices for option in choice.options}
    return np.array([worth.get(category) for category in variable.categories], float)


@lru_cache(maxsize=64)
def _cast(variable: Variable, modelled: bool) -> Cast:
    design, variants = variable.design, len(variable.design.variants)
    asked: dict[tuple[str, int], list[int]] = {}
    for position, asking in enumerate(variable.askings):
        asked.setdefault(asking.key[:2], []).append(position)
    seats: list[tuple[int, int]] = []
    rows: list[list[Ints]] = []
    for group in design.groups:
        rows.append([])
        for seed in range(variants * ceil(PLANS_PER_GROUP / variants)):
            own = asked.get((group, seed % variants), [])
            rows[-1].append(len(seats) + np.arange(len(own)))
            seats += [(position, seed) for position in own]

    measure, predictions = variable.measure, {}
    made = [planned(design, *variable.askings[a].key, seed) for a, seed in seats if modelled]
    for model in variable.models:
        own_made = [{q: p for (m, q), p in each.items() if m == model} for each in made]
        first = [each.get(measure.question) for each in own_made]
        if any(first):
            values = [{q: p.prediction for q, p in each.items()} for each in own_made]
            believed = [{q: p.belief for q, p in each.items()} for each in own_made]
            predictions[model] = Predictions(
                np.array([of_measure(measure, each) for each in values]),
                np.array([variable.code(each.category if each else None) for each in first]),
                np.array([of_measure(measure, each) for each in believed]),
                next((each.unit for each in first if each), ANSWER),
            )
    where = np.array([position for position, _ in seats])
    blank = np.full(len(where), np.nan), np.full(len(where), NONE)
    return Cast(Answers(variable, np.zeros_like(where), where, *blank, predictions), rows)

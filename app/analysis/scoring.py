"""Each model's predictions for a trial as it was shown."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import orjson

from causelab.app.studies.declared import Declared
from causelab.app.studies.design import Design, Levels
from causelab.app.studies.paradigms import paradigm_named
from causelab.app.studies.paradigms.base import ANSWER, Prediction, Seen
from causelab.app.studies.plan import Plan, Step, build_plan
from causelab.app.studies.questions import Question
from causelab.app.studies.records import Record, as_shown
from causelab.app.studies.score import Score


def _validated(declaration: Any, table: object) -> Any:
    return _parsed(declaration, orjson.dumps(table))


@lru_cache(maxsize=1024)
def _parsed(declaration: type[Declared], table: bytes) -> Declared:
    return declaration.model_validate_json(table)


def modelled(step: Step) -> tuple[list[Question], list[Any]]:
    """A step's questions that models predict, and what each is about."""
    if not step.paradigm:
        return [], []
    questions = [question for question in step.questions if question.about is not None]
    about = paradigm_named(step.paradigm).about
    return questions, [_validated(about, question.about) for question in questions]


class History:
    """One person's trials as shown, or as planned where there is no record."""

    def __init__(self, plan: Plan, records: Mapping[int, Record]) -> None:
        self.plan, self.records = plan, records
        self._seen: dict[int, Seen[Any]] = {}

    def seen(self, position: int) -> Seen[Any]:
        """A trial and those that it carries on from. Each is worked out once."""
        if position not in self._seen:
            step, record = self.plan[position], self.records.get(position)
            assert step.paradigm and step.timeline
            self._seen[position] = Seen(
                as_shown(step.timeline, record.viewing if record else None),
                step.facts,
                _validated(paradigm_named(step.paradigm).settings, step.settings),
                [self.seen(earlier) for earlier in step.given],
            )
        return self._seen[position]

    def predict(
        self,
        models: Sequence[str],
        position: int,
        on_fault: Callable[[str, Exception], None] | None = None,
    ) -> Iterator[Score]:
        """The predictions for one step, from those of the models that make any.

        With `on_fault`, a model that fails is reported there and costs the others nothing.
        """
        step = self.plan[position]
        questions, abouts = modelled(step)
        if not (questions and step.paradigm):
            return
        trial = self.seen(position)
        for model in paradigm_named(step.paradigm).models:
            if model.id not in models:
                continue
            try:
                predictions = model.predict(trial, abouts)
            except Exception as error:
                if not on_fault:
                    raise
                on_fault(model.id, error)
                continue
            for question, made in zip(questions, predictions, strict=True):
                if made and math.isfinite(made.value):
                    yield _for_question(question, model.id, made)


def _for_question(question: Question, model: str, made: Prediction) -> Score:
    value, category = float(made.value), made.category
    if made.unit == ANSWER:
        low, high = question.span
        value = low + value * (high - low)
        category = category or question.categorise(value)
    return Score(question.id, model, value, made.unit, float(made.belief), category)


def predict(
    models: Sequence[str], plan: Plan, position: int, records: Mapping[int, Record]
) -> Iterator[Score]:
    """The predictions for a step by itself. A `History` is quicker for several."""
    return History(plan, records).predict(models, position)


@dataclass(frozen=True)
class Planned:
    """A prediction for a trial as planned."""

    condition: str
    trial: str
    levels: Levels
    predicted: Score


def planned_predictions(design: Design) -> list[Planned]:
    """Every model's prediction for every trial of every condition, on one plan of each."""
    rows: list[Planned] = []
    done: set[tuple[str, str]] = set()
    for group, variant in design.cells:
        plan = build_plan(design, group, variant, seed=0)
        for position, step in enumerate(plan):
            if (step.condition, step.id) not in done:
                done.add((step.condition, step.id))
                made = predict(design.study.models, plan, position, {})
                rows += (Planned(step.condition, step.id, step.levels, each) for each in made)
    return rows

"""The models' predictions for trials as planned, where there are no people to score."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from causelab.app.analysis.scoring import predict
from causelab.app.analysis.variables import Variable
from causelab.app.studies.analysis_plan import Measure
from causelab.app.studies.design import Design
from causelab.app.studies.plan import Plan, build_plan
from causelab.app.studies.score import Score

Made = dict[tuple[str, str], Score]
"""A step's predictions, by model and question."""


@lru_cache(maxsize=1024)
def _plan(design: Design, group: str, variant: int, seed: int) -> tuple[Plan, dict[str, int]]:
    plan = build_plan(design, group, variant, seed)
    return plan, {step.id: position for position, step in enumerate(plan)}


@lru_cache(maxsize=8192)
def planned(design: Design, group: str, variant: int, trial: str, seed: int) -> Made:
    """Every model's predictions for one trial of one plan."""
    plan, positions = _plan(design, group, variant, seed)
    made = predict(design.study.models, plan, positions[trial], {})
    return {(each.model, each.question): each for each in made}


def predictions_at(
    variable: Variable, asking: int, model: str, settings: Sequence[dict[str, Any]]
) -> list[float]:
    """One model's prediction for an asking under each change of its settings."""
    group, variant, trial = variable.askings[asking].key
    plan, positions = _plan(variable.design, group, variant, 0)
    values = []
    for change in settings:
        changed = [step.model_copy(update={"settings": step.settings | change}) for step in plan]
        made = predict([model], changed, positions[trial], {})
        values.append(of_measure(variable.measure, {m.question: m.prediction for m in made}))
    return values


def of_measure(measure: Measure, by_question: Mapping[str, float | None]) -> float:
    """A measure's value, given each question's; NaN if one is missing."""
    first = by_question.get(measure.question)
    second = by_question.get(measure.minus) if measure.minus else 0
    return np.nan if first is None or second is None else first - second

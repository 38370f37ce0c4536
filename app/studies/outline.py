"""What a study holds, taken over all of its conditions."""

from functools import lru_cache
from typing import Any

from causelab.app.studies.design import Design
from causelab.app.studies.paradigms import paradigm_named
from causelab.app.studies.paradigms.base import Model, Paradigm
from causelab.app.studies.script import every_step
from causelab.app.studies.steps import Trial


@lru_cache(maxsize=64)
def paradigms_of(design: Design) -> list[Paradigm[Any, Any, Any]]:
    """The paradigms of its trials."""
    steps = (scripted.step for scripted in every_step(design))
    return [*map(paradigm_named, sorted({s.paradigm for s in steps if isinstance(s, Trial)}))]


def models_of(design: Design) -> list[Model[Any, Any]]:
    """The models that score it, in the study file's order."""
    declared = {model.id: model for paradigm in paradigms_of(design) for model in paradigm.models}
    return [declared[model] for model in design.study.models if model in declared]

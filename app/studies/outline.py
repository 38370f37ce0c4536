"""What a study holds, taken over all of its conditions."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from causelab.app.studies.design import Design
from causelab.app.studies.paradigms import paradigm_named
from causelab.app.studies.paradigms.base import Model, Paradigm
from causelab.app.studies.script import every_step
from causelab.app.studies.steps import Trial


@lru_cache(maxsize=64)
def paradigms_of(design: Design) -> dict[str, Paradigm[Any, Any, Any]]:
    """The paradigms of its trials, by name."""
    steps = (scripted.step for scripted in every_step(design))
    names = sorted({step.paradigm for step in steps if isinstance(step, Trial)})
    return {name: paradigm_named(name) for name in names}


def models_of(design: Design, paradigms: Iterable[str] | None = None) -> list[Model[Any, Any]]:
    """The models that score it, or only its trials of these paradigms, in the file's order."""
    names = paradigms_of(design) if paradigms is None else paradigms
    declared = {model.id: model for name in names for model in paradigm_named(name).models}
    return [declared[model] for model in design.study.models if model in declared]

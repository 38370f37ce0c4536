"""Checking a study file through and through, before anyone meets its mistakes."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from causelab.app.studies.declared import Where
from causelab.app.studies.design import PRESENTATION, Design
from causelab.app.studies.format import Study
from causelab.app.studies.load import parse_study
from causelab.app.studies.mistakes import Mistake, Place, StudyError, unknown
from causelab.app.studies.paradigms import paradigm_named
from causelab.app.studies.plan import Step, build_plan


@lru_cache(maxsize=32)
def check_study(text: str) -> Study:
    """Read a study file, build a plan of every cell, and look up every name in it."""
    study = parse_study(text)
    _refuse([*_repeats(study), *_conditions(study)])
    _refuse(list(_models(study, _planned_steps(Design(study)))))
    return study


def _planned_steps(design: Design) -> list[Step]:
    """The steps of one plan of each cell."""
    cells = ((group, variant) for group in design.groups for variant in range(len(design.variants)))
    return [step for seed, cell in enumerate(cells) for step in build_plan(design, *cell, seed)]


def _refuse(mistakes: Sequence[Mistake]) -> None:
    if mistakes:
        raise StudyError(*mistakes)


def _repeats(study: Study) -> Iterator[Mistake]:
    for part in ("factors", "measures", "tests"):
        names = [declared.name for declared in getattr(study, part)]
        for index, name in enumerate(names):
            if name in names[:index] or (part, name) == ("factors", PRESENTATION.name):
                yield Mistake((part, index, "name"), f"the name '{name}' is taken; choose another")


def _conditions(study: Study) -> Iterator[Mistake]:
    """A misspelt `when` never holds, which would silently drop a step or a value."""
    tables = list(_step_tables(study.steps, ()))
    rows = [row for _, table in tables for row in _listed(table.get("rows"))]
    values = {name for table in study.values for name in table.model_extra or {}}
    values |= {name for row in rows for name in row} | {PRESENTATION.name}
    values |= {str(table["position"]) for _, table in tables if "position" in table}
    for index, table in enumerate(study.values):
        yield from _where(study, table.when, ("values", index, "when"), values)
    for place, step in tables:
        if isinstance(when := step.get("when"), dict):
            yield from _where(study, when, (*place, "when"), values)


def _step_tables(steps: object, place: Place) -> Iterator[tuple[Place, dict[str, object]]]:
    for index, table in enumerate(_listed(steps)):
        yield (*place, "steps", index), table
        yield from _step_tables(table.get("steps"), (*place, "steps", index))


def _listed(tables: object) -> list[dict[str, object]]:
    return [t for t in tables if isinstance(t, dict)] if isinstance(tables, list) else []


def _where(study: Study, where: Where, place: Place, values: set[str]) -> Iterator[Mistake]:
    levels = {factor.name: factor.levels for factor in study.factors}
    for name, wanted in where.items():
        if name in levels:
            for level in wanted if isinstance(wanted, list) else [wanted]:
                yield from _among(f"level of {name}", level, levels[name], (*place, name))
        else:
            yield from _among("factor", name, [*levels, *sorted(values)], (*place, name))


def _among(what: str, name: object, known: Sequence[object], place: Place) -> Iterator[Mistake]:
    if name not in known:
        yield Mistake(place, unknown(what, name, known))


def _models(study: Study, steps: Sequence[Step]) -> Iterator[Mistake]:
    used = sorted({step.paradigm for step in steps if step.paradigm})
    models = [model.id for name in used for model in paradigm_named(name).models]
    for index, model in enumerate(study.models):
        yield from _among("model", model, models, ("models", index))
    for name in study.settings:
        yield from _among("paradigm", name, used, ("settings", name))
    for index, measure in enumerate(study.measures):
        for model in measure.published_r2:
            yield from _among("model", model, study.models, ("measures", index, "published_r2"))

"""Checking a study file through and through, before anyone meets its mistakes."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from random import Random

from causelab.app.errors import Refusal
from causelab.app.studies.allowance import LARGEST_STUDY, Exhausted, allowing, spend
from causelab.app.studies.declared import Where
from causelab.app.studies.design import PRESENTATION, Design
from causelab.app.studies.format import Study
from causelab.app.studies.mistakes import (
    MOST_GATHERED,
    Mistake,
    Place,
    StudyError,
    at,
    filled_from,
    unknown,
)
from causelab.app.studies.outline import paradigms_of
from causelab.app.studies.plan import Plan, build_plan
from causelab.app.studies.script import Script, Scripted, Shuffled, in_order, script_for
from causelab.app.studies.steps import Trial
from causelab.app.studies.tracing import walk

MOST_PLANNED = 20_000
"""The cells times the steps of the longest plan."""
MOST_EVENTS = 500_000
"""The cells times the events of the fullest plan."""
MOST_GIVEN = 200
LONGEST_TITLE = 200
Rehearsal = Callable[[Plan, Sequence[Scripted]], None]
"""A further check of one plan, beside each step's source in the file."""


def checked_design(study: Study, rehearse: Rehearsal) -> Design:
    """Look up every name in a study, and build and rehearse a plan of every cell."""
    _refuse(itertools.chain(_title(study), _repeats(study), _conditions(study)))
    design = Design(study)
    _refuse(_shared_ids(design))
    try:
        with allowing(LARGEST_STUDY):
            _refuse(_cells(design, rehearse))
    except Exhausted as reason:
        raise StudyError(Mistake(("steps",), str(reason))) from None
    _refuse(_models(design))
    return design


def _cells(design: Design, rehearse: Rehearsal) -> Iterator[Mistake]:
    """Each cell's first mistakes."""
    cells = design.cells
    found: list[tuple[Mistake, str]] = []
    for seed, (group, variant) in enumerate(cells):
        try:
            with allowing(LARGEST_STUDY // len(cells)):
                script = script_for(design, group, variant)
            sources = {source.step.id: source for source in in_order(script, Random(0))}
            if not sources:
                raise StudyError(Mistake(("steps",), "`when` leaves no step to show; widen one"))
            _check_total(len(sources), "steps", len(cells), MOST_PLANNED)
            _check_order(script, {})
            plan = build_plan(design, group, variant, seed)
            events = sum(len(step.timeline.events) for step in plan if step.timeline)
            _check_total(events, "events", len(cells), MOST_EVENTS)
            rehearse(plan, [sources[step.id] for step in plan])
            spend()
        except StudyError as error:
            found += ((mistake, group) for mistake in error.mistakes)
            if len(found) >= MOST_GATHERED:
                break
    tried = {group for group, _ in cells[: seed + 1]}
    for mistake, group in found:
        everywhere = tried == {other for same, other in found if same == mistake}
        yield replace(mistake, condition="" if everywhere else group)


def _check_total(count: int, what: str, cells: int, most: int) -> None:
    if count * cells > most:
        raise Exhausted(
            f"{cells:,} cells of {count:,} {what} make {count * cells:,}, and the most is "
            f"{most:,}; use fewer levels or rows"
        )


Earlier = dict[str, tuple[str, int]]
"""Each trial's paradigm, and how many trials a model sees with it."""


def _check_order(script: Script, before: Earlier) -> Earlier:
    """A trial may carry on only from those that come earlier in every shuffle."""
    earlier = dict(before)
    for part in script:
        if isinstance(part, Shuffled):
            for own in [_check_order(repetition, earlier) for repetition in part.repetitions]:
                earlier |= own
            continue
        with filled_from(part.values), at(*part.place):
            if isinstance(part.step, Trial):
                earlier[part.step.id] = part.step.paradigm, _seen_with(part.step, earlier)
                continue
            for index, question in enumerate(part.step.questions):
                if question.about is not None:
                    with at("questions", index, "about"):
                        raise Refusal("the models predict only a trial's questions; remove it")
    return earlier


def _seen_with(trial: Trial, earlier: Earlier) -> int:
    with at("given"):
        for index, name in enumerate(trial.given):
            if name not in earlier:
                mend = "it must come first for everyone, however the rows are shuffled"
                raise Refusal(f"{unknown('earlier trial', name, earlier)} ({mend})")
            if name in trial.given[:index]:
                raise Refusal(f"'{name}' is listed twice; remove one")
            if earlier[name][0] != trial.paradigm:
                raise Refusal(f"'{name}' is of another paradigm than {trial.paradigm}; remove it")
        if (count := sum(earlier[name][1] for name in trial.given)) > MOST_GIVEN:
            raise Refusal(
                f"with those that they are given in turn, these make {count:,} trials, and the "
                f"most is {MOST_GIVEN}; list fewer"
            )
    return count + 1


def _title(study: Study) -> Iterator[Mistake]:
    if not 0 < len(study.title.strip()) <= LONGEST_TITLE:
        yield Mistake(("title",), f"give it 1 to {LONGEST_TITLE} characters")


def _shared_ids(design: Design) -> Iterator[Mistake]:
    """An id joins its levels with `_`, so levels that hold one can run together."""
    for ids, ways in (design.groups, ["between"]), (design.conditions, ["between", "within"]):
        factors = design.study.factors_assigned(*ways)
        if len(ids) < math.prod(len(factor.levels) for factor in factors):
            levels = walk(
                [factor.model_dump(include={"levels"}) for factor in design.study.factors]
            )
            places = (p for p, level in levels if isinstance(level, str) and "_" in level)
            message = "two conditions would get the same id; use hyphens in levels, not underscores"
            yield Mistake(("factors", *next(places, ())), message)
            return


def _refuse(mistakes: Iterator[Mistake]) -> None:
    if first := list(itertools.islice(mistakes, MOST_GATHERED)):
        raise StudyError(*first)


def _repeats(study: Study) -> Iterator[Mistake]:
    for part in ("factors", "measures", "tests"):
        names = [declared.name for declared in getattr(study, part)]
        for index, name in enumerate(names):
            if name in names[:index] or (part, name) == ("factors", PRESENTATION.name):
                yield Mistake((part, index, "name"), f"the name '{name}' is taken; choose another")


def _conditions(study: Study) -> Iterator[Mistake]:
    """A misspelt `when` never holds, which would silently drop a step or a value."""
    tables = list(_step_tables(study.steps, ()))
    named = [table.model_extra or {} for table in study.values]
    lists = [table.get("rows") for _, table in tables] + [v for t in named for v in t.values()]
    rows = [row for listed in lists for row in _listed(listed)]
    values = {name for table in named for name in table}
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
        elif name not in values:
            yield Mistake((*place, name), unknown("factor", name, [*levels, *sorted(values)]))


def _among(what: str, name: object, known: Sequence[object], place: Place) -> Iterator[Mistake]:
    if name not in known:
        yield Mistake(place, unknown(what, name, known))


def _models(design: Design) -> Iterator[Mistake]:
    study, used = design.study, paradigms_of(design)
    models = [model.id for paradigm in used.values() for model in paradigm.models]
    for index, model in enumerate(study.models):
        yield from _among("model", model, models, ("models", index))
        if model in study.models[:index]:
            yield Mistake(("models", index), f"'{model}' is listed twice; remove one")
    for name in study.settings:
        yield from _among("paradigm", name, list(used), ("settings", name))
    for index, measure in enumerate(study.measures):
        for model in measure.published_r2:
            yield from _among("model", model, study.models, ("measures", index, "published_r2"))

"""Checking everything that a study file asks for: its steps, its models and its analysis."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

from causelab.app.analysis.claims import claims_of
from causelab.app.analysis.scoring import History, modelled, predict
from causelab.app.errors import Refusal
from causelab.app.studies.allowance import spend
from causelab.app.studies.check import checked_design
from causelab.app.studies.design import Design
from causelab.app.studies.load import parse_study
from causelab.app.studies.mistakes import Mistake, StudyError, at, filled_from, unknown
from causelab.app.studies.paradigms import paradigm_named
from causelab.app.studies.plan import Plan
from causelab.app.studies.script import Scripted
from causelab.app.studies.tracing import with_lines


@lru_cache(maxsize=32)
def check_study_file(text: str) -> Design:
    """The design of a sound study file. Raises `StudyError`, with lines, for any other."""
    study = parse_study(text)
    with with_lines(text):
        design = checked_design(study, _Rehearsal(study.models))
        claims_of(design)
    return design


class _Rehearsal:
    """Runs the models and the debrief's picture once on each distinct trial."""

    def __init__(self, models: Sequence[str]) -> None:
        self.models = models
        self.sound: dict[str, int] = {}

    def __call__(self, plan: Plan, sources: Sequence[Scripted]) -> None:
        numbers: dict[int, int] = {}
        for position, (step, source) in enumerate(zip(plan, sources, strict=True)):
            asked = [(q.about, q.categories) for q in source.step.questions if q.about is not None]
            given = [numbers[earlier] for earlier in step.given]
            trial = repr((source.parameters, source.settings, asked, given))
            if asked and trial not in self.sound:
                with filled_from(source.values), at(*source.place):
                    self.try_trial(plan, position, source)
            numbers[position] = self.sound.setdefault(trial, len(self.sound))

    def try_trial(self, plan: Plan, position: int, source: Scripted) -> None:
        try:
            self.run(plan, position)
        except Refusal:
            # A model takes the questions together, so only asking each alone tells which fails.
            for index, question in enumerate(source.step.questions):
                alone = plan[position].model_copy(update={"questions": [question]})
                with at("questions", index):
                    self.run([*plan[:position], alone], position)
            raise

    def run(self, plan: Plan, position: int) -> None:
        questions, abouts = modelled(step := plan[position])
        if not (questions and step.paradigm):
            return
        options = {question.id: question.categories for question in questions}
        for model in self.models:
            spend()
            with _computing(f"the model {model}"):
                predictions = list(predict([model], plan, position, {}))
            for made in predictions:
                if made.category not in (None, *options[made.question]):
                    message = unknown("option", made.category, options[made.question])
                    raise StudyError(Mistake(("about",), message))
        if explain := paradigm_named(step.paradigm).explain:
            with _computing("the debrief's picture"):
                explain(History(plan, {}).seen(position), abouts)


@contextmanager
def _computing(what: str) -> Iterator[None]:
    try:
        yield
    except ArithmeticError:
        raise Refusal(f"{what} cannot be computed; use less extreme numbers or settings") from None

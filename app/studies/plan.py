"""A plan: everything that one participant will see, built from a seed."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, Literal

from pydantic import BaseModel

from causelab.app.errors import Refusal
from causelab.app.studies.design import PRESENTATION, Design, Levels
from causelab.app.studies.mistakes import at, filled_from, unknown
from causelab.app.studies.paradigms import paradigm_named
from causelab.app.studies.paradigms.base import Context, Stimulus
from causelab.app.studies.placeholders import name_objects
from causelab.app.studies.questions import Choice, Question
from causelab.app.studies.script import Scripted, in_order, script_for
from causelab.app.studies.steps import Check, Page, Trial
from causelab.app.studies.timeline import Timeline
from causelab.app.studies.wording import as_html


class Step(BaseModel):
    """One screen of a plan. Its position in the plan is the number of its record."""

    id: str
    kind: Literal["page", "check", "trial"]
    condition: str
    levels: Levels
    title: str
    html: str
    questions: list[Question] = []
    tries: int = 1
    ends_on_fail: bool = False
    paradigm: str | None = None
    timeline: Timeline | None = None
    text_only: bool = False
    """The timeline is not played, and its captions are in `html`."""
    facts: dict[str, Any] = {}
    settings: dict[str, Any] = {}
    given: list[int] = []
    """The positions of the trials that this one carries on from."""

    @property
    def played(self) -> Timeline | None:
        """The timeline that the browser draws."""
        return None if self.text_only else self.timeline

    @property
    def key(self) -> list[int]:
        """In a check, the position of each right option."""
        marked = (q for q in self.questions if isinstance(q, Choice))
        return [q.categories.index(q.correct) for q in marked if q.correct]

    def screen(self) -> dict[str, Any]:
        """What the browser gets: no id, condition, model setting or hidden fact."""
        screen: dict[str, Any] = {
            "kind": self.kind,
            "title": self.title,
            "html": self.html,
            "questions": [question.shown() for question in self.questions],
        }
        if self.played:
            screen["timeline"] = self.played.model_dump(exclude_none=True)
        if self.kind == "check":
            screen |= {"key": self.key, "tries": self.tries, "ends_on_fail": self.ends_on_fail}
        return screen


Plan = Sequence[Step]


def build_plan(design: Design, group: str, variant: int, seed: int) -> Plan:
    """Build one person's plan. The same arguments give the same plan."""
    random = Random(seed)
    plan: list[Step] = []
    positions: dict[str, int] = {}
    stimuli: dict[str, Stimulus] = {}
    instructions = ""
    for scripted in in_order(script_for(design, group, variant), random):
        step = scripted.step
        fields: dict[str, Any] = {"html": as_html(step.text), "questions": step.questions}
        with filled_from(scripted.values), at(*scripted.place):
            if step.id in positions:
                raise Refusal(f"two steps have the id '{step.id}'; put a placeholder in it")
            if isinstance(step, Page):
                instructions = fields["html"]
            elif isinstance(step, Check):
                fields["html"] = instructions + fields["html"]
                fields |= {"tries": step.tries, "ends_on_fail": step.on_fail == "end"}
            else:
                stimuli[step.id] = _stimulus(step, scripted, Random(random.random()), seed, stimuli)
                fields = _trial_fields(step, scripted, stimuli[step.id], design)
                fields["given"] = [positions[earlier] for earlier in step.given]
        if step.shuffle_questions:
            fields["questions"] = random.sample(fields["questions"], len(step.questions))
        positions[step.id] = len(plan)
        condition = design.condition_of(scripted.levels)
        plan.append(
            Step(
                id=step.id,
                kind=step.kind,
                title=step.title,
                condition=condition,
                levels=scripted.levels,
                **fields,
            )
        )
    return plan


def _stimulus(
    trial: Trial, scripted: Scripted, random: Random, seed: int, earlier: dict[str, Stimulus]
) -> Stimulus:
    for name in trial.given:
        if name not in earlier:
            with at("given"):
                raise Refusal(unknown("earlier trial", name, earlier))
    context = Context(random, seed, [earlier[name] for name in trial.given])
    with at("scene"):
        return paradigm_named(trial.paradigm).build(scripted.parameters, context)


def _trial_fields(
    trial: Trial, scripted: Scripted, stimulus: Stimulus, design: Design
) -> dict[str, Any]:
    presentation = scripted.levels.get(PRESENTATION.name, design.presentation)
    text_only = presentation == "text" and paradigm_named(trial.paradigm).captions_suffice
    captions = [event.caption or "" for event in stimulus.timeline.events if text_only]
    return {
        "html": "".join([as_html(name_objects(trial.text, stimulus.names)), *captions]),
        "questions": [_named(question, stimulus.names) for question in trial.questions],
        "paradigm": trial.paradigm,
        "timeline": stimulus.timeline,
        "text_only": text_only,
        "facts": stimulus.facts,
        "settings": scripted.settings,
    }


def _named(question: Question, names: Mapping[str, str]) -> Question:
    wordings = {field: vars(question).get(field, "") for field in ("prompt", "rubric")}
    named = {field: name_objects(text, names) for field, text in wordings.items() if "{" in text}
    return question.model_copy(update=named) if named else question

"""What each exported column means. A name means the same in every file that has it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from pydantic import BaseModel

from causelab.app.store.tables import Source, State
from causelab.app.studies.analysis_plan import Flag
from causelab.app.studies.declared import as_text
from causelab.app.studies.design import Design
from causelab.app.studies.format import Factor
from causelab.app.studies.outline import paradigms_of
from causelab.app.studies.questions import UNCLEAR, Choice, Percent, Question, Ranged, Text
from causelab.app.studies.records import Answer, Record, Viewing
from causelab.app.studies.script import every_step

Type = Literal["string", "integer", "number", "boolean", "datetime"]


@dataclass(frozen=True)
class Variable:
    """A column, and the meaning of each of its declared values."""

    type: Type
    description: str
    unit: str = ""
    values: Mapping[str, str] = field(default_factory=dict)


def _recorded(model: type[BaseModel], **types: Type) -> dict[str, Variable]:
    """Columns that are fields of a record, as those describe themselves."""
    units = {"ms": "ms", "hz": "Hz"}
    return {
        name: Variable(
            type_, model.model_fields[name].description or "", units.get(name.split("_")[-1], "")
        )
        for name, type_ in types.items()
    }


def _one_of(literal: object) -> str:
    return ", ".join(get_args(literal))


FIXED = {
    "participant": Variable("string", "The person's reference, made at random."),
    "source": Variable("string", f"Where the data came from: {_one_of(Source)}."),
    "run": Variable("string", "The run's link name."),
    "study": Variable("string", "The study's id."),
    "study_version": Variable("integer", "The version of the study file that the run froze."),
    "included": Variable("boolean", "Whether the person finished and is not excluded."),
    "condition": Variable(
        "string", "The person's group, and on a trial also its within-person levels."
    ),
    "state": Variable("string", f"How far the person got: {_one_of(State)}."),
    "exclusion": Variable("string", "Why the person is left out of the analysis."),
    "flags": Variable("string", "The flags of all the person's steps, and late, space-separated."),
    "steps": Variable("integer", "How many steps the person's plan has."),
    "steps_done": Variable("integer", "How many of the steps have a record."),
    "seed": Variable("string", "The whole number from which the person's plan was built."),
    "recruiter": Variable("string", "Where the person was recruited."),
    "recruiter_id": Variable("string", "The recruiter's, or an imported file's, id for them."),
    "recruiter_session": Variable("string", "The recruiter's id for this submission."),
    "enrolled_at": Variable("datetime", "When the person consented, or was added.", "UTC"),
    "ended_at": Variable("datetime", "When the person finished or left.", "UTC"),
    "paid_at": Variable("datetime", "When the person was paid or credited.", "UTC"),
    "consent_hash": Variable("string", "The SHA-256 of the consent text that they agreed to."),
    "window_width": Variable("integer", "The width of the browser's window.", "CSS px"),
    "window_height": Variable("integer", "The height of the browser's window.", "CSS px"),
    "pixel_ratio": Variable("number", "The screen's pixels for each CSS pixel."),
    "touch": Variable("boolean", "Whether the device has a touch screen."),
    "trial": Variable("string", "The step's id in the study file."),
    "step": Variable("integer", "The step's position in this person's plan, from 0."),
    "question": Variable("string", "The question's id. Empty on a step that has no answer."),
    "answer": Variable("string", "The answer as typed, the slider's value or the option's words."),
    "number": Variable("number", "The number that the answer comes to, on its question's scale."),
    "category": Variable("string", "The answer's option, band, or the code its raters settled on."),
    "first_code": Variable("string", "The first rater's code."),
    "second_code": Variable("string", "The second rater's code."),
    "tries": Variable("integer", "How many tries a comprehension check took."),
    "step_flags": Variable("string", f"Any of these, space-separated: {_one_of(Flag)}."),
    **_recorded(Answer, meant="string", rt_ms="number", pasted="boolean"),
    **_recorded(Record, viewings="integer", gap_ms="number", duration_ms="number"),
    **_recorded(Record, hidden_ms="number", focus_losses="integer"),
    **_recorded(Viewing, refresh_hz="number", longest_gap_ms="number", points="integer"),
    "event": Variable("integer", "The event's position in its timeline, from 0. Presses follow."),
    "kind": Variable("string", "What happened."),
    "object": Variable("string", "What it happened to."),
    "role": Variable("string", "The object's part in the design, hidden from the person."),
    "anchor": Variable("integer", "The event from which this one was timed."),
    "planned": Variable("number", "When it was due, from the scene's start.", "s"),
    "shown": Variable("number", "When its frame was drawn, from the scene's start.", "s"),
    "planned_delay": Variable("number", "The planned time from its anchor.", "s"),
    "shown_delay": Variable("number", "The shown time from its anchor.", "s"),
    "frame_gap_ms": Variable("number", "The longest of the three frame gaps on each side.", "ms"),
    "mistimed": Variable("boolean", "Whether the delay was off its plan, or near a long frame."),
    "model": Variable("string", "The model's id."),
    "prediction": Variable("number", "The model's prediction for the trial as it was shown."),
    "unit": Variable("string", "The prediction's unit; answer means the question's own scale."),
    "belief": Variable("number", "Where the model would answer on the scale, from 0 to 1."),
    "predicted_category": Variable("string", "The category that the model would answer in."),
    "distance": Variable("number", "The answer minus the prediction, where the unit is answer."),
}


def factor_columns(design: Design) -> dict[str, Factor]:
    """The factors by their columns' names, which are their own unless those are taken."""
    return {f"{f.name}__factor" if f.name in FIXED else f.name: f for f in design.factors}


def variables(design: Design) -> dict[str, Variable]:
    """Every column, from declarations alone: nothing that a participant gave can leak from it."""
    steps = [scripted.step for scripted in every_step(design)]
    paradigms = paradigms_of(design).values()
    questions = [question for step in steps for question in step.questions]
    conditions = design.groups | design.conditions
    values = {
        "condition": {
            name: ", ".join(f"{factor} = {as_text(level)}" for factor, level in levels.items())
            or "Everyone."
            for name, levels in conditions.items()
        },
        "trial": _gathered((step.id, step.title or step.kind) for step in steps),
        "question": _gathered((question.id, _wording(question)) for question in questions),
        "category": _gathered(pair for question in questions for pair in _categories(question)),
        "kind": {kind: meaning for each in paradigms for kind, meaning in each.events.items()}
        | {"press": 'The person pressed the "now" button.'},
        "model": {
            model.id: f"{model.label}. {model.summary}"
            for each in paradigms
            for model in each.models
            if model.id in design.study.models
        },
    }
    factors = {name: _factor(factor) for name, factor in factor_columns(design).items()}
    return {name: replace(v, values=values.get(name, {})) for name, v in FIXED.items()} | factors


def _factor(factor: Factor) -> Variable:
    levels = [as_text(level) for level in factor.levels]
    return Variable(
        "string" if factor.has_words else "number",
        f"{factor.label or factor.name} ({factor.assign} factor).",
        values=dict(zip(levels, factor.level_labels or levels, strict=True)),
    )


def _wording(question: Question) -> str:
    scale = f" [{question.min:g} to {question.max:g}]" if isinstance(question, Ranged) else ""
    return question.prompt + (" [percent]" if isinstance(question, Percent) else scale)


def _categories(question: Question) -> list[tuple[str, str]]:
    meanings = []
    if isinstance(question, Choice | Text):
        options = question.options if isinstance(question, Choice) else question.codes
        meanings = [(option.id, option.label) for option in options]
    elif isinstance(question, Percent):
        meanings = [(band.id, f"{band.min:g} to {band.max:g}") for band in question.bands]
        meanings += [(other, "in no band") for other in question.categories[-1:]]
        meanings += [(UNCLEAR, "not readable as a chance")]
    return [(category, f"{question.id}: {meaning}") for category, meaning in meanings]


def _gathered(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Each value with all of its meanings, which may differ between conditions."""
    meanings: dict[str, list[str]] = defaultdict(list)
    for value, meaning in dict.fromkeys(pairs):
        meanings[value].append(meaning)
    return {value: " | ".join(texts) for value, texts in meanings.items()}

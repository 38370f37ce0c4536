"""A record: what the browser sends for one step of a plan."""

from typing import Annotated

from pydantic import AfterValidator, Field

from causelab.app.errors import Refusal
from causelab.app.studies.declared import Declared
from causelab.app.studies.plan import Step
from causelab.app.studies.questions import Percent, Value
from causelab.app.studies.timeline import Event, Timeline

LONGEST_ANSWER = 10_000
MOST_PRESSES = 2000
_YEAR = 366 * 24 * 3600

# Postgres cannot hold NUL, and nobody means to type one.
Typed = Annotated[
    str, Field(max_length=LONGEST_ANSWER), AfterValidator(lambda text: text.replace("\0", "\ufffd"))
]
Seconds = Annotated[float, Field(ge=0, le=_YEAR)]
Milliseconds = Annotated[float, Field(ge=0, le=1000 * _YEAR)]
Count = Annotated[int, Field(ge=0, le=1_000_000)]


class Answer(Declared):
    """The answer to one question."""

    typed: Typed
    """The answer as typed, the slider's value, or the option's position from 0."""
    meant: Typed | None = None
    """What the person said they meant, when asked about an ambiguous answer."""
    rt_ms: Milliseconds | None = None
    """Milliseconds from the question's appearance to the last change of its answer."""
    pasted: bool = False
    """Whether text was pasted or dropped into it."""


class Viewing(Declared):
    """How a timeline played, the last time that it did."""

    shown: list[Seconds | None]
    """For each event, the time of the frame that first showed it, or none if it was not reached."""
    frame_gaps_ms: list[Milliseconds | None]
    """For each event, the longest of the three frame gaps on each side of it, in milliseconds."""
    ended: Seconds
    """Seconds from the scene's start to its end."""
    refresh_hz: float = Field(ge=0.001, le=100_000)
    """The display's measured refresh rate, in hertz."""
    longest_gap_ms: Milliseconds
    """The longest gap between two frames, in milliseconds."""
    presses: list[Seconds] = Field(default_factory=list, max_length=MOST_PRESSES)
    """The time of each press of the "now" button."""
    points: Count | None = None
    """The points won with the "now" button."""


class Record(Declared):
    """Everything about one step. Only imported records lack their times."""

    answers: list[Answer | None] = []
    """One for each question, in the order shown; none for a blank."""
    earlier_tries: list[list[Answer | None]] = Field(default_factory=list, max_length=4)
    """In a check, the answers of each failed try before the last."""
    viewing: Viewing | None = None
    """How the scene played; none for a still or for text."""
    viewings: Count = 1
    """How many times the step was started, counting reloads and replays."""
    gap_ms: Milliseconds | None = None
    """Milliseconds from the end of the step before to the last start of this one."""
    duration_ms: Milliseconds | None = None
    """Milliseconds from the last start of the step to its end."""
    hidden_ms: Milliseconds = 0
    """Milliseconds for which the tab was hidden during the step."""
    focus_losses: Count = 0
    """How many times the window lost the focus."""
    automated: bool = False
    """Whether the browser said that a program controls it, or a script gave the input."""


def check_record(step: Step, record: Record) -> None:
    """Refuse a record that playing this step cannot have produced."""
    if len(record.earlier_tries) >= step.tries:
        raise Refusal(f"The step allows {step.tries} tries.")
    for answers in (*record.earlier_tries, record.answers):
        _check_answers(step, answers)
    timeline, viewing = step.played, record.viewing
    if not timeline or not timeline.duration:
        if viewing:
            raise Refusal("The step has no animation, so its record can have no viewing.")
    elif not viewing:
        raise Refusal("The record lacks the viewing of the step's animation.")
    elif not len(viewing.shown) == len(viewing.frame_gaps_ms) == len(timeline.events):
        raise Refusal(f"The viewing needs one entry for each of {len(timeline.events)} events.")
    elif None in viewing.shown and not timeline.game:
        raise Refusal("The viewing lacks an event's shown time.")
    elif any(time > viewing.ended for time in viewing.shown if time is not None):
        raise Refusal("The viewing has an event after its end.")


def _check_answers(step: Step, answers: list[Answer | None]) -> None:
    if len(answers) != len(step.questions):
        raise Refusal(f"The step has {len(step.questions)} questions, not {len(answers)}.")
    for number, (question, answer) in enumerate(zip(step.questions, answers, strict=True), 1):
        try:
            if answer and answer.meant and not isinstance(question, Percent):
                raise Refusal("only a typed chance can have a `meant`")
            if answer:
                question.read(answer.meant or answer.typed)
            elif not question.optional:
                raise Refusal("it needs an answer")
        except Refusal as refusal:
            raise Refusal(f"Question {number}: {refusal}.") from None


def values_of(step: Step, record: Record) -> list[Value | None]:
    """What each answer comes to."""
    return [
        question.read(answer.meant or answer.typed) if answer else None
        for question, answer in zip(step.questions, record.answers, strict=True)
    ]


def failed_check(step: Step, record: Record) -> bool:
    """Whether the step is a check whose last try has a wrong answer."""
    marked = zip(record.answers, step.key, strict=True) if step.kind == "check" else ()
    return any(answer and answer.typed != str(right) for answer, right in marked)


def as_shown(timeline: Timeline, viewing: Viewing | None) -> Timeline:
    """The events that were shown, at the times they were. With no viewing, the plan stands."""
    if viewing is None:
        return timeline
    events = [
        Event(**vars(event) | {"time": time, "anchor": None})
        for event, time in zip(timeline.events, viewing.shown, strict=True)
        if time is not None
    ]
    return Timeline(**vars(timeline) | {"events": events, "duration": viewing.ended})

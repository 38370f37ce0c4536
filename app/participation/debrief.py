"""A finished person's answers beside those of the study's model."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from causelab.app.analysis.scoring import History, modelled
from causelab.app.participation.record import Progress
from causelab.app.plumbing.faults import log_fault
from causelab.app.runs import study_of
from causelab.app.store import records
from causelab.app.store.database import Database
from causelab.app.studies.paradigms import paradigm_named
from causelab.app.studies.questions import Choice, Percent, Question, Ranged, Text
from causelab.app.studies.records import Answer
from causelab.app.studies.wording import as_html


@dataclass(frozen=True)
class Comparison:
    """One answer, and the model's."""

    step: int
    title: str
    prompt: str
    answer: str
    model: str | None


@dataclass(frozen=True)
class Debrief:
    """The last page."""

    html: str
    comparisons: list[Comparison]
    pictures: list[dict[str, Any]]
    """Timelines of still scenes."""


def debrief(database: Database, progress: Progress) -> Debrief:
    """Explain the study to someone whose every record is stored."""
    person = progress.person
    study = study_of(database, person.run_id)
    model = next(iter(study.models), "")
    with database.single() as connection:
        scored = records.beliefs_of(connection, person.id, model)
    try:
        return Debrief(as_html(study.debrief), *_compared(progress, model, scored))
    except Exception as error:  # The person's code comes in the same reply.
        log_fault(f"debriefing participant {person.id}", error)
        return Debrief(as_html(study.debrief), [], [])


def _compared(
    progress: Progress, model: str, scored: Mapping[tuple[int, str], tuple[float, str | None]]
) -> tuple[list[Comparison], list[dict[str, Any]]]:
    history = History(progress.plan, progress.records)
    # A later step may have been scored without this one, so from here on the scores may be stale.
    first_unscored = min(progress.unscored, default=len(progress.plan))
    beliefs = {key: belief for key, belief in scored.items() if key[0] < first_unscored}
    comparisons, pictures = [], []
    for position, step in enumerate(progress.plan):
        questions, abouts = modelled(step)
        if not (questions and step.paradigm):
            continue
        if position >= first_unscored:
            for made in history.predict([model], position):
                beliefs[position, made.question] = made.belief, made.category
        answers = progress.records[position].answers
        for question, answer in zip(step.questions, answers, strict=True):
            if answer and question in questions:
                belief = beliefs.get((position, question.id))
                both = (
                    _own_answer(question, answer),
                    _model_answer(question, *belief) if belief else None,
                )
                comparisons.append(Comparison(position, step.title, question.prompt, *both))
        explain = paradigm_named(step.paradigm).explain
        if explain and (picture := explain(history.seen(position), abouts)):
            pictures.append(picture.model_dump(exclude_none=True))
    return comparisons, [
        picture for n, picture in enumerate(pictures) if picture not in pictures[:n]
    ]


def _own_answer(question: Question, answer: Answer) -> str:
    number = question.read(answer.meant or answer.typed).number
    if isinstance(question, Percent) and number is not None:
        return f"{number:.3g}%"
    return question.worded(answer.typed)


def _model_answer(question: Question, belief: float, category: str | None) -> str:
    if isinstance(question, Choice) and category in question.categories:
        return question.options[question.categories.index(str(category))].label
    if isinstance(question, Ranged):
        low, high = question.span
        return f"{round(belief * (high - low) / question.step) * question.step + low:g}"
    chance = f"{round(100 * belief, 1):g}%"
    return (
        f"{question.codes[0].label}: {chance}"
        if isinstance(question, Text) and question.codes
        else chance
    )

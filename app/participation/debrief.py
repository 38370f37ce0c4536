"""A finished person's answers beside those of the study's model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from causelab.app.analysis.scoring import History, modelled
from causelab.app.participation.record import Progress
from causelab.app.plumbing.faults import log_fault
from causelab.app.store import records
from causelab.app.store.database import Database
from causelab.app.studies.format import Study
from causelab.app.studies.paradigms import paradigm_named
from causelab.app.studies.questions import Choice, Percent, Question, Ranged, Text
from causelab.app.studies.records import Answer
from causelab.app.studies.score import Score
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


def debrief(database: Database, study: Study, progress: Progress) -> Debrief:
    """Explain the study to someone whose every record is stored."""
    person = progress.person
    with database.single() as connection:
        scored = records.scores_of(connection, person.id)
    try:
        return Debrief(as_html(study.debrief), *_compared(progress, study.models[:1], scored))
    except Exception as error:  # The person's code comes in the same reply.
        log_fault(f"debriefing participant {person.id}", error)
        return Debrief(as_html(study.debrief), [], [])


def _compared(
    progress: Progress, models: Sequence[str], scored: Sequence[Sequence[Score]]
) -> tuple[list[Comparison], list[dict[str, Any]]]:
    history = History(progress.plan, progress.records)
    comparisons, pictures = [], []
    for position, step in enumerate(progress.plan):
        questions, abouts = modelled(step)
        if not (questions and step.paradigm):
            continue
        every = scored[position] if position < len(scored) else history.predict(models, position)
        made = {each.question: each for each in every if each.model in models}
        answers = progress.records[position].answers
        for question, answer in zip(step.questions, answers, strict=True):
            if answer and question in questions:
                model = _model_answer(question, made[question.id]) if question.id in made else None
                own = _own_answer(question, answer)
                comparisons.append(Comparison(position, step.title, question.prompt, own, model))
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


def _model_answer(question: Question, predicted: Score) -> str:
    if isinstance(question, Choice) and predicted.category in question.categories:
        return question.options[question.categories.index(str(predicted.category))].label
    if isinstance(question, Ranged):
        low, high = question.span
        return f"{round(predicted.belief * (high - low) / question.step) * question.step + low:g}"
    chance = f"{round(100 * predicted.belief, 1):g}%"
    return (
        f"{question.codes[0].label}: {chance}"
        if isinstance(question, Text) and question.codes
        else chance
    )

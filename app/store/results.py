"""What a report reads: who counts, their answers and scores, and the raters' codes."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, Row, select

from causelab.app.store.tables import Codes, Participants, Responses, Scores, Source, Trials


def people(connection: Connection, run_id: int, source: Source) -> Sequence[Row[Any]]:
    """Everyone's id, group, variant, state, exclusion and revision, oldest first."""
    p = Participants
    wanted = select(p.id, p.group, p.variant, p.state, p.exclusion, p.revision)
    return connection.execute(wanted.filter_by(run_id=run_id, source=source).order_by(p.id)).all()


def answers(
    connection: Connection, ids: Collection[int], questions: Collection[str]
) -> Sequence[Row[Any]]:
    """The person, step, trial, question, number and category of each answer to these questions."""
    r = Responses
    wanted = (
        select(r.participant_id, r.step, Trials.trial, r.question, r.number, r.category)
        .join(Trials, (Trials.participant_id == r.participant_id) & (Trials.step == r.step))
        .where(r.participant_id.in_(ids), Trials.participant_id.in_(ids), r.question.in_(questions))
    )
    return connection.execute(wanted).all()


def scores(
    connection: Connection, ids: Collection[int], questions: Collection[str]
) -> Sequence[Row[Any]]:
    """The person, step, question, model, unit, prediction and category of each score."""
    s = Scores
    wanted = select(s.participant_id, s.step, s.question, s.model, s.unit, s.prediction, s.category)
    wanted = wanted.where(s.participant_id.in_(ids), s.question.in_(questions))
    return connection.execute(wanted).all()


def final_codes(
    connection: Connection, run_id: int, source: Source
) -> dict[tuple[int, int, str], str]:
    """By person, step and question: the adjudicator's code, or else the one both raters gave."""
    wanted = (
        select(Codes.participant_id, Codes.step, Codes.question, Codes.seat, Codes.code)
        .join(Participants, Participants.id == Codes.participant_id)
        .filter_by(run_id=run_id, source=source)
    )
    seats: dict[tuple[int, int, str], dict[str, str]] = {}
    for who, step, question, seat, code in connection.execute(wanted):
        seats.setdefault((who, step, question), {})[seat] = code
    return {
        key: given.get("adjudicator") or given["first"]
        for key, given in seats.items()
        if "adjudicator" in given or given.get("first") == given.get("second")
    }

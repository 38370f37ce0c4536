"""What a report reads: who counts, their answers and their scores."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, func, select

from causelab.app.store import codes
from causelab.app.store.lines import rows_in
from causelab.app.store.tables import Participants, Responses, Source, Trials
from causelab.app.studies.score import Score

Rows = Sequence[Any]


def people(connection: Connection, run_id: int, source: Source) -> Rows:
    """Everyone's id, group, variant, state, exclusion and revision, oldest first."""
    p = Participants
    wanted = select(p.id, p.group, p.variant, p.state, p.exclusion, p.revision)
    return connection.execute(wanted.filter_by(run_id=run_id, source=source).order_by(p.id)).all()


def answers(connection: Connection, ids: Collection[int], questions: Collection[str]) -> Rows:
    """The person, step, trial, question, number and category of each answer to these questions."""
    r, category = Responses, func.coalesce(Responses.category, codes.of_response())
    wanted = (
        select(r.participant_id, r.step, Trials.trial, r.question, r.number, category)
        .join(Trials, (Trials.participant_id == r.participant_id) & (Trials.step == r.step))
        .where(r.participant_id.in_(ids), Trials.participant_id.in_(ids), r.question.in_(questions))
    )
    return connection.execute(wanted).all()


def scores(connection: Connection, ids: Collection[int]) -> Iterator[tuple[int, int, Score]]:
    """Each of these people's scores, after its person and step."""
    wanted = select(Trials.participant_id, Trials.step, Trials.scores)
    for who, step, lines in connection.execute(wanted.where(Trials.participant_id.in_(ids))).all():
        yield from ((who, step, score) for score in rows_in(lines, Score))

"""Raters' codes of free text."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    Select,
    Subquery,
    case,
    func,
    select,
    tuple_,
    update,
)

from causelab.app.store.database import upsert
from causelab.app.store.tables import Codes, Participants, Responses, Source, Trials, now

Coded = Row[*tuple[Any, ...]]
Seat = Literal["first", "second", "adjudicator"]
Key = tuple[int, int, str]
"""An answer's participant, step and question."""


def _in_seat(seat: Seat, column: Any = Codes.code) -> ColumnElement[Any]:
    return func.max(case((Codes.seat == seat, column)))


FIRST, SECOND, ADJUDICATED = _in_seat("first"), _in_seat("second"), _in_seat("adjudicator")
FINAL = func.coalesce(ADJUDICATED, case((FIRST == SECOND, FIRST)))
"""The rule, over one answer's codes: the adjudicator's, or the one that both raters gave."""

_KEY = (Responses.participant_id, Responses.step, Responses.question)
_OF_RESPONSE = (
    (Codes.participant_id == Responses.participant_id)
    & (Codes.step == Responses.step)
    & (Codes.question == Responses.question)
)


def of_response(code: ColumnElement[Any] = FINAL) -> ColumnElement[Any]:
    """A column for a query on `responses`: the answer's final code, or one seat's. Null if none."""
    return select(code).where(_OF_RESPONSE).correlate(Responses).scalar_subquery()


@dataclass(frozen=True)
class Pile:
    """The answers to be coded in one source of one run."""

    run_id: int
    source: Source
    questions: Collection[tuple[str, str]]
    """The ids of each coded question's step and of the question."""

    def answers(self) -> Subquery:
        """Each answer with its codes and raters, and nothing that tells its condition."""
        of_step = (Trials.participant_id == _KEY[0]) & (Trials.step == Responses.step)
        return (
            select(
                *_KEY,
                Responses.typed,
                # A hash, and so an order that is fixed yet unrelated to arrival or condition.
                Participants.token_hash.label("shuffled"),
                FIRST.label("first"),
                SECOND.label("second"),
                ADJUDICATED.label("adjudicated"),
                FINAL.label("final"),
                _in_seat("first", Codes.rater).label("first_rater"),
                _in_seat("second", Codes.rater).label("second_rater"),
                _in_seat("adjudicator", Codes.rater).label("adjudicator"),
            )
            .join_from(Participants, Responses, Participants.id == Responses.participant_id)
            .join(Trials, of_step)
            .outerjoin(Codes, _OF_RESPONSE)
            .where(Participants.run_id == self.run_id, Participants.source == self.source)
            .where(tuple_(Trials.trial, Responses.question).in_(list(self.questions)))
            .group_by(*_KEY, Responses.typed, Participants.token_hash)
            .subquery()
        )


def _in_order(answers: Subquery, *first: Any) -> Select[*tuple[Any, ...]]:
    return select(answers).order_by(*first, answers.c.shuffled, answers.c.step, answers.c.question)


def tally(connection: Connection, pile: Pile) -> Sequence[Coded]:
    """How many `answers` have each combination of question, raters and codes."""
    a = pile.answers().c
    alike = (a.question, a.first_rater, a.second_rater, a.first, a.second, a.final)
    return connection.execute(select(*alike, func.count().label("answers")).group_by(*alike)).all()


def next_for(connection: Connection, pile: Pile, rater: str) -> Coded | None:
    """An answer that has a free seat and that this rater has not coded."""
    a = pile.answers()
    free = _in_order(a).where(a.c.second.is_(None), a.c.first_rater.is_distinct_from(rater))
    return connection.execute(free.limit(1)).first()


def last_of(connection: Connection, pile: Pile, rater: str) -> Key | None:
    """The answer that this rater coded last."""
    theirs = (
        select(Codes.participant_id, Codes.step, Codes.question)
        .join(Participants, Participants.id == Codes.participant_id)
        .where(Participants.run_id == pile.run_id, Participants.source == pile.source)
        .where(Codes.rater == rater, Codes.seat != "adjudicator")
    )
    row = connection.execute(theirs.order_by(Codes.coded_at.desc()).limit(1)).first()
    return (row.participant_id, row.step, row.question) if row else None


def answer(connection: Connection, pile: Pile, key: Key) -> Coded | None:
    """One of the pile's answers."""
    wanted = select(pile.answers()).filter_by(participant_id=key[0], step=key[1], question=key[2])
    return connection.execute(wanted).first()


def disputes(connection: Connection, pile: Pile, offset: int, limit: int) -> Sequence[Coded]:
    """The answers on which the raters differ, the unsettled first."""
    a = pile.answers()
    differing = _in_order(a, a.c.final.is_not(None)).where(a.c.first != a.c.second)
    return connection.execute(differing.offset(offset).limit(limit)).all()


def put(connection: Connection, key: Key, seat: Seat, rater: str, code: str) -> None:
    """Set one seat's code, in a locked run, and mark the person as changed."""
    place = {"participant_id": key[0], "step": key[1], "question": key[2], "seat": seat}
    given = {"rater": rater, "code": code, "coded_at": now()}
    added = upsert(connection.dialect.name, Codes).values(place | given)
    connection.execute(added.on_conflict_do_update(index_elements=list(place), set_=given))
    person = update(Participants).filter_by(id=key[0])
    connection.execute(person.values(revision=Participants.revision + 1))

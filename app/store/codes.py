"""Raters' codes of free text."""

from typing import Any

from sqlalchemy import ColumnElement, case, func, select

from causelab.app.store.tables import Codes, Responses


def _in_seat(seat: str) -> ColumnElement[Any]:
    return func.max(case((Codes.seat == seat, Codes.code)))


FIRST, SECOND, ADJUDICATED = map(_in_seat, ("first", "second", "adjudicator"))
FINAL = func.coalesce(ADJUDICATED, case((FIRST == SECOND, FIRST)))
"""The rule, over one answer's codes: the adjudicator's, or the one that both raters gave."""


def of_response(code: ColumnElement[Any] = FINAL) -> ColumnElement[Any]:
    """A column for a query on `responses`: the answer's final code, or one seat's. Null if none."""
    of_answer = select(code).where(
        Codes.participant_id == Responses.participant_id,
        Codes.step == Responses.step,
        Codes.question == Responses.question,
    )
    return of_answer.correlate(Responses).scalar_subquery()

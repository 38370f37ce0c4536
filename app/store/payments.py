"""Who has been paid."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, Row, and_, func, literal, or_, select, update

from causelab.app.store.participants import INCLUDED
from causelab.app.store.tables import Moment, Participants, now

Payee = Row[*tuple[Any, ...]]


def listed(connection: Connection, run_id: int) -> Sequence[Payee]:
    """A run's live people, oldest first. `payee` is how their recruiter knows them."""
    p = Participants
    wanted = select(
        *(p.id, p.reference, p.recruiter, p.recruiter_id, p.recruiter_session, p.completion_code),
        *(p.state, p.exclusion, p.enrolled_at, p.ended_at, p.paid_at, p.credit_due, p.credit_error),
        # Withdrawing afterwards does not undo having finished.
        or_(p.state == "finished", and_(p.state == "withdrawn", p.steps_done == p.steps)).label(
            "finished"
        ),
        INCLUDED.label("included"),
        func.coalesce(p.recruiter_id, p.completion_code).label("payee"),
    )
    return connection.execute(wanted.filter_by(run_id=run_id, source="live").order_by(p.id)).all()


def set_paid(connection: Connection, ids: Collection[int], paid: bool) -> None:
    """Mark people as paid, which ends any asking for their credit, or take the mark back."""
    people = update(Participants).where(Participants.id.in_(ids))
    if paid:
        first_time = func.coalesce(Participants.paid_at, literal(now(), Moment))
        connection.execute(people.values(paid_at=first_time, credit_due=None, credit_error=None))
    else:
        connection.execute(people.values(paid_at=None))

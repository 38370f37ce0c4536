"""The queue of course credits to be granted."""

from datetime import timedelta

from sqlalchemy import Connection, Row, select, update

from causelab.app.store.tables import Participants, now


def claim(connection: Connection, patience: timedelta) -> Row[int, int, str | None, int] | None:
    """Take one due credit. It falls due again unless its result is noted in time."""
    due = (
        select(Participants.id)
        .where(Participants.credit_due <= now())
        .order_by(Participants.credit_due)
        .limit(1)
        .with_for_update(skip_locked=True)
    )
    if not connection.execute(due).all():
        return None
    taken = update(Participants).where(Participants.id.in_(due))
    taken = taken.values(credit_due=now() + patience, credit_tries=Participants.credit_tries + 1)
    wanted = (
        Participants.id,
        Participants.run_id,
        Participants.recruiter_id,
        Participants.credit_tries,
    )
    return connection.execute(taken.returning(*wanted)).one_or_none()


def note_granted(connection: Connection, participant_id: int) -> None:
    """Mark a person as paid."""
    person = update(Participants).where(Participants.id == participant_id)
    connection.execute(person.values(credit_due=None, credit_error=None, paid_at=now()))


def note_failure(connection: Connection, participant_id: int, error: str, wait: timedelta) -> None:
    """Keep the reason for the researcher, and try again after a wait."""
    waiting = update(Participants).where(
        Participants.id == participant_id, Participants.credit_due.is_not(None)
    )
    connection.execute(waiting.values(credit_due=now() + wait, credit_error=error))

"""State that guards every server alike: secret keys and counts of attempts."""

import secrets
from datetime import timedelta

from sqlalchemy import Connection, case, delete, select

from causelab.app.store.database import upsert
from causelab.app.store.tables import Secrets, Throttles, now


def secret(connection: Connection, name: str) -> str:
    """A random key, made on first use."""
    made = upsert(connection, Secrets).values(name=name, value=secrets.token_hex(32))
    connection.execute(made.on_conflict_do_nothing())
    return connection.execute(select(Secrets.value).where(Secrets.name == name)).scalar_one()


def count_attempt(connection: Connection, key: str, window: timedelta) -> int:
    """Count an attempt, and return how many the current window holds."""
    over = Throttles.resets_at <= now()
    first = upsert(connection, Throttles).values(key=key, attempts=1, resets_at=now() + window)
    counted = first.on_conflict_do_update(
        index_elements=[Throttles.key],
        set_={
            "attempts": case((over, 1), else_=Throttles.attempts + 1),
            "resets_at": case((over, first.excluded.resets_at), else_=Throttles.resets_at),
        },
    )
    return connection.execute(counted.returning(Throttles.attempts)).scalar_one()


def forget_attempts(connection: Connection, key: str | None = None) -> None:
    """Drop one key's count, or every count whose window is over."""
    which = Throttles.key == key if key else Throttles.resets_at <= now()
    connection.execute(delete(Throttles).where(which))

"""State that guards every server alike: secret keys and counts of attempts."""

import secrets
from datetime import timedelta

from sqlalchemy import Connection, Insert, bindparam, case, delete, select

from causelab.app.store.database import insert_new, upsert
from causelab.app.store.prepared import Prepared
from causelab.app.store.tables import Secrets, Throttles, now


def secret(connection: Connection, name: str) -> str:
    """A random key, made on first use."""
    insert_new(connection, Secrets, {"name": name, "value": secrets.token_hex(32)})
    return connection.execute(select(Secrets.value).where(Secrets.name == name)).scalar_one()


def count_attempt(connection: Connection, key: str, window: timedelta) -> int:
    """Count an attempt, and return how many the current window holds."""
    first = {"key": key, "attempts": 1, "resets_at": now() + window, "now": now()}
    return int(_counting.rows(connection, first)[0][0])


@Prepared
def _counting(dialect: str) -> Insert:
    first, over = upsert(dialect, Throttles), Throttles.resets_at <= bindparam("now")
    counted = first.on_conflict_do_update(
        index_elements=[Throttles.key],
        set_={
            "attempts": case((over, 1), else_=Throttles.attempts + 1),
            "resets_at": case((over, first.excluded.resets_at), else_=Throttles.resets_at),
        },
    )
    return counted.returning(Throttles.attempts)


def forget_attempts(connection: Connection, key: str) -> None:
    """Drop one key's count, and with it every count whose window is over."""
    done = (Throttles.key == key) | (Throttles.resets_at <= now())
    connection.execute(delete(Throttles).where(done))

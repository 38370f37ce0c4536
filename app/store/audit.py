"""The audit log."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, insert, select

from causelab.app.store.tables import Audit

COMMAND_LINE = "command line"


def log(connection: Connection, actor: str, action: str, subject: str, detail: str = "") -> None:
    """Add an entry."""
    entry = {"actor": actor, "action": action, "subject": subject, "detail": detail}
    connection.execute(insert(Audit), entry)


def entries(connection: Connection, offset: int, limit: int) -> Sequence[Row[Any]]:
    """Entries, the newest first."""
    newest_first = select(Audit).order_by(Audit.id.desc())
    return connection.execute(newest_first.offset(offset).limit(limit)).all()

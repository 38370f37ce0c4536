"""Accounts."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, delete, select, update

from causelab.app.store.database import insert_new
from causelab.app.store.tables import Accounts, Role, now


@dataclass(frozen=True)
class Account:
    """A row of `accounts`."""

    id: int
    name: str
    role: Role
    password_hash: str | None
    session_key: str
    link_hash: str | None
    link_expires_at: datetime | None
    created_at: datetime


_ACCOUNTS: Select[*tuple[Any, ...]] = select(*Accounts.__table__.columns)


def listed(connection: Connection) -> list[Account]:
    """Every account, by name."""
    return [Account(*row) for row in connection.execute(_ACCOUNTS.order_by(Accounts.name))]


def by_name(connection: Connection, name: str) -> Account | None:
    """The account with this name."""
    return _one(connection, Accounts.name == name)


def by_session(connection: Connection, session_key: str) -> Account | None:
    """The account that a session belongs to."""
    return _one(connection, Accounts.session_key == session_key)


def by_link(connection: Connection, link_hash: str) -> Account | None:
    """The account of an unexpired link, locked so that the link is used once."""
    wanted = _ACCOUNTS.filter_by(link_hash=link_hash).where(Accounts.link_expires_at > now())
    row = connection.execute(wanted.with_for_update()).first()
    return Account(*row) if row else None


def _one(connection: Connection, condition: ColumnElement[bool]) -> Account | None:
    row = connection.execute(_ACCOUNTS.where(condition)).first()
    return Account(*row) if row else None


def add(connection: Connection, **columns: Any) -> bool:
    """Add an account unless its name is taken, and say whether it went in."""
    return insert_new(connection, Accounts, columns)


def change(connection: Connection, name: str, **columns: Any) -> Account | None:
    """Change an account's columns, if it exists."""
    connection.execute(update(Accounts).filter_by(name=name).values(columns))
    return by_name(connection, name)


def remove(connection: Connection, name: str) -> None:
    """Delete an account."""
    connection.execute(delete(Accounts).filter_by(name=name))

"""Making accounts, and proving that one is yours."""

import re
import secrets
from datetime import timedelta
from typing import Any, get_args

from sqlalchemy import Connection
from werkzeug.security import check_password_hash, generate_password_hash

from causelab.app.errors import Conflict, NotFound, Refusal, TooMany
from causelab.app.participation.enrol import digest
from causelab.app.store import accounts, audit, guards
from causelab.app.store.accounts import Account
from causelab.app.store.database import Database
from causelab.app.store.tables import Role, now
from causelab.app.studies.mistakes import unknown

ROLES: tuple[Role, ...] = get_args(Role)
DEMO = "demo"
"""The account of `causelab demo`. It has no password, and no other server honours it."""
NAME = r"[a-z0-9][a-z0-9._@+-]{0,99}"
SHORTEST_PASSWORD = 12
LINK_LIFETIME = timedelta(days=2)
TRIES_FOR_A_NAME, NAME_WINDOW = 10, timedelta(minutes=15)
TRIES_IN_ALL, SERVER_WINDOW = 120, timedelta(minutes=1)


class WrongPassword(Refusal):
    """The same answer whether or not the name exists."""

    status = 401

    def __init__(self) -> None:
        super().__init__("That name and password do not match. An admin can reset the password.")


def listed(database: Database) -> list[Account]:
    """Every account but the demo's."""
    with database.single() as connection:
        return [account for account in accounts.listed(connection) if account.name != DEMO]


def create(
    database: Database, name: str, role: Role, actor: str, password: str | None = None
) -> str | None:
    """Make an account. With no password, return the path of a link at which to choose one."""
    name = _plain(name)
    if not re.fullmatch(NAME, name):
        raise Refusal("A name has up to 100 letters, digits and . _ @ + -, with no spaces.")
    columns, link = _credentials(password)
    with database.write() as connection:
        if name == DEMO or not accounts.add(connection, name=name, role=role, **columns):
            raise Conflict(f"The name '{name}' is taken. Choose another.")
        audit.log(connection, actor, "create account", name, role)
    return link


def reset(database: Database, name: str, actor: str, password: str | None = None) -> str | None:
    """Replace a password and end the account's sessions. With no password, return a link's path."""
    columns, link = _credentials(password)
    with database.write() as connection:
        _renew(connection, _existing(connection, name), actor, columns)
    return link


def set_role(database: Database, name: str, role: Role, actor: str) -> None:
    """Change what an account may do, from its next request on."""
    with database.write() as connection:
        name = _existing(connection, name)
        accounts.change(connection, name, role=role)
        audit.log(connection, actor, "change role", name, role)


def remove(database: Database, name: str, actor: str) -> None:
    """Delete an account. Its codes and audit entries stay."""
    with database.write() as connection:
        name = _existing(connection, name)
        accounts.remove(connection, name)
        audit.log(connection, actor, "remove account", name)


def demo_link(database: Database) -> str:
    """The path of a link that signs in to `causelab demo`, once."""
    columns, link = _credentials(None)
    with database.write() as connection:
        if not accounts.add(connection, name=DEMO, role="admin", **columns):
            accounts.change(connection, DEMO, **columns)
    assert link
    return link


def holder_of_link(database: Database, token: str) -> Account:
    """The account that a link is for. Looking does not use the link up."""
    with database.single() as connection:
        return _linked(connection, token)


def use_link(database: Database, token: str, password: str | None) -> Account:
    """Use a link up, and set the password that its holder chose."""
    columns = _NO_LINK if password is None else _credentials(password)[0]
    with database.write() as connection:
        name = _linked(connection, token).name
        return _renew(connection, name, name, columns)


def sign_in(database: Database, name: str, password: str) -> Account:
    """The account with this name and password. Tries are counted by name, never by address."""
    name = _plain(name)
    with database.single() as connection:
        if guards.count_attempt(connection, "sign in", SERVER_WINDOW) > TRIES_IN_ALL:
            raise TooMany("Too many people are trying to sign in. Try again in a minute.")
        if guards.count_attempt(connection, _tries_key(name), NAME_WINDOW) > TRIES_FOR_A_NAME:
            raise TooMany(
                "Too many tries for this name. Wait 15 minutes, or ask an admin for a reset."
            )
        account = accounts.by_name(connection, name) if re.fullmatch(NAME, name) else None
    if not (account and account.password_hash):
        generate_password_hash(password)  # Take as long as for a name that exists.
        raise WrongPassword
    if not check_password_hash(account.password_hash, password):
        raise WrongPassword
    with database.single() as connection:
        guards.forget_attempts(connection, _tries_key(name))
    return account


def sign_out(database: Database, account: Account) -> None:
    """End all of an account's sessions, so that a copied cookie is worth nothing."""
    with database.single() as connection:
        accounts.change(connection, account.name, session_key=secrets.token_urlsafe())


def with_session(database: Database, session_key: str) -> Account | None:
    """The account that a session belongs to."""
    with database.single() as connection:
        return accounts.by_session(connection, session_key)


_NO_LINK: dict[str, Any] = {"link_hash": None, "link_expires_at": None}


def _credentials(password: str | None) -> tuple[dict[str, Any], str | None]:
    """The columns of a new password, or else those of a new link, with its path."""
    columns = _NO_LINK | {"session_key": secrets.token_urlsafe(), "password_hash": None}
    if password is None:
        token = secrets.token_urlsafe()
        columns |= {"link_hash": digest(token), "link_expires_at": now() + LINK_LIFETIME}
        return columns, f"/admin/welcome/{token}"
    if len(password) < SHORTEST_PASSWORD:
        raise Refusal(f"A password needs at least {SHORTEST_PASSWORD} characters.")
    return columns | {"password_hash": generate_password_hash(password)}, None


def _renew(connection: Connection, name: str, actor: str, columns: dict[str, Any]) -> Account:
    account = accounts.change(connection, name, **columns)
    assert account
    guards.forget_attempts(connection, _tries_key(name))
    if name != DEMO:
        action = "set password" if account.password_hash else "reset password"
        audit.log(connection, actor, action, name)
    return account


def _linked(connection: Connection, token: str) -> Account:
    if account := accounts.by_link(connection, digest(token)):
        return account
    raise NotFound(
        "This link has been used or has expired. Ask an admin for another, or restart the demo."
    )


def _existing(connection: Connection, name: str) -> str:
    names = [account.name for account in accounts.listed(connection) if account.name != DEMO]
    if _plain(name) in names:
        return _plain(name)
    if not names:
        raise NotFound("There are no accounts yet. Make one: causelab account create NAME")
    raise NotFound(unknown("account", name, names))


def _plain(name: str) -> str:
    return name.strip().lower()


def _tries_key(name: str) -> str:
    # People type passwords into the wrong box, so the name is not kept as typed.
    return f"sign in {digest(name)}"

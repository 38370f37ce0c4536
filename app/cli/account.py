"""`causelab account`."""

import sys
from typing import TYPE_CHECKING

import click

from causelab.app.cli._output import json_option, show, table

if TYPE_CHECKING:
    from causelab.app.store.tables import Role

_ROLE = click.Choice(["admin", "researcher", "rater"])
_link_option = click.option(
    "--link", is_flag=True, help="Print a one-time link at which its owner chooses the password."
)


@click.group("account")
def command() -> None:
    """Manage who may sign in to the dashboard."""


@command.command("list")
@json_option
def list_accounts(as_json: bool) -> None:
    """List the accounts."""
    from causelab.app import accounts
    from causelab.app.store.database import Database

    rows = [(account.name, account.role) for account in accounts.listed(Database.open())]
    show(
        as_json,
        [{"name": name, "role": role} for name, role in rows],
        table(["Name", "Role"], rows) if rows else "No accounts yet: causelab account create NAME",
    )


@command.command()
@click.argument("name")
@click.option("--role", type=_ROLE, help="By default researcher, or admin if there is none.")
@_link_option
@json_option
def create(name: str, role: "Role | None", link: bool, as_json: bool) -> None:
    """Make an account. The password is asked for, or read from standard input."""
    from causelab.app import accounts
    from causelab.app.store.audit import COMMAND_LINE
    from causelab.app.store.database import Database

    database = Database.open()
    has_admin = any(account.role == "admin" for account in accounts.listed(database))
    role = role or ("researcher" if has_admin else "admin")
    path = accounts.create(database, name, role, COMMAND_LINE, None if link else _password())
    _report(as_json, {"name": name, "role": role}, f"Made the {role} account {name}.", path)


@command.command()
@click.argument("name")
@_link_option
@json_option
def reset(name: str, link: bool, as_json: bool) -> None:
    """Replace a password, and sign the account out everywhere."""
    from causelab.app import accounts
    from causelab.app.store.audit import COMMAND_LINE
    from causelab.app.store.database import Database

    path = accounts.reset(Database.open(), name, COMMAND_LINE, None if link else _password())
    _report(as_json, {"name": name}, f"Reset the password of {name}.", path)


@command.command("role")
@click.argument("name")
@click.argument("role", type=_ROLE)
@json_option
def set_role(name: str, role: "Role", as_json: bool) -> None:
    """Change an account's role."""
    from causelab.app import accounts
    from causelab.app.store.audit import COMMAND_LINE
    from causelab.app.store.database import Database

    accounts.set_role(Database.open(), name, role, COMMAND_LINE)
    show(as_json, {"name": name, "role": role}, f"{name} now has the {role} role.")


@command.command()
@click.argument("name")
@json_option
def remove(name: str, as_json: bool) -> None:
    """Delete an account. Its codes and audit entries stay."""
    from causelab.app import accounts
    from causelab.app.store.audit import COMMAND_LINE
    from causelab.app.store.database import Database

    accounts.remove(Database.open(), name, COMMAND_LINE)
    show(as_json, {"name": name}, f"Removed the account {name}.")


def _password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))


def _report(as_json: bool, facts: dict[str, str], done: str, path: str | None) -> None:
    from causelab.app.settings import Settings

    if path:
        facts = facts | {"link": Settings.from_environment().public_url + path}
        done += f" Choose its password at this address on the server, once:\n{facts['link']}"
    show(as_json, facts, done)

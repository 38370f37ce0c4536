"""Managing accounts. An admin never learns anyone's password: its owner chooses it at a link."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from causelab.app import accounts
from causelab.app.errors import Refusal
from causelab.app.store.tables import Role
from causelab.app.studies.mistakes import unknown
from causelab.app.web.admin._access import actor, allow
from causelab.app.web.context import database

blueprint = Blueprint("accounts", __name__, url_prefix="/accounts")


@blueprint.get("")
@allow("admin")
def page(link: str | None = None, error: Refusal | None = None) -> ResponseReturnValue:
    """Every account. A new link is shown once, as only its hash is kept."""
    shown = render_template(
        "admin/accounts.html",
        accounts=accounts.listed(database()),
        link=link and request.url_root.rstrip("/") + link,
        error=error,
    )
    return shown, error.status if error else 200


@blueprint.post("")
@allow("admin")
def create() -> ResponseReturnValue:
    """Make an account."""
    try:
        return page(link=accounts.create(database(), request.form["name"], _role(), actor()))
    except Refusal as refusal:
        return page(error=refusal)


@blueprint.post("/reset")
@allow("admin")
def reset() -> ResponseReturnValue:
    """Void an account's password and sessions."""
    return page(link=accounts.reset(database(), _someone_else(), actor()))


@blueprint.post("/role")
@allow("admin")
def set_role() -> ResponseReturnValue:
    """Change an account's role."""
    accounts.set_role(database(), name := _someone_else(), _role(), actor())
    flash(f"{name} now has the {_role()} role.")
    return redirect(url_for(".page"), 303)


@blueprint.post("/remove")
@allow("admin")
def remove() -> ResponseReturnValue:
    """Delete an account."""
    accounts.remove(database(), name := _someone_else(), actor())
    flash(f"The account {name} is removed.")
    return redirect(url_for(".page"), 303)


def _someone_else() -> str:
    if (name := request.form["name"].strip().lower()) == actor():
        raise Refusal("Another admin must do that, so that you cannot lock yourself out.")
    return name


def _role() -> Role:
    if (role := request.form["role"]) not in accounts.ROLES:
        raise Refusal(unknown("role", role, accounts.ROLES))
    return role

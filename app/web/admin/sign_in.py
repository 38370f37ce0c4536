"""Signing in and out, and choosing a password."""

import re

from flask import Blueprint, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from causelab.app import accounts
from causelab.app.errors import NotFound, Refusal
from causelab.app.store.accounts import Account
from causelab.app.web.admin._access import PREFIX, account, allow, honoured, public, start_session
from causelab.app.web.context import database, settings

blueprint = Blueprint("sign_in", __name__)


@blueprint.route("/sign-in", methods=["GET", "POST"])
@public
def form() -> ResponseReturnValue:
    """Ask for a name and password."""
    error = None
    if request.method == "POST":
        try:
            return _enter(
                accounts.sign_in(database(), request.form["name"], request.form["password"])
            )
        except Refusal as refusal:
            error = refusal
    page = render_template(
        "admin/sign_in.html",
        error=error,
        nobody=not accounts.listed(database()),
        demo=settings().demo,
    )
    return page, error.status if error else 200


@blueprint.route("/welcome/<token>", methods=["GET", "POST"])
@public
def welcome(token: str) -> ResponseReturnValue:
    """A one-time link. Only choosing a password uses it up, so a mail scanner cannot."""
    holder = accounts.holder_of_link(database(), token)
    if not honoured(holder):
        raise NotFound("This link is for the demo. Start it with: causelab demo")
    if holder.name == accounts.DEMO:
        return _enter(accounts.use_link(database(), token, None))
    error = None
    if request.method == "POST":
        try:
            return _enter(accounts.use_link(database(), token, _new_password()))
        except Refusal as refusal:
            error = refusal
    page = render_template("admin/password.html", name=holder.name, error=error)
    return page, error.status if error else 200


@blueprint.route("/password", methods=["GET", "POST"])
@allow(*accounts.ROLES)
def password() -> ResponseReturnValue:
    """Change one's own password."""
    name, error = account().name, None
    if request.method == "POST":
        try:
            accounts.sign_in(database(), name, request.form["current"])
            accounts.reset(database(), name, name, chosen := _new_password())
            onward = _enter(accounts.sign_in(database(), name, chosen))
            flash("Your password is changed, and your other browsers are signed out.")
            return onward
        except Refusal as refusal:
            error = refusal
    page = render_template("admin/password.html", name=name, error=error, changing=True)
    return page, error.status if error else 200


@blueprint.post("/sign-out")
@allow(*accounts.ROLES)
def sign_out() -> ResponseReturnValue:
    """Sign out, in every browser."""
    accounts.sign_out(database(), account())
    session.clear()
    return redirect(url_for(".form"), 303)


def _new_password() -> str:
    if request.form["password"] != request.form["again"]:
        raise Refusal("The two passwords differ. Type the same one twice.")
    return request.form["password"]


def _enter(holder: Account) -> ResponseReturnValue:
    start_session(holder)
    wanted = request.args.get("next", "")
    inside = re.escape(request.script_root + PREFIX) + r"(/[\w-]+)*/?(\?[!-~]*)?"
    safe = re.fullmatch(inside, wanted, re.ASCII)
    return redirect(wanted if safe else url_for("admin.runs.home"), 303)

"""Who may open which page. A view that says nothing is for admins and researchers."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any, TypeVar

from flask import (
    Blueprint,
    Flask,
    Request,
    Response,
    current_app,
    g,
    redirect,
    request,
    session,
    url_for,
)
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import validate_csrf

from causelab.app import accounts
from causelab.app.errors import Refusal
from causelab.app.store.accounts import Account
from causelab.app.store.tables import Role
from causelab.app.web.context import database, settings

PREFIX = "/admin"
SESSION_LIFETIME = timedelta(hours=12)
View = TypeVar("View", bound=Callable[..., Any])


class SignedOut(Refusal):
    """The request needs a sign-in."""

    status = 401


class Forbidden(Refusal):
    """The account may not do this."""

    status = 403


def _marking(name: str, value: object) -> Callable[[View], View]:
    def mark(view: View) -> View:
        setattr(view, name, value)
        return view

    return mark


def allow(*roles: Role) -> Callable[[View], View]:
    """Open a view to exactly these roles."""
    return _marking("roles", roles)


def public(view: View) -> View:
    """Open a view to anyone."""
    view.is_public = True  # type: ignore[attr-defined]
    return view


def accepts(largest_body: int) -> Callable[[View], View]:
    """Let a view take a body of this many bytes from someone who is signed in."""
    return _marking("largest_body", largest_body)


def account() -> Account:
    """Who is signed in."""
    found: Account = g.account
    return found


def actor() -> str:
    """The name for the audit log."""
    return account().name


def may_open(endpoint: str) -> bool:
    """Whether the page exists and whoever is signed in may open it."""
    view = current_app.view_functions.get(endpoint)
    roles = getattr(view, "roles", ("admin", "researcher"))
    return bool(view and g.get("account") and account().role in roles)


def honoured(account: Account) -> bool:
    """Whether this server lets the account in."""
    return account.name != accounts.DEMO or settings().demo


def start_session(account: Account) -> None:
    """Sign in, with a new CSRF token."""
    session.clear()
    session["key"] = account.session_key


class _DashboardSessions(SecureCookieSessionInterface):
    """A cookie for the dashboard alone: participants are sent none, and theirs are never read."""

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        return super().open_session(app, request) if request.path.startswith(PREFIX) else None

    def get_cookie_path(self, app: Flask) -> str:
        return request.script_root + PREFIX

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def guard(app: Flask, dashboard: Blueprint) -> None:
    """Check the role and the CSRF token before each of the dashboard's views."""
    app.session_interface = _DashboardSessions()
    app.config.update(
        SESSION_COOKIE_NAME="causelab",
        SESSION_COOKIE_SAMESITE="Lax",
        PERMANENT_SESSION_LIFETIME=SESSION_LIFETIME,
        WTF_CSRF_TIME_LIMIT=None,
    )
    dashboard.before_request(_check)
    dashboard.after_request(_uncached)


def _uncached(response: Response) -> Response:
    # Flask would let a shared cache keep a file that `send_file` sends.
    response.headers["Cache-Control"] = "no-store"
    return response


def _check() -> ResponseReturnValue | None:
    assert request.endpoint
    view = current_app.view_functions[request.endpoint]
    found = accounts.with_session(database(), session["key"]) if "key" in session else None
    g.account = found if found and honoured(found) else None
    reading = request.method in ("GET", "HEAD", "OPTIONS")
    if not hasattr(view, "is_public"):
        if not g.account and reading:
            wanted = request.script_root + request.full_path.removesuffix("?")
            return redirect(url_for("admin.sign_in.form", next=wanted))
        if not g.account:
            raise SignedOut("You are signed out. Sign in in another tab, then go back and retry.")
        if not may_open(request.endpoint):
            raise Forbidden(f"This is closed to the {account().role} role. An admin can change it.")
    if not reading:
        if largest_body := getattr(view, "largest_body", None):
            request.max_content_length = request.max_form_memory_size = largest_body
        token = request.headers.get("X-CSRFToken") or request.form.get("csrf_token")
        try:
            validate_csrf(token)  # type: ignore[no-untyped-call]
        except ValueError:
            raise Forbidden("This form is out of date. Go back, reload it and retry.") from None
    # Postgres can neither store nor look for it.
    if any("\0" in text for text in (request.path, *request.values.values())):
        raise Refusal("The text has a NUL character, which cannot be stored. Retype it.")
    return None

"""The list of runs, and the number that live pages watch."""

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from causelab.app.accounts import ROLES
from causelab.app.store import overview
from causelab.app.web.admin._access import account, allow
from causelab.app.web.admin._pages import visible_runs
from causelab.app.web.context import database

blueprint = Blueprint("runs", __name__)


@blueprint.get("/")
@allow(*ROLES)
def home() -> ResponseReturnValue:
    """Every run with its progress. A rater goes straight to the coding page."""
    if account().role == "rater":
        return redirect(url_for("admin.rating.queues"))
    with database().single() as connection:
        revision, places = overview.revision(connection), overview.places(connection)
    return render_template("admin/runs.html", revision=revision, runs=visible_runs(), places=places)


@blueprint.get("/revision")
@blueprint.get("/runs/<slug>/revision")
def revision(slug: str | None = None) -> dict[str, int]:
    """A number that rises when the run changes, or with no slug, any run."""
    with database().single() as connection:
        return {"revision": overview.revision(connection, slug)}

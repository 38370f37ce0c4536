"""The audit log."""

from flask import Blueprint, render_template

from causelab.app.store import audit
from causelab.app.web.admin._access import allow
from causelab.app.web.admin._pages import Paging
from causelab.app.web.context import database

blueprint = Blueprint("audit", __name__)


@blueprint.get("/audit")
@allow("admin")
def page() -> str:
    """Who did what, the newest first."""
    paging = Paging.requested()
    with database().single() as connection:
        entries = audit.entries(connection, *paging.window)
    return render_template("admin/audit.html", entries=entries, paging=paging)

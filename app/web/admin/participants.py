"""A run's people: their count from arrival to inclusion, and their list."""

from collections import Counter

from flask import Blueprint, request

from causelab.app.store import overview, roster
from causelab.app.web.admin._pages import Paging, render_run, selection_at
from causelab.app.web.context import database

blueprint = Blueprint("participants", __name__)


@blueprint.get("/runs/<slug>/participants")
def page(slug: str) -> str:
    """Count one source's people by condition, and list a page of them."""
    selection, paging = selection_at(slug), Paging.requested()
    run, source = selection.run, selection.source
    search = roster.Search(*(request.args.get(key, "").strip() for key in ("q", "group", "status")))
    with database().read() as connection:
        statuses = roster.statuses(connection, run.id, source)
        people = roster.listed(connection, run.id, source, search, *paging.window)
        departures = overview.departures(connection, run.id) if source == "live" else {}
    return render_run(
        "admin/participants.html",
        selection,
        statuses=statuses,
        totals=sum(statuses.values(), Counter[str]()),
        departures=departures,
        people=people,
        search=search,
        paging=paging,
    )

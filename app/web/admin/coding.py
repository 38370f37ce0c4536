"""A run's coding: how far it is, how well the raters agree, and what is left to settle."""

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from causelab.app import coding
from causelab.app.store import codes
from causelab.app.web.admin._access import actor
from causelab.app.web.admin._pages import Paging, answer_key, render_run, selection_at
from causelab.app.web.context import database

blueprint = Blueprint("coding", __name__)


@blueprint.get("/runs/<slug>/coding")
def page(slug: str) -> str:
    """Progress, kappa and disagreements. The adjudicator, too, sees no condition."""
    selection, paging = selection_at(slug), Paging.requested()
    with database().read() as connection:
        progress = coding.progress_of(connection, selection)
        differing = codes.disputes(connection, coding.pile_of(selection), *paging.window)
        disputes = [(answer, coding.question_of(connection, answer)) for answer in differing]
    return render_run(
        "admin/coding.html", selection, progress=progress, disputes=disputes, paging=paging
    )


@blueprint.post("/runs/<slug>/coding")
def adjudicate(slug: str) -> ResponseReturnValue:
    """Settle a disagreement."""
    selection = selection_at(slug)
    coding.adjudicate(database(), selection, answer_key(), actor(), request.form["code"])
    return redirect(url_for(".page", slug=slug, source=selection.source, _anchor="disputes"), 303)

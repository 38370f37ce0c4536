"""A run's state, links, previews and options."""

import secrets
from dataclasses import asdict
from typing import Literal

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from causelab.app.analysis.populations import origins
from causelab.app.errors import Refusal
from causelab.app.participation.recruiters import recruiters_of
from causelab.app.runs import change_run, set_state
from causelab.app.simulate import simulate
from causelab.app.web.admin._access import actor
from causelab.app.web.admin._pages import render_run, run_at, run_url, selection_at
from causelab.app.web.admin._run_form import RunForm
from causelab.app.web.context import database
from causelab.app.web.preview import preview_url

blueprint = Blueprint("settings", __name__)
MOST_SIMULATED = 500


@blueprint.route("/runs/<slug>/settings", methods=["GET", "POST"])
def page(slug: str) -> ResponseReturnValue:
    """Show a run's settings, or save its options."""
    selection = selection_at(slug)
    run = selection.run
    form, error = RunForm.showing(asdict(run)), None
    if request.method == "POST":
        form = RunForm(request.form)
        try:
            change_run(database(), run, form.options(), actor())
            flash("The options are saved.")
            return redirect(url_for(".page", slug=slug), 303)
        except Refusal as refusal:
            error = refusal
    address = url_for("participant.study", slug=slug, _external=True)
    shown = render_run(
        "admin/settings.html",
        selection,
        form=form,
        error=error,
        links={each.label: each.link(address) for each in recruiters_of(run.recruiters).values()},
        previews={group: preview_url(run, group) for group in run.design.groups},
        origins=origins(run.design),
        most_simulated=MOST_SIMULATED,
    )
    return shown, error.status if error else 200


@blueprint.post("/runs/<slug>/state/<any(open, paused, closed):state>")
def change_state(slug: str, state: Literal["open", "paused", "closed"]) -> ResponseReturnValue:
    """Open, pause or close a run."""
    run = run_at(slug)
    try:
        set_state(database(), run, state, actor())
    except Refusal as refusal:
        flash(str(refusal), "bad")
    return redirect(url_for(".page", slug=slug), 303)


@blueprint.post("/runs/<slug>/simulate")
def add_simulated(slug: str) -> ResponseReturnValue:
    """Add simulated people, and show their results."""
    run, people = run_at(slug), request.form.get("people", 0, int)
    if not 0 < people <= MOST_SIMULATED:
        raise Refusal(
            f"Add from 1 to {MOST_SIMULATED} people here, or more with causelab simulate."
        )
    simulate(database(), run, people, secrets.randbits(32), request.form.get("origin") or None)
    flash(f"Added {people} simulated {'person' if people == 1 else 'people'}.")
    return redirect(run_url(run, source="simulated"), 303)

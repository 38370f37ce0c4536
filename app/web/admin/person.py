"""One participant: their answers, their trials as shown, and whether they count."""

from typing import Any, Literal

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from causelab.app.errors import NotFound, Refusal
from causelab.app.participation import standing
from causelab.app.payments import credit_status
from causelab.app.runs import Selection
from causelab.app.store import participants, records, roster
from causelab.app.store.participants import Participant
from causelab.app.store.runs import Run
from causelab.app.studies.outline import models_of
from causelab.app.studies.plan import Plan
from causelab.app.studies.records import as_shown
from causelab.app.web.admin._access import actor
from causelab.app.web.admin._pages import person_at, render_run, run_at
from causelab.app.web.context import database

blueprint = Blueprint("person", __name__, url_prefix="/runs/<slug>/participants/<reference>")


@blueprint.get("")
def page(slug: str, reference: str) -> str:
    """Everything stored about a person."""
    run = run_at(slug)
    person = person_at(run, reference)
    return _render("admin/person.html", run, person, _plan_of(person))


@blueprint.get("/steps/<int:position>")
def step(slug: str, reference: str, position: int) -> str:
    """One step as it was shown, with its answers and its events' timing."""
    run = run_at(slug)
    person = person_at(run, reference)
    plan = _plan_of(person)
    with database().single() as connection:
        recorded = records.records_of(connection, person.id)
    if position not in recorded or not plan:
        raise NotFound("This person has no record of that step.")
    played = plan[position].played
    shown = played and as_shown(played, recorded[position].viewing).model_dump(exclude_none=True)
    return _render(
        "admin/step.html", run, person, plan, position=position, recorded=recorded, timeline=shown
    )


@blueprint.post("/<any(exclude, restore):change>")
def change_standing(
    slug: str, reference: str, change: Literal["exclude", "restore"]
) -> ResponseReturnValue:
    """Exclude or restore a person, with a reason."""
    person = person_at(run_at(slug), reference)
    if person.state == "withdrawn":
        raise Refusal("This person's answers are erased, so they are in no analysis.")
    act = standing.exclude if change == "exclude" else standing.restore
    act(database(), person, request.form["reason"], actor())
    flash(f"{reference} is {change}d.")
    return _back_to(slug, person)


@blueprint.post("/erase")
def erase(slug: str, reference: str) -> ResponseReturnValue:
    """Erase a person for good."""
    person = person_at(run_at(slug), reference)
    standing.erase(database(), person, actor())
    flash(f"The answers and recruiter's id of {reference} are erased.")
    return _back_to(slug, person)


def _back_to(slug: str, person: Participant) -> ResponseReturnValue:
    address = url_for(".page", slug=slug, reference=person.reference, source=person.source)
    return redirect(address, 303)


def _plan_of(person: Participant) -> Plan:
    with database().single() as connection:
        return participants.plans_of(connection, [person.id]).get(person.id, [])


def _render(template: str, run: Run, person: Participant, plan: Plan, **context: Any) -> str:
    with database().read() as connection:
        dossier = roster.dossier(connection, person.id)
    scored = {model for _, _, model in dossier.scores}
    return render_run(
        template,
        Selection(run, person.source),
        under="participants",
        dossier=dossier,
        person=dossier.person,
        credit=credit_status(dossier.person),
        plan=plan,
        models=[model for model in models_of(run.design) if model.id in scored],
        **context,
    )

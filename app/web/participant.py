"""The participant's page and the requests that its player makes. docs/api.md describes them."""

from dataclasses import asdict
from typing import Annotated, Any, Literal
from wsgiref.types import WSGIEnvironment

from flask import Blueprint, render_template, request, url_for
from pydantic import Field

from causelab.app.errors import NotFound, Refusal
from causelab.app.participation import standing
from causelab.app.participation.debrief import debrief
from causelab.app.participation.enrol import Arrival, Device, NoPlace, UnknownToken, digest, enrol
from causelab.app.participation.record import person_with, progress_of
from causelab.app.participation.recruiters import Ending, Exit, Origin, origin_of, recruiters_of
from causelab.app.runs import run_named, study_of
from causelab.app.store import records, runs
from causelab.app.store.runs import Run
from causelab.app.studies.declared import Declared
from causelab.app.studies.percent import read_percent
from causelab.app.studies.records import Typed
from causelab.app.studies.wording import as_html
from causelab.app.web.context import database, settings
from causelab.app.web.preview import previewed_group

blueprint = Blueprint("participant", __name__)
Json = dict[str, Any]
SHORTEST_TOKEN = 32


class Joining(Declared):
    consent_hash: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
    device: Device


class Leaving(Declared):
    ending: Literal["no-consent", "incompatible-device", "screened-out"]


class Typing(Declared):
    typed: Typed


def token_in(environ: WSGIEnvironment) -> str:
    """The person's secret, from a request."""
    token: str = environ.get("HTTP_AUTHORIZATION", "").removeprefix("Bearer ")
    if len(token) < SHORTEST_TOKEN:
        raise UnknownToken
    return token


def _entrance(slug: str) -> tuple[Run, Origin, str | None]:
    """The run that the address names, who sent the person, and the group that they preview."""
    run = run_named(database(), slug)
    if signed := request.args.get("preview"):
        return run, Origin(), previewed_group(run, signed)
    if run.state == "draft" or (run.demo and not settings().demo):
        raise NotFound("This study is not open yet. Check the link, or come back later.")
    return run, origin_of(recruiters_of(run.recruiters), request.args), None


def _ending(run_id: int, recruiter: str | None, ending: Ending, code: str | None = None) -> Json:
    if not recruiter:
        return {"ending": ending, "exit": Exit()}
    with database().single() as connection:
        recruiters = recruiters_of(runs.recruiters(connection, run_id))
    return {"ending": ending, "exit": recruiters[recruiter].exit(ending, code)}


def _turn_away(run: Run, origin: Origin, ending: Ending) -> Json:
    if origin.recruiter:
        with database().single() as connection:
            runs.count_departure(connection, run.id, ending)
    return _ending(run.id, origin.recruiter, ending)


@blueprint.get("/s/<slug>")
def study(slug: str) -> str:
    """The consent page, which holds the player. Looking at it stores nothing."""
    run, origin, preview = _entrance(slug)
    config = {
        "run_url": url_for(".study", slug=slug),
        "api_url": f"{request.script_root}/api",
        "visitor": f"{run.slug} {run.created_at.isoformat()} {origin.recruiter} {origin.id}",
        "recruiter": origin.recruiter,
        "preview": preview is not None,
        "open": run.state == "open" or preview is not None,
        "consent_hash": digest(run.consent),
        "contact": run.contact,
        "min_width": run.study.quality.min_width,
        "when_hidden": run.study.quality.when_hidden,
        "messages": run.study.messages.model_dump(),
    }
    return render_template(
        "participant/study.html", study=run.study, consent=as_html(run.consent), player=config
    )


@blueprint.post("/s/<slug>/enrol")
def join(slug: str) -> Json:
    """Take a place after consent, or resume."""
    joining = Joining.model_validate_json(request.get_data())
    run, origin, preview = _entrance(slug)
    source: Literal["preview", "live"] = "preview" if preview else "live"
    arrival = Arrival(
        source, token_in(request.environ), origin, joining.consent_hash, joining.device, preview
    )
    try:
        enrolment = enrol(database(), run, arrival, settings().enrolments_per_minute)
    except NoPlace:
        return _turn_away(run, origin, "screened-out")
    person, stored = enrolment.person, []
    if not enrolment.is_new:
        with database().single() as connection:
            stored = sorted(records.bodies_of(connection, [person.id])[person.id])
    steps = [step.screen() for step in enrolment.plan]
    return {"reference": person.reference, "steps": steps, "stored": stored}


@blueprint.post("/s/<slug>/leave")
def leave(slug: str) -> Json:
    """Take an exit that comes before any place."""
    ending = Leaving.model_validate_json(request.get_data()).ending
    run, origin, _ = _entrance(slug)
    if ending == "screened-out" and run.state == "open":
        raise Refusal("The study is open. Reload the page to join it.")
    return _turn_away(run, origin, ending)


@blueprint.get("/api/ending")
def ending() -> Json:
    """The way out and the debrief, once every record is stored; until then, the missing steps."""
    progress = progress_of(database(), digest(token_in(request.environ)))
    result, person = progress.outcome, progress.person
    if result.missing:
        return {"missing": result.missing}
    reply = _ending(person.run_id, person.recruiter, result.ending, person.completion_code)
    if result.ending == "completed":
        reply["debrief"] = debrief(database(), study_of(database(), person.run_id), progress)
    return reply


@blueprint.post("/api/withdraw")
def withdraw() -> Json:
    """Erase the person's answers."""
    standing.erase(database(), person_with(database(), token_in(request.environ)))
    return {"withdrawn": True}


@blueprint.post("/api/read")
def read() -> Json:
    """Read a typed chance, so that the player can ask about an unclear one. Nothing is stored."""
    return asdict(read_percent(Typing.model_validate_json(request.get_data()).typed))

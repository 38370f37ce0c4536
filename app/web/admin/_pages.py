"""What the dashboard's pages share: a run with its source, tabs, paging and refusals."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import urlencode

from flask import Blueprint, Flask, g, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import generate_csrf

from causelab.app.coding import coded_questions
from causelab.app.errors import NotFound, Refusal
from causelab.app.runs import SOURCES, Selection, run_named
from causelab.app.store import overview, participants, runs
from causelab.app.store.codes import Key
from causelab.app.store.participants import Participant
from causelab.app.store.runs import Run
from causelab.app.studies.mistakes import unknown
from causelab.app.web.admin import _words
from causelab.app.web.admin._access import may_open
from causelab.app.web.context import database, settings

TABS = {
    "results": "Results",
    "participants": "Participants",
    "coding": "Coding",
    "power": "Power",
    "data": "Data",
    "settings": "Settings",
}
"""A run's tabs, by blueprint. Each opens on that blueprint's `page(slug)`."""


def visible_runs() -> list[Run]:
    """The runs that this server shows."""
    with database().single() as connection:
        return [run for run in runs.listed(connection) if settings().demo or not run.demo]


def run_at(slug: str) -> Run:
    """The run that an address names."""
    run = run_named(database(), slug)
    if run.demo and not settings().demo:
        raise NotFound("This run belongs to the demo. Start it with: causelab demo")
    return run


def selection_at(slug: str) -> Selection:
    """The run, with the source that the request names, or else the most real that has people."""
    run = run_at(slug)
    if named := request.values.get("source"):
        if named not in SOURCES:
            raise NotFound(unknown("source", named, SOURCES))
        return Selection(run, named)
    with database().single() as connection:
        peopled = (source for source in SOURCES if runs.has_people(connection, run.id, source))
        return Selection(run, next(peopled, "live"))


def person_at(run: Run, reference: str) -> Participant:
    """The person of this run whom an address names."""
    with database().single() as connection:
        person = participants.by_reference(connection, reference)
    if not person or person.run_id != run.id:
        raise NotFound("This run has nobody with that reference. Search for it under Participants.")
    return person


def answer_key() -> Key:
    """The answer that a coding form is about."""
    if not (parts := re.fullmatch(r"([0-9]{1,9}) ([0-9]{1,9}) (.+)", request.form["answer"])):
        raise NotFound("The form names no answer. Reload the page.")
    return int(parts[1]), int(parts[2]), parts[3]


def render_run(template: str, selection: Selection, under: str = "", **context: Any) -> str:
    """Render a template that extends admin/run.html, `under` a tab or else its blueprint's own."""
    run = selection.run
    with database().single() as connection:
        people = overview.people_by_source(connection, run.id)
    return render_template(
        template,
        run=run,
        source=selection.source,
        people_by_source={source: people.get(source, 0) for source in SOURCES},
        revision=run.revision + 1,
        tabs=dict(_tabs(run)),
        this_tab=f"admin.{under}.page" if under else f"{request.blueprint}.page",
        **context,
    )


def _tabs(run: Run) -> Iterator[tuple[str, str]]:
    for name, label in TABS.items():
        endpoint = f"admin.{name}.page"
        if may_open(endpoint) and (name != "coding" or coded_questions(run.design)):
            yield label, endpoint


def run_url(run: Run, **query: Any) -> str:
    """The address of a run's main page."""
    return url_for(next(_tabs(run))[1], slug=run.slug, **query)


@dataclass(frozen=True)
class Paging:
    """The page of a long list that the request asks for."""

    number: int
    size = 50

    @classmethod
    def requested(cls) -> Self:
        """Read `?page=`."""
        return cls(min(max(request.args.get("page", 1, int), 1), 1_000_000))

    @property
    def window(self) -> tuple[int, int]:
        """The offset and the limit, which has one row more, to tell whether a page follows."""
        return (self.number - 1) * self.size, self.size + 1

    def url(self, step: int) -> str:
        """The address of a neighbouring page, with the same filters."""
        query = request.args.to_dict() | {"page": str(self.number + step)}
        return f"?{urlencode(query)}"


def furnish(app: Flask, dashboard: Blueprint) -> None:
    """Give the dashboard's templates their helpers, and its refusals a page."""
    app.jinja_env.globals.update(
        csrf_token=generate_csrf, may_open=may_open, run_url=run_url, words=_words
    )
    dashboard.context_processor(lambda: {"account": g.get("account")})
    dashboard.register_error_handler(Refusal, _refused)


def _refused(refusal: Refusal) -> ResponseReturnValue:
    if request.accept_mimetypes.best == "application/json":
        return {"error": str(refusal)}, refusal.status
    return render_template("admin/refused.html", message=str(refusal)), refusal.status

"""A run's main page: did it replicate?"""

from dataclasses import replace
from io import BytesIO

from flask import Blueprint, Response, jsonify, request, send_file

from causelab.app.charts.pages import (
    ResultsView,
    Subject,
    figure_file,
    report_at,
    results_view,
    warm_up,
)
from causelab.app.charts.render import MEDIA_TYPES, Format, data_url
from causelab.app.participation.score import unscored_notice
from causelab.app.results import words
from causelab.app.runs import Selection
from causelab.app.web.admin._access import may_open
from causelab.app.web.admin._helpers import for_results
from causelab.app.web.admin._pages import render_run, selection_at
from causelab.app.web.context import database

blueprint = Blueprint("results", __name__)

MOST_KEPT = 32
_latest: dict[tuple[Subject, str | None, bool], ResultsView] = {}


def prepare() -> None:
    """Start this worker's helper once a researcher is about, as it takes seconds to load."""
    if may_open("admin.results.page"):
        for_results.warm(warm_up)


@blueprint.get("/runs/<slug>/")
def page(slug: str) -> str:
    """The verdicts, one measure's figures and fits, and the tests."""
    selection = selection_at(slug)
    view = _view(selection, request.args.get("measure"), request.args.get("models") == "all")
    # The page follows the revision that it shows, so one that is behind asks again.
    shown = replace(selection, run=replace(selection.run, revision=view.report.revision))
    return render_run(
        "admin/results.html",
        shown,
        view=view,
        unscored=unscored_notice(database(), selection.run),
        said=words,
        data_url=data_url,
    )


@blueprint.get("/runs/<slug>/figures/<name>.<any(svg, pdf):format>")
def figure(slug: str, name: str, format: Format) -> Response:
    """A figure as a file, whose name says its source."""
    selection = selection_at(slug)
    content = for_results.run(
        figure_file, _subject(selection), selection.run.revision, name, format
    )
    filename = f"{slug}-{selection.source}-{name}.{format}"
    return send_file(BytesIO(content), MEDIA_TYPES[format], True, filename, max_age=0)


@blueprint.get("/runs/<slug>/report.json")
def report(slug: str) -> Response:
    """What `causelab report --json` prints."""
    selection = selection_at(slug)
    return jsonify(
        for_results.run(report_at, _subject(selection), selection.run.revision).as_json()
    )


def _subject(selection: Selection) -> Subject:
    return Subject(database().url, selection.run.id, selection.source)


def _view(selection: Selection, measure: str | None, every_model: bool) -> ResultsView:
    subject, revision = _subject(selection), selection.run.revision
    view = _latest.get(key := (subject, measure, every_model))
    # Pages that are already open never queue for the helper, so they cannot use up the threads.
    if view and (view.report.revision == revision or for_results.busy):
        return view
    view = for_results.run(results_view, subject, revision, measure, every_model)
    if len(_latest) >= MOST_KEPT and key not in _latest:
        _latest.clear()
    _latest[key] = view
    return view

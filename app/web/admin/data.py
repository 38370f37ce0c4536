"""A run's Data tab: downloads, and answers collected elsewhere."""

import codecs
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, flash, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue

from causelab.app.errors import Refusal
from causelab.app.export.archive import archive_name, write_archive_apart
from causelab.app.export.files import FILES, Export, FileName, as_csv, download
from causelab.app.importing.answer_sheet import MOST_PEOPLE, BadRows, blank_sheet, read_sheet
from causelab.app.importing.people import import_sheet
from causelab.app.participation.score import unscored_notice
from causelab.app.plumbing.tabular import MAX_BYTES
from causelab.app.web.admin._access import accepts, actor
from causelab.app.web.admin._helpers import for_archives
from causelab.app.web.admin._pages import render_run, run_at, selection_at
from causelab.app.web.context import database

blueprint = Blueprint("data", __name__)
MOST_PROBLEMS_SHOWN = 500


@blueprint.get("/runs/<slug>/data")
def page(slug: str) -> str:
    """The downloads and the upload."""
    return _render(slug)


@blueprint.get(f"/runs/<slug>/data/<any({', '.join(FILES)}):file>.csv")
def table(slug: str, file: FileName) -> Response:
    """One of the five files, streamed."""
    export = _export(slug)
    pieces = download(database(), export, file, actor())
    return _csv(pieces, f"{slug}-{export.selection.source}-{file}.csv")


@blueprint.get("/runs/<slug>/data/archive.zip")
def archive(slug: str) -> Response:
    """The archive. It is built on disk first, so that a fault cannot pass for a download."""
    export = _export(slug)
    export.begin(database(), actor(), "the archive")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "archive.zip")
        for_archives.run(write_archive_apart, database().url, export, path)
        file = path.open("rb")  # It outlives its name, and the response closes it.
    response = send_file(file, as_attachment=True, download_name=archive_name(export))
    response.headers["Cache-Control"] = "no-store"
    return response


@blueprint.get("/runs/<slug>/data/blank.csv")
def blank(slug: str) -> Response:
    """A table to fill in and import."""
    rows = blank_sheet(run_at(slug).design)
    return _csv([codecs.BOM_UTF8, as_csv(rows)], f"{slug}-blank.csv")


@blueprint.post("/runs/<slug>/data")
@accepts(2 * MAX_BYTES)
def upload(slug: str) -> ResponseReturnValue:
    """Import a table of answers, or list what is wrong with it."""
    run = run_at(slug)
    try:
        if not (file := request.files.get("file")):
            raise Refusal("Choose a CSV or xlsx file to import.")
        sheet = read_sheet(run.design, file.stream, str(file.filename)[:200])
        flash(str(import_sheet(database(), run, sheet, actor())))
    except BadRows as bad:
        return _render(slug, problems=bad.problems), bad.status
    except Refusal as refusal:
        return _render(slug, error=str(refusal)), refusal.status
    return redirect(url_for(".page", slug=slug, source="imported"), 303)


def _render(slug: str, **context: Any) -> str:
    selection = selection_at(slug)
    return render_run(
        "admin/data.html",
        selection,
        unscored=unscored_notice(database(), selection.run),
        files=FILES,
        most_people=MOST_PEOPLE,
        most_problems=MOST_PROBLEMS_SHOWN,
        **context,
    )


def _export(slug: str) -> Export:
    return Export(selection_at(slug), recruiter_ids=request.args.get("recruiter_ids") == "yes")


def _csv(pieces: Iterable[bytes], name: str) -> Response:
    response = Response(pieces, mimetype="text/csv")
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response

"""The studies: their files, versions, previews and predictions, and the editor."""

import zlib
from io import BytesIO
from typing import Any

from flask import (
    Blueprint,
    Response,
    flash,
    redirect,
    render_template,
    request,
    send_file,
    url_for,
)
from flask.typing import ResponseReturnValue

from causelab.app.authoring import library
from causelab.app.authoring.appraisal import Verdict, forecast, forecast_figure, verdict_on
from causelab.app.authoring.library import Overtaken, Version
from causelab.app.charts.render import MEDIA_TYPES, Format, data_url
from causelab.app.errors import Conflict, NotFound, Refusal
from causelab.app.runs import run_to_fill
from causelab.app.store import overview, versions
from causelab.app.studies.design import Design
from causelab.app.studies.load import (
    LARGEST_FILE,
    built_in_ids,
    decode_study,
    load_study,
    parse_study,
)
from causelab.app.studies.mistakes import StudyError, unknown
from causelab.app.studies.outline import models_of
from causelab.app.studies.variation import variation_of
from causelab.app.web.admin._access import accepts, actor
from causelab.app.web.admin._helpers import for_studies
from causelab.app.web.admin._pages import visible_runs
from causelab.app.web.context import database
from causelab.app.web.preview import preview_url

blueprint = Blueprint("studies", __name__)
# Room beyond the largest file, so that one a little too large gets the message about files.
_takes_a_file = accepts(4 * LARGEST_FILE)


@blueprint.get("/studies")
def page() -> str:
    """One's own studies, and the built-in ones."""
    built_in = built_in_ids()
    with database().single() as connection:
        own = [
            (Design(parse_study(text)), versions.history(connection, study)[0])
            for study, text in overview.saved_studies(connection).items()
            if study not in built_in
        ]
    designs = [Design(load_study(study)) for study in built_in]
    return render_template("admin/studies.html", own=own, built_in=designs)


@blueprint.get("/studies/<study>")
def show(study: str) -> str:
    """A version's conditions, predictions and file."""
    version = _requested(study)
    design = Design(parse_study(version.text))
    with database().single() as connection:
        history = versions.history(connection, study) if version.number else []
    return render_template(
        "admin/study.html",
        version=version,
        design=design,
        history=history,
        runs=[run for run in visible_runs() if run.study_id == study],
        models=models_of(design),
        forecast=for_studies.run(forecast, version.text),
        data_url=data_url,
    )


@blueprint.get("/studies/<study>/file")
def download(study: str) -> Response:
    """A version's file."""
    content = BytesIO(_requested(study).text.encode())
    return send_file(content, "application/toml", True, f"{study}.toml", max_age=0)


@blueprint.get("/studies/<study>/predictions.<any(svg, pdf):format>")
def figure(study: str, format: Format) -> Response:
    """The figure of a version's predictions, as a file."""
    content = BytesIO(for_studies.run(forecast_figure, _requested(study).text, format))
    return send_file(content, MEDIA_TYPES[format], True, f"{study}-predictions.{format}", max_age=0)


@blueprint.post("/studies/<study>/preview")
def preview(study: str) -> ResponseReturnValue:
    """Take the latest version as a member of one group."""
    text, group = library.version_of(database(), study).text, request.form["group"]
    if group not in (groups := Design(parse_study(text)).groups):
        raise NotFound(unknown("condition", group, groups))
    return redirect(preview_url(run_to_fill(database(), text, actor=actor()), group), 303)


@blueprint.route("/studies/<study>/copy", methods=["GET", "POST"])
def copy(study: str) -> ResponseReturnValue:
    """Save a variation under a new id, and open it in the editor."""
    version = _requested(study)
    error: Refusal | None = None
    name = request.form.get("id", f"my-{study}").strip()
    if request.method == "POST":
        try:
            library.save(database(), variation_of(version.text, name), None, actor())
            return redirect(url_for(".edit", study=name), 303)
        except Overtaken:
            error = Conflict(f"The id '{name}' is taken. Choose another.")
        except Refusal as refusal:
            error = refusal
    original = parse_study(version.text)
    form = render_template("admin/study_copy.html", study=original, name=name, error=error)
    return form, error.status if error else 200


@blueprint.get("/studies/<study>/edit")
def edit(study: str) -> ResponseReturnValue:
    """The editor. Saving an old version's text makes it the newest."""
    version = _requested(study)
    if not version.number:
        return redirect(url_for(".copy", study=study))
    latest = library.version_of(database(), study).number
    return render_template("admin/study_editor.html", text=version.text, of=version, latest=latest)


@blueprint.post("/editor")
@_takes_a_file
def upload() -> str:
    """Open a file in the editor, not yet saved."""
    text, name = _sent_text(), request.files["file"].filename
    checksum = zlib.crc32(text.encode())
    return render_template("admin/study_editor.html", text=text, filename=name, checksum=checksum)


@blueprint.post("/editor/check")
@_takes_a_file
def check() -> dict[str, Any]:
    """What `causelab check --json` prints."""
    return for_studies.run(verdict_on, _sent_text()).as_json()


@blueprint.post("/editor/save")
@_takes_a_file
def save() -> ResponseReturnValue:
    """Make a new version, and say where it is."""
    text = _sent_text()
    seen = request.form.get("study", ""), request.form.get("version", 0, int)
    if (verdict := for_studies.run(verdict_on, text)).mistakes:
        return verdict.as_json(), 422
    try:
        saved = library.save(database(), text, seen, actor())
    except StudyError as error:
        return Verdict(error.mistakes).as_json(), 422
    except Overtaken as error:
        return {"error": str(error), "seen": error.seen}, error.status
    if (saved.study, saved.number) == seen:
        flash(f"Nothing changed, so it is still version {saved.number}.")
    else:
        flash(f"Saved as version {saved.number}. Runs that already exist keep their own version.")
    return {"url": url_for(".show", study=saved.study)}


def _requested(study: str) -> Version:
    return library.version_of(database(), study, request.args.get("version", type=int))


def _sent_text() -> str:
    return decode_study(request.files["file"].read())

"""Choosing a study, and making a run of it."""

from typing import get_args

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from causelab.app.errors import NotFound, Refusal
from causelab.app.runs import RunOptions, create_run
from causelab.app.store import overview
from causelab.app.studies.design import Design
from causelab.app.studies.format import Presentation
from causelab.app.studies.load import built_in_ids, parse_study, study_text
from causelab.app.studies.mistakes import unknown
from causelab.app.studies.outline import paradigms_of
from causelab.app.web.admin._access import actor
from causelab.app.web.admin._run_form import RunForm
from causelab.app.web.context import database

blueprint = Blueprint("new_run", __name__)


def _offered() -> dict[str, str]:
    """The text of each built-in study by its id, and of each other stored one by `saved:id`."""
    built_in = {name: study_text(name) for name in built_in_ids()}
    with database().single() as connection:
        saved = overview.saved_studies(connection).items()
    return {f"saved:{name}": text for name, text in saved if text != built_in.get(name)} | built_in


@blueprint.get("/new-run")
def choose() -> str:
    """The studies that can be run."""
    designs = {key: Design(parse_study(text)) for key, text in _offered().items()}
    return render_template("admin/choose_study.html", designs=designs)


@blueprint.route("/new-run/<study>", methods=["GET", "POST"])
def form(study: str) -> ResponseReturnValue:
    """The options of a new run."""
    offered = _offered()
    if not (text := offered.get(study) or offered.get(study.removeprefix("saved:"))):
        raise NotFound(unknown("study", study, offered))
    design = Design(parse_study(text))
    typed, error = RunForm.showing(RunOptions(name=design.study.title[:200]).model_dump()), None
    if request.method == "POST":
        typed = RunForm(request.form)
        slug = request.form.get("slug", "").strip() or None
        chosen = (p for p in get_args(Presentation) if p == request.form.get("presentation"))
        try:
            run = create_run(
                database(),
                text,
                typed.options(),
                slug=slug,
                presentation=next(chosen, None),
                actor=actor(),
            )
            flash("The run is a draft. Preview it, then open it and share its link.")
            return redirect(url_for("admin.settings.page", slug=run.slug), 303)
        except Refusal as refusal:
            error = refusal
    page = render_template(
        "admin/new_run.html",
        design=design,
        can_be_text=any(each.captions_suffice for each in paradigms_of(design).values()),
        form=typed,
        error=error,
    )
    return page, error.status if error else 200

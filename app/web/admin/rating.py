"""The raters' pages. They show no condition, no person and no other rater's code."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from causelab.app import coding
from causelab.app.accounts import ROLES
from causelab.app.errors import Conflict, NotFound
from causelab.app.runs import SOURCES, Selection
from causelab.app.store import codes
from causelab.app.web.admin._access import actor, allow
from causelab.app.web.admin._pages import answer_key, selection_at, visible_runs
from causelab.app.web.context import database

blueprint = Blueprint("rating", __name__)


@blueprint.get("/coding")
@allow(*ROLES)
def queues() -> str:
    """Every pile that this person has coded in or can code in."""
    coded = [run for run in visible_runs() if coding.coded_questions(run.design)]
    selections = [Selection(run, source) for run in coded for source in SOURCES]
    with database().single() as connection:
        every = [(each, coding.progress_of(connection, each)) for each in selections]
    counts = [(each, made.done_by(actor()), made.left_for(actor())) for each, made in every]
    return render_template("admin/queues.html", queues=[row for row in counts if any(row[1:])])


@blueprint.get("/coding/<slug>")
@allow(*ROLES)
def page(slug: str) -> str:
    """The next answer to code, or with `?last`, the one just coded."""
    selection = selection_at(slug)
    pile = coding.pile_of(selection)
    with database().read() as connection:
        last = codes.last_of(connection, pile, actor()) if "last" in request.args else None
        answer = (
            codes.answer(connection, pile, last)
            if last
            else codes.next_for(connection, pile, actor())
        )
        question = answer and coding.question_of(connection, answer)
        progress = coding.progress_of(connection, selection)
    return render_template(
        "admin/rate.html",
        selection=selection,
        answer=answer,
        question=question,
        given=answer and coding.own_code(answer, actor()),
        done=progress.done_by(actor()),
        left=progress.left_for(actor()),
    )


@blueprint.post("/coding/<slug>")
@allow(*ROLES)
def give_code(slug: str) -> ResponseReturnValue:
    """Store a code, and go on to the next answer."""
    selection = selection_at(slug)
    try:
        coding.give_code(database(), selection, answer_key(), actor(), request.form["code"])
    except (Conflict, NotFound) as refusal:
        flash(str(refusal), "warn")
    return redirect(url_for(".page", slug=slug, source=selection.source), 303)

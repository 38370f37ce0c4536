"""Who is to be paid."""

from io import BytesIO

from flask import Blueprint, flash, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue

from causelab.app.errors import Refusal
from causelab.app.participation.recruiters import recruiters_of
from causelab.app.payments import credit_status, payment_list, set_paid
from causelab.app.runs import Selection
from causelab.app.store import payments
from causelab.app.web.admin._access import actor
from causelab.app.web.admin._pages import render_run, run_at
from causelab.app.web.context import database

blueprint = Blueprint("payments", __name__)


@blueprint.route("/runs/<slug>/payments", methods=["GET", "POST"])
def page(slug: str) -> ResponseReturnValue:
    """Show who is unpaid, or mark exactly the people listed, and so none who finished since."""
    run, error = run_at(slug), None
    if request.method == "POST":
        names = request.form["people"].replace(",", " ").split()
        paid = "undo" not in request.form
        try:
            marked = set_paid(database(), run, request.form["recruiter"], names, paid, actor())
            flash(f"Marked {marked:,} as {'paid' if paid else 'not paid'}.")
            return redirect(url_for(".page", slug=slug), 303)
        except Refusal as refusal:
            error = refusal
    with database().single() as connection:
        people = payments.listed(connection, run.id)
    shown = render_run(
        "admin/payments.html",
        Selection(run, "live"),
        under="participants",
        recruiters=recruiters_of(run.recruiters),
        people=people,
        credit_status=credit_status,
        error=error,
    )
    return shown, error.status if error else 200


@blueprint.get("/runs/<slug>/payments.csv")
def download(slug: str) -> ResponseReturnValue:
    """The payment list."""
    listing = BytesIO(payment_list(database(), run_at(slug), actor()))
    return send_file(listing, "text/csv", True, f"{slug}-live-payments.csv")

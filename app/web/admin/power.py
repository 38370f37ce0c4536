"""A run's power page: how many people would it take?"""

from functools import lru_cache

from flask import Blueprint, request

from causelab.app.charts.pages import power_view
from causelab.app.charts.render import Format, data_url
from causelab.app.errors import Conflict, Refusal
from causelab.app.results.power import SIZES, Assumptions, Power, origins_of, usual_studies
from causelab.app.studies.format import Presentation
from causelab.app.studies.simulated import Noise
from causelab.app.web.admin._helpers import for_power
from causelab.app.web.admin._pages import render_run, selection_at

blueprint = Blueprint("power", __name__)

MOST_PEOPLE = 5000
MOST_STUDIES = 2000


@blueprint.get("/runs/<slug>/power")
def page(slug: str) -> tuple[str, int]:
    """The form, and once it is sent, the analysis."""
    selection = selection_at(slug)
    run, origins = selection.run, origins_of(selection.run.design)
    most = MOST_PEOPLE // len(run.design.groups)
    defaults = {
        "origin": next(iter(origins)),
        "n": min(max(run.target or 24, 2), most),
        "sd": Noise.sd,
        "lapse": Noise.lapse,
        "studies": usual_studies(run.design),
    }
    form = {name: request.args.get(name, str(value)) for name, value in defaults.items()}
    made, figures, error, status = None, None, "", 200
    try:
        if "origin" in request.args:
            made, figures = _analysis(run.study_text, run.presentation, _assumed(form, most))
    except Refusal as refusal:
        error, status = str(refusal), refusal.status
    return render_run(
        "admin/power.html",
        selection,
        form=form,
        origins=origins,
        most=most,
        most_studies=MOST_STUDIES,
        power=made,
        figures=figures,
        error=error,
        data_url=data_url,
    ), status


def _assumed(form: dict[str, str], most: int) -> Assumptions:
    try:
        n, studies = int(form["n"]), int(form["studies"])
        noise = Noise(float(form["sd"]), float(form["lapse"]))
    except ValueError:
        raise Refusal(
            "Give whole numbers of people and studies, and numbers for the noise."
        ) from None
    if n > most or studies > MOST_STUDIES:
        raise Refusal(
            f"This page takes up to {most:,} people in a condition and {MOST_STUDIES:,} studies. "
            "For more, use the command: causelab power"
        )
    sizes = (*(size for size in SIZES if size <= most), n)
    return Assumptions(form["origin"], noise, sizes, n, studies)


@lru_cache(maxsize=16)
def _analysis(
    study_text: str, presentation: Presentation, assumed: Assumptions
) -> tuple[Power, dict[str, dict[Format, bytes]]]:
    if for_power.busy:
        raise Conflict("Another power analysis is running. Try again in a minute.")
    return for_power.run(power_view, study_text, presentation, assumed)

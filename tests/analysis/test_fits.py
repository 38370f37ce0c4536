"""Cells' means and intervals, and the models' fits to them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from causelab.app.analysis.fits import fit_models, noise_ceiling, resample
from causelab.app.analysis.summary import Summary
from tests.support.results import drawn


def fits_of(answers):
    summary = Summary(answers)
    return {fit.model: fit for fit in fit_models(summary, resample(summary))[0]}


def with_values(answers, model, values):
    changed = {model: replace(answers.predictions[model], value=values)}
    return replace(answers, predictions=answers.predictions | changed)


def test_a_mean_and_its_interval_count_each_person_once():
    answers = drawn("correlated-cues", 8)
    zero = answers.take(answers.variable.where({"correlation": "zero"})[answers.asking])
    own = pd.Series(zero.number).groupby(zero.person).mean()
    point = Summary(answers).points({})[1]
    assert (point.levels, point.n) == ({"correlation": "zero"}, 8)
    assert point.interval == pytest.approx(tuple(stats.ttest_1samp(own, 0).confidence_interval()))


def test_a_share_has_wilsons_interval():
    point = Summary(drawn("cab", 23)).points({})[0]
    expected = stats.binomtest(round(point.mean * 0.23), 23).proportion_ci(method="wilson")
    assert point.interval == pytest.approx(tuple(100 * end for end in expected))
    assert point.published == pytest.approx(100 * 2 / 23)


def test_r2_and_error_are_those_of_the_cell_means():
    answers = drawn("blicket", 9, "noisy-or")
    frame = pd.DataFrame({"people": answers.number, "model": answers.predictions["noisy-or"].value})
    means = frame.groupby(answers.variable.by[0][answers.asking]).mean()
    fit = fits_of(answers)["noisy-or"]
    assert fit.rank == 1
    assert fit.r2 == pytest.approx(means.corr().people.model ** 2)
    assert fit.error == pytest.approx(((means.people - means.model) ** 2).mean() ** 0.5)


def test_the_interval_holds_its_estimate_and_covers_the_usual_r2():
    fits = [fits_of(drawn("pond-strength", 18, "chain", seed=s, sd=40))["chain"] for s in range(80)]
    usual = np.median([fit.r2 for fit in fits])
    assert all(fit.interval[0] <= fit.r2 <= fit.interval[1] for fit in fits)
    assert np.mean([fit.interval[0] <= usual <= fit.interval[1] for fit in fits]) >= 0.85


def test_the_noise_ceiling_is_what_the_true_means_reach():
    truth = Summary(drawn("blicket", 5000, "noisy-or", sd=60)).means
    summaries = [Summary(drawn("blicket", 16, "noisy-or", seed=s, sd=60)) for s in range(60)]
    reached = np.mean([np.corrcoef(each.means, truth)[0, 1] ** 2 for each in summaries])
    ceiling = np.mean([noise_ceiling(each, resample(each)) for each in summaries])
    assert reached < 0.93
    assert ceiling == pytest.approx(reached, abs=0.04)


def test_a_model_that_runs_against_people_ranks_last_however_large_its_r2():
    answers = drawn("blicket", 20, "noisy-or")
    fits = fits_of(with_values(answers, "chain", -answers.number))
    assert (fits["chain"].r2, fits["chain"].rank) == (pytest.approx(1), 3)
    assert "Runs against people" in fits["chain"].note


def test_a_model_that_is_constant_but_for_jitter_gets_words():
    answers = drawn("pond-strength", 12, "chain")
    jitter = np.random.default_rng(0).normal(0, 0.01, len(answers.number))
    fit = fits_of(with_values(answers, "rate", answers.predictions["rate"].value + jitter))["rate"]
    assert (fit.r2, fit.rank) == (None, None)
    assert "same in every condition" in fit.note


def test_a_model_with_no_prediction_says_so():
    assert (
        fits_of(drawn("pond-attribution", 3, "chain"))["rate"].note == "Makes no prediction here."
    )


def test_an_empty_cell_and_a_lone_person_get_no_figures_they_cannot_bear():
    answers = drawn("blicket", 1, "noisy-or")
    alone = answers.take(answers.person == 0)
    points = Summary(alone).points({})
    assert {(p.n, p.mean is None, p.interval) for p in points} == {
        (0, True, None),
        (1, False, None),
    }
    fit = fits_of(alone)["noisy-or"]
    assert (fit.points, fit.interval) == (4, None)
    assert "needs two people" in fit.note


@pytest.mark.parametrize(
    ("origin", "log_odds"), [("unconditional", 0), ("expected-correlation", None)]
)
def test_a_free_parameter_is_recovered(origin, log_odds):
    answers = drawn("correlated-cues", 50, origin, sd=0.5, linear=True)
    fit = fits_of(answers)["expected-correlation"]
    if log_odds is None:
        assert fit.fitted[1] > 0.5
    else:
        assert fit.fitted == ("log_odds", pytest.approx(log_odds, abs=0.15))
    assert fit.r2 > 0.995

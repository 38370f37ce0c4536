"""The chain model's rivals against brute force, and the pattern that each must show."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from causelab.models.contingency import Table, causal_power, causal_support, chi_square, delta_p
from causelab.models.events import MODELS, Episode, Priors, RivalSettings, support
from tests.support.event_reference import reference, rule

LOG = [Episode({"a": [1, 12, 14, 30, 36]}, [2.5, 8, 15.45, 31.9], 40)]


def trial(delay):
    return [Episode({"a": [6]}, [3, 6 + delay], 8 + delay)]


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (Table(0, 8, 0, 8), -2.197225),
        (Table(8, 0, 8, 0), 0.309837),
        (Table(6, 2, 2, 6), 1.596988),
        (Table(8, 0, 0, 8), 8.019160),
    ],
)
def test_causal_support_has_its_known_values(table, expected):
    assert causal_support(table) == approx(expected, abs=1e-6)


@pytest.mark.parametrize("table", [Table(3, 9, 0, 1), Table(0, 0, 2, 2), Table(40, 7, 11, 30)])
def test_causal_support_is_the_noisy_or_integral(table):
    a, b, c, d = table
    base, weights = rule((0, 1), 12)
    both = 1 - np.outer(1 - base, 1 - base)
    linked = weights @ (both**a * (1 - both) ** b * base**c * (1 - base) ** d) @ weights
    unlinked = weights @ (base ** (a + c) * (1 - base) ** (b + d))
    assert causal_support(table) == approx(math.log(linked / unlinked), abs=1e-6)


def test_a_large_table_does_not_overflow():
    assert 1000 < causal_support(Table(4000, 1000, 1000, 4000)) < math.inf


def test_the_simple_measures():
    table = Table(6, 2, 2, 6)
    assert (delta_p(table), causal_power(table)) == approx((0.5, 2 / 3))
    assert causal_power(Table(2, 6, 4, 4)) == approx(-0.5)
    expected = stats.chi2_contingency([[7, 2], [3, 9]], correction=False).statistic
    assert chi_square(Table(7, 2, 3, 9)) == approx(expected)
    assert math.isnan(causal_power(Table(8, 0, 8, 0)))
    assert math.isnan(delta_p(Table(0, 0, 1, 1)))
    with pytest.raises(ValueError, match="whole counts"):
        delta_p(Table(-1, 0, 1.5, 1))


@pytest.mark.parametrize("shown", [[], [1.5], [0, 0.1, 0], [1, 3, 5.1]])
@pytest.mark.parametrize("log", [LOG, trial(0), trial(1.5)])
def test_fixed_delay_is_its_integral(log, shown):
    delay, weights = rule((0, 24), 400)
    family = stats.truncnorm(-delay / 0.05, np.inf, delay, 0.05), np.log(weights) - delay
    expected, _ = reference(log, Priors(), shown, 1, family)
    assert support(log, Priors(), shown, "fixed-delay") == approx(expected, abs=0.002)


@pytest.mark.parametrize("shown", [[], [1.5, 1.2]])
def test_scalar_expectancy_is_its_integral(shown):
    mean, weights = rule((0.1, 10), 40, logarithmic=True)
    expected, _ = reference(
        LOG, Priors(), shown, 1, (stats.norm(mean, 0.15 * mean), np.log(weights))
    )
    assert support(LOG, Priors(), shown, "scalar-expectancy") == approx(expected, abs=0.002)


def test_rate_is_the_chain_model_with_shape_and_strength_one():
    expected, _ = reference(LOG, Priors(shape=(1, 1), strength=(1, 1)))
    assert support(LOG, model="rate") == approx(expected, abs=0.002)


def test_rate_sees_only_the_count_and_the_time_in_the_water():
    def block(*waits):
        return [Episode({"a": [0, 20, 40]}, np.add([0, 20, 40], waits).tolist(), 60)]

    assert support(block(1, 1, 10), model="rate") == approx(support(block(4, 4, 4), model="rate"))
    assert support(block(1, 1, 10)) != approx(support(block(4, 4, 4)), abs=0.1)


def test_fixed_delay_gives_support_only_at_the_trained_delay():
    found = [support(trial(d), Priors(), [1] * 3, "fixed-delay")["a"] for d in (0.5, 1, 2)]
    assert max(found[0], found[2]) < 0.001 and found[1] > 2


def test_contingency_falls_with_delay_whatever_the_training():
    found = [support(trial(d), Priors(), [5] * 3, "contingency")["a"] for d in (0.1, 1, 2, 5)]
    assert found == sorted(found, reverse=True)
    assert found[0] == support(trial(0.1), model="contingency")["a"]


def counted(episode, width, phase):
    slices = range(math.ceil(episode.end / width + phase))
    entered, affected = (
        {math.floor(time / width + phase) for time in times}
        for times in (episode.entries["a"], episode.effects)
    )
    cells = [(index in entered, index in affected) for index in slices]
    return Table(*(cells.count((cause, effect)) for cause in (1, 0) for effect in (1, 0)))


@pytest.mark.parametrize("log", [LOG, trial(0.5)])
def test_contingency_averages_over_width_and_phase(log):
    points = stats.qmc.Sobol(2, seed=0).random(4096)
    tables = [counted(log[0], 0.1 + 9.9 * width, phase) for width, phase in points]
    expected = sum(causal_support(table) * tables.count(table) for table in set(tables)) / 4096
    assert support(log, model="contingency")["a"] == approx(expected, abs=0.01)


@pytest.mark.parametrize(
    ("model", "measure"),
    [
        ("delta-p", delta_p),
        ("causal-power", causal_power),
        ("chi-square", chi_square),
        ("causal-support", causal_support),
    ],
)
def test_a_table_model_counts_slices_of_one_width(model, measure):
    found = support(LOG, model=model, settings=RivalSettings(window=3))["a"]
    assert found == approx(measure(counted(LOG[0], 3, 0)))


@pytest.mark.parametrize("scale", [1, 1000])
def test_rate_estimation_is_a_ratio_of_rates_at_any_scale(scale):
    episode = Episode({"a": [0, 10 * scale]}, [scale, 13 * scale, 15 * scale], 20 * scale)
    assert support([episode], model="rate-estimation")["a"] == approx(math.log((2 / 4) / (1 / 16)))


@pytest.mark.parametrize("model", MODELS[1:])
def test_a_rival_ignores_the_other_objects(model):
    crowded = [Episode({**LOG[0].entries, "b": [2, 7, 31]}, LOG[0].effects, 40)]
    assert support(crowded, model=model)["a"] == support(LOG, model=model)["a"]


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    "episode",
    [Episode({"a": [0]}, [0]), Episode({"a": []}, [], 0), Episode({"a": [0]}, [1e8], 2e8)],
)
def test_extreme_logs_give_a_number_or_nan(model, episode):
    found = support([episode], model=model)["a"]
    assert math.isfinite(found) or (math.isnan(found) and model in MODELS[5:9])

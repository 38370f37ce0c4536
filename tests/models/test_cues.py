from functools import partial
from itertools import combinations_with_replacement

import numpy as np
import pytest
from scipy import stats

from causelab.models import cues

NEGATIVE = [3, 0, 5, 5, 5, 5, 0, 1]
ZERO = [6, 0, 3, 3, 3, 3, 1, 5]
POSITIVE = [8, 0, 1, 1, 1, 1, 3, 9]
SAMPLES = (NEGATIVE, ZERO, POSITIVE)


@pytest.mark.parametrize(
    ("model", "expected", "digits"),
    [
        (cues.conditional_mean_log, (-15.644, -16.112, -16.307), 3),
        (cues.unconditional_mean_log, (-40.860, -35.644, -41.500), 3),
        (cues.conditional, (-6.267740, -6.852086, -6.216926), 6),
        (cues.unconditional, (-19.381862, -14.442714, -18.826251), 6),
        (partial(cues.conditional, priors=cues.INFORMED), (-10.602338, -10.013070, -10.253464), 6),
        (
            partial(cues.unconditional, priors=cues.INFORMED),
            (-21.798302, -15.618495, -21.147432),
            6,
        ),
        (cues.sequence, (-17.3266, -14.6353, -12.9968), 4),
        (lambda sample: cues.graph_posterior(sample)[3], (0.4194, 0.7243, 0.6031), 4),
    ],
)
def test_the_three_samples(model, expected, digits):
    values = [model(sample) for sample in SAMPLES]
    assert values == pytest.approx(expected, abs=10**-digits)
    assert (values == sorted(values)) == (model is cues.sequence)


@pytest.mark.parametrize("priors", [cues.UNIFORM, cues.INFORMED])
def test_expecting_no_correlation_is_the_unconditional_model(priors):
    for sample in SAMPLES:
        expected = cues.unconditional(sample, priors)
        assert cues.expected_correlation(sample, 0, priors) == pytest.approx(expected)


def test_expecting_a_strong_correlation_gives_peoples_order():
    values = [cues.expected_correlation(sample, 2) for sample in SAMPLES]
    assert values == sorted(values)


@pytest.mark.parametrize("log_odds", [-8, 0, 2.5])
def test_the_probabilities_of_all_samples_sum_to_one(log_odds):
    samples = [np.bincount(c, minlength=8) for c in combinations_with_replacement(range(8), 2)]
    total = sum(np.exp(cues.expected_correlation(s, log_odds, cues.INFORMED)) for s in samples)
    assert total == pytest.approx(1)


def test_the_expected_table_has_the_stated_odds_ratio():
    priors = cues.Priors(base_rate=(100, 100))
    cell = [
        np.logaddexp.reduce(
            [cues.expected_correlation(np.eye(8)[2 * context + e], 2, priors) for e in (0, 1)]
        )
        for context in range(4)
    ]
    assert cell[0] + cell[3] - cell[1] - cell[2] == pytest.approx(2, abs=0.05)


@pytest.mark.parametrize("priors", [cues.INFORMED, cues.Priors((2, 3), (0.5, 2), (0.7, 3))])
def test_the_mean_logs_agree_with_sampling_the_prior(priors):
    rng = np.random.default_rng(1)
    sample = np.array([4, 2, 3, 1, 0, 5, 1, 2])
    background = rng.beta(*priors.background, (100_000, 1))
    one, two = rng.beta(*priors.strength, (2, 100_000, 1))
    effect = 1 - (1 - background) * (1 - one) ** [0, 0, 1, 1] * (1 - two) ** [0, 1, 0, 1]
    logs = stats.binom.logpmf(sample[1::2], sample[::2] + sample[1::2], effect).sum(axis=1)
    expected = pytest.approx(logs.mean(), abs=4 * stats.sem(logs))
    assert cues.conditional_mean_log(sample, priors) == expected


@pytest.mark.parametrize("seed", range(5))
def test_swapping_the_causes_swaps_only_the_one_link_graphs(seed):
    sample = np.random.default_rng(seed).integers(0, 7, 8)
    swapped = sample.reshape(2, 2, 2).swapaxes(0, 1).ravel()
    none, first, second, both = cues.graph_posterior(sample)
    assert cues.graph_posterior(swapped) == pytest.approx([none, second, first, both])
    assert cues.expected_correlation(swapped, 1) == pytest.approx(
        cues.expected_correlation(sample, 1)
    )
    assert cues.unconditional_mean_log(sample) < cues.unconditional(sample)


def test_the_first_graph_after_none_links_the_first_cause():
    assert np.argmax(cues.graph_posterior([6, 0, 6, 0, 0, 6, 0, 6])) == cues.GRAPHS.index((0,))


@pytest.mark.parametrize("sample", [[1] * 7, [1] * 7 + [-1], [1] * 7 + [0.5], [26] * 8])
def test_a_faulty_sample_is_refused(sample):
    with pytest.raises(ValueError, match="A sample"):
        cues.conditional(sample)

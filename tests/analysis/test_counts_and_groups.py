"""Tests on counts and on two groups, against scipy and statsmodels."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.weightstats import ttost_ind, ttost_paired

from causelab.app.analysis.stats import counts, groups
from causelab.app.analysis.stats.contrast import difference, person_means
from causelab.app.analysis.stats.result import TooFewData


def tables(rows, columns, most):
    row = st.lists(st.integers(0, most), min_size=columns, max_size=columns)
    full = st.lists(row, min_size=rows, max_size=rows).map(np.array)
    return full.filter(lambda t: t.any(axis=0).all() and t.any(axis=1).all())


@given(tables(3, 4, 40))
def test_chi_square(table):
    expected, result = stats.chi2_contingency(table), counts.chi_square(table)
    assert (result.statistic, result.p) == pytest.approx((expected.statistic, expected.pvalue))
    assert result.effect.value == pytest.approx(stats.contingency.association(table))
    low, high = result.effect.interval()
    assert 0 <= low <= high <= 1


@given(tables(2, 2, 300))
def test_fisher_two_by_two(table):
    assert counts.fisher(table).p == pytest.approx(
        stats.fisher_exact(table).pvalue, rel=1e-6, abs=0
    )


@pytest.mark.parametrize(
    "table",
    [[[4, 7, 8], [9, 1, 3]], [[3, 0, 2], [1, 4, 0], [0, 1, 3]], [[2, 0], [1, 3], [0, 4], [2, 2]]],
)
def test_fisher_against_a_list_of_every_table(table):
    table = np.array(table)
    rows, columns = table.sum(axis=1), table.sum(axis=0)
    shape, every = (len(rows) - 1, len(columns) - 1), []
    for free in product(range(rows.max() + 1), repeat=shape[0] * shape[1]):
        top = np.reshape(free, shape)
        top = np.column_stack([top, rows[:-1] - top.sum(axis=1)])
        every.append(np.vstack([top, columns - top.sum(axis=0)]))
    law = stats.random_table(rows, columns)
    chances = law.pmf([t for t in every if t.min() >= 0])
    assert counts.fisher(table).p == pytest.approx(
        chances[chances <= law.pmf(table) * 1.0001].sum()
    )


def test_fisher_is_exact_for_hundreds_and_says_when_it_samples(monkeypatch):
    table = np.array([[60, 45, 20, 15, 110], [80, 30, 22, 18, 100]])
    exact = counts.fisher(table)
    monkeypatch.setattr(counts, "MAX_PART_TABLES", 10)
    sampled = counts.fisher(table)
    assert exact.note == ""
    assert "drawn at random" in sampled.note
    assert sampled.p == pytest.approx(exact.p, abs=0.005)


def test_answers_nobody_gave_are_dropped_but_an_empty_group_is_not():
    assert counts.chi_square(np.array([[3, 0, 5], [6, 0, 1]])).df == (1,)
    with pytest.raises(TooFewData, match="no data"):
        counts.chi_square(np.array([[3, 5], [0, 0], [4, 1]]))
    with pytest.raises(TooFewData, match="same kind"):
        counts.fisher(np.array([[3, 0], [4, 0]]))


@pytest.fixture
def samples():
    rng = np.random.default_rng(0)
    return rng.normal(0.5, 1, 31), rng.normal(0, 2, 12)


def test_t_tests(samples):
    for ours, theirs in [
        (groups.welch_t(*samples), stats.ttest_ind(*samples, equal_var=False)),
        (groups.one_sample_t(samples[0], 0.2), stats.ttest_1samp(samples[0], 0.2)),
    ]:
        assert (ours.statistic, ours.p, *ours.df) == pytest.approx((*theirs, theirs.df))


def test_mann_whitney_with_ties(samples):
    a, b = map(np.round, samples)
    ours, theirs = groups.mann_whitney(a, b), stats.mannwhitneyu(a, b, method="asymptotic")
    assert (ours.statistic, ours.p) == pytest.approx(tuple(theirs))
    assert ours.effect.value == pytest.approx(np.sign(np.subtract.outer(a, b)).mean())


def test_groups_that_do_not_overlap_still_get_an_interval():
    low, high = groups.mann_whitney(np.arange(10.0, 15), np.arange(5.0)).effect.interval()
    assert (0 < low < 0.7, high) == (True, 1)
    effect = groups.welch_t(np.arange(500.0) + 1e4, np.arange(500.0)).effect
    assert effect.value * 0.9 < effect.interval()[0] < effect.value < effect.interval()[1]


def test_a_difference_between_people_is_welchs_and_so_is_its_equivalence_test(samples):
    a, b = samples
    cell = np.repeat([0, 1], [len(a), len(b)])
    means = person_means(np.concatenate(samples), np.arange(len(cell)), cell, 2)
    found = difference(means, np.array([1.0, -1]))
    welch = stats.ttest_ind(a, b, equal_var=False)
    assert found.interval() == pytest.approx(tuple(welch.confidence_interval()))
    assert found.equivalence_p(2) == pytest.approx(ttost_ind(a, b, -2, 2, usevar="unequal")[0])


def test_a_difference_within_people_is_paired(samples):
    a, b = samples[0][:12], samples[1]
    found = difference(np.column_stack([a, b]), np.array([1.0, -1]))
    assert found.interval() == pytest.approx(tuple(stats.ttest_rel(a, b).confidence_interval()))
    assert found.equivalence_p(2) == pytest.approx(ttost_paired(a, b, -2, 2)[0])


@pytest.mark.parametrize(("wins", "losses"), [(20, 7), (3, 9), (5, 5), (6, 0), (0, 4)])
def test_sign_test(wins, losses):
    result = counts.sign_test(wins, losses)
    assert result.p == pytest.approx(stats.binomtest(wins, wins + losses).pvalue)
    assert result.effect.interval()[0] <= wins / (wins + losses) <= result.effect.interval()[1]


@pytest.mark.parametrize("test", [groups.welch_t, groups.mann_whitney])
@pytest.mark.parametrize(("a", "b"), [([1], [2, 3]), ([2, 2], [2, 2]), ([], [])])
def test_thin_data_get_words(test, a, b):
    with pytest.raises(TooFewData):
        test(np.array(a, float), np.array(b, float))

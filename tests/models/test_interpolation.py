"""What makes long logs cheap changes no result."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from causelab.models.events import infer, interpolation, likelihood
from causelab.models.events.families import Family, Gamma
from causelab.models.events.interpolation import Knots, knots
from tests.support.event_reference import KINDS, random_log


@pytest.mark.parametrize("terms", [12, 100, 10_000])
@pytest.mark.parametrize("ratio", [1.2, 4, 100])
def test_knots_keep_their_error_when_all_terms_err_alike(terms, ratio):
    nodes, offsets = np.geomspace(1, ratio, 40), np.geomspace(0.01, 1000, 200)
    few = knots(nodes, terms, np.log, np.exp)
    assert len(few.values) < 20
    spread = few.spread(terms * np.log(few.values[:, None] + offsets), 0)
    assert np.abs(spread - terms * np.log(nodes[:, None] + offsets)).max() < interpolation.ERROR


@pytest.mark.parametrize("shapes", [(0.01, 1), (1, 21), (200, 10_000)])
def test_the_gamma_table_is_true_far_into_the_tail(shapes):
    delays = np.random.default_rng(0).lognormal(0, 2, 600)
    mean, shape = np.geomspace(0.1, 10, 100), np.geomspace(*shapes, 3)[:, None]
    found = Gamma().survival_of(delays.tolist(), mean, shape)(delays[:, None, None])
    true = stats.gamma(shape, scale=mean / shape).sf(delays[:, None, None])
    assert not np.array_equal(found, true)
    np.testing.assert_allclose(found, true, rtol=1e-6, atol=1e-30)


@pytest.mark.parametrize("kind", KINDS)
def test_a_long_log_gives_the_same_without_interpolation(kind, monkeypatch):
    log = random_log(kind, 100, 2, np.random.default_rng(KINDS.index(kind)))
    quick = infer(*log)
    shares = quick.attribution()
    monkeypatch.setattr(likelihood, "knots", lambda nodes, *_: Knots(nodes))
    monkeypatch.setattr(Gamma, "survival_of", Family.survival_of)
    plain = infer(*log)
    assert quick.support == approx(plain.support, abs=2e-4)
    assert shares == [approx(row, abs=2e-4) for row in plain.attribution()]

"""How likely is a sample, if two causes each produce an effect? (Rehder & Davis, 2016)

A sample is eight counts, of the cases 000, 001, ... 111 of (cause 1, cause 2, effect). The causes
and a background combine by noisy-OR. Likelihoods are natural logarithms.

>>> uncorrelated = [6, 0, 3, 3, 3, 3, 1, 5]
>>> round(conditional(uncorrelated), 3), round(unconditional(uncorrelated), 3)
(-6.852, -14.443)
"""

from collections.abc import Collection, Sequence
from dataclasses import astuple, dataclass
from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy.integrate import quad
from scipy.special import betaln, digamma, gammaln, logsumexp, roots_jacobi, softmax, xlogy

MAX_CASES = 200
MAX_LOG_ODDS = 8.0
GRAPHS: tuple[tuple[int, ...], ...] = ((), (0,), (1,), (0, 1))
"""The four graphs, each as the causes that have a link to the effect."""

Array = NDArray[np.float64]
Beta = tuple[float, float]
_CONTEXTS = tuple(product((0, 1), repeat=2))


@dataclass(frozen=True)
class Priors:
    """Beta priors on each cause's base rate, each cause's strength, and the background's."""

    base_rate: Beta = (1, 1)
    strength: Beta = (1, 1)
    background: Beta = (1, 1)

    def __post_init__(self) -> None:
        if not all(0.1 <= shape <= 100 for beta in astuple(self) for shape in beta):
            raise ValueError("Give each beta prior two shapes from 0.1 to 100.")


UNIFORM = Priors()
INFORMED = Priors(base_rate=(10, 10), strength=(18, 2), background=(2, 18))


def sequence(
    sample: Sequence[int], priors: Priors = UNIFORM, links: Collection[int] = (0, 1)
) -> float:
    """The log probability of the effects in one particular order, given the causes."""
    counts = _counts(sample)
    # The likelihood is a polynomial of this degree in each strength, so the quadrature is exact.
    nodes = int(counts.sum()) // 2 + 1
    background, background_weight = _quadrature(priors.background, nodes)
    strength, weight = _quadrature(priors.strength, nodes)
    spared = np.ix_(1 - background, 1 - strength, 1 - strength)
    total = sum(np.ix_(background_weight, weight, weight))
    for context, (absent, present) in zip(_CONTEXTS, counts, strict=True):
        silent = spared[0]
        for cause in {*links}:
            silent = silent * spared[1 + cause] if context[cause] else silent
        total = total + xlogy(absent, silent) + xlogy(present, 1 - silent)
    return float(logsumexp(total))


def conditional(sample: Sequence[int], priors: Priors = UNIFORM) -> float:
    """The log probability of the effect's count in each context, given the causes."""
    return sequence(sample, priors) + sum(map(_log_orderings, _counts(sample)))


def unconditional(sample: Sequence[int], priors: Priors = UNIFORM) -> float:
    """The log probability of all eight counts, if the causes occur independently."""
    counts = _counts(sample)
    causes = sum(
        betaln(*(priors.base_rate + tally)) - betaln(*priors.base_rate)
        for tally in _cause_tallies(counts)
    )
    return sequence(sample, priors) + _log_orderings(counts) + float(causes)


def expected_correlation(sample: Sequence[int], log_odds: float, priors: Priors = UNIFORM) -> float:
    """`unconditional`, for someone who expects this log odds ratio between the causes."""
    if not abs(log_odds) <= MAX_LOG_ODDS:
        raise ValueError(f"Give a log odds ratio from -{MAX_LOG_ODDS:g} to {MAX_LOG_ODDS:g}.")
    counts = _counts(sample)
    rates, weight = _quadrature(priors.base_rate, 128)
    first, second = np.ix_(rates, rates)
    # Plackett's distribution: the one 2x2 table with these margins and this odds ratio.
    ratio = np.exp(log_odds)
    middle = 1 + (ratio - 1) * (first + second)
    root = np.sqrt(middle**2 - 4 * ratio * (ratio - 1) * first * second)
    both = 2 * ratio * first * second / (middle + root)
    cells = np.stack([1 - first - second + both, second - both, first - both, both], axis=-1)
    causes = xlogy(counts.sum(axis=1), cells.clip(0)).sum(axis=-1) + np.add.outer(weight, weight)
    return sequence(sample, priors) + _log_orderings(counts) + float(logsumexp(causes))


def conditional_mean_log(sample: Sequence[int], priors: Priors = UNIFORM) -> float:
    """The prior mean of the conditional log likelihood, which is what the paper's Table 1 holds."""
    counts = _counts(sample)
    return _mean_log_sequence(counts, priors) + sum(map(_log_orderings, counts))


def unconditional_mean_log(sample: Sequence[int], priors: Priors = UNIFORM) -> float:
    """The prior mean of the unconditional log likelihood, as in the paper's Table 1."""
    counts = _counts(sample)
    causes = (_cause_tallies(counts) @ _mean_logs(priors.base_rate)).sum()
    return _mean_log_sequence(counts, priors) + _log_orderings(counts) + float(causes)


def graph_posterior(sample: Sequence[int], priors: Priors = UNIFORM) -> list[float]:
    """The posterior probability of each of `GRAPHS`, from an equal prior."""
    return [float(p) for p in softmax([sequence(sample, priors, links) for links in GRAPHS])]


def _counts(sample: Sequence[int]) -> Array:
    """One row for each context of the causes: how often the effect was absent, and present."""
    counts = np.array(sample, dtype=float)
    if counts.shape != (8,) or not ((counts >= 0) & (counts == counts.round())).all():
        raise ValueError("A sample is eight whole counts, of the cases 000, 001, ... 111.")
    if counts.sum() > MAX_CASES:
        raise ValueError(f"A sample has up to {MAX_CASES} cases, not {counts.sum():g}.")
    return counts.reshape(4, 2)


def _cause_tallies(counts: Array) -> Array:
    """One row for each cause: how often it was present, and absent."""
    table = counts.sum(axis=1).reshape(2, 2)
    return np.array([table.sum(axis=1), table.sum(axis=0)])[:, ::-1]


def _log_orderings(counts: Array) -> float:
    return float(gammaln(counts.sum() + 1) - gammaln(counts + 1).sum())


@lru_cache(maxsize=64)
def _quadrature(prior: Beta, nodes: int) -> tuple[Array, Array]:
    """Gauss-Jacobi points and log weights for an expectation under a beta prior."""
    points, weights = roots_jacobi(nodes, prior[1] - 1, prior[0] - 1)
    return (points + 1) / 2, np.log(weights / weights.sum())


def _mean_logs(prior: Beta) -> Array:
    """The means of log(w) and log(1 - w)."""
    return np.array([digamma(shape) - digamma(sum(prior)) for shape in prior])


def _mean_log_sequence(counts: Array, priors: Priors) -> float:
    total = 0.0
    for context, (absent, present) in zip(_CONTEXTS, counts, strict=True):
        active = (priors.background, *[priors.strength] * sum(context))
        total += absent * sum(_mean_logs(prior)[1] for prior in active)
        total += present * _mean_log_effect(active)
    return float(total)


@lru_cache(maxsize=64)
def _mean_log_effect(active: tuple[Beta, ...]) -> float:
    """The mean of log(1 - x), where x is the product of (1 - w), as the series -sum(x^k / k)."""
    if len(active) == 1:
        return float(_mean_logs(active[0])[0])

    def moment(k: Array | float) -> Array:
        return np.asarray(np.exp(sum(betaln(a, b + k) - betaln(a, b) for a, b in active)))

    head = np.arange(1.0, 2001)
    tail, _ = quad(lambda log_k: float(moment(np.exp(log_k))), np.log(head[-1] + 0.5), 200)
    return -float((moment(head) / head).sum() + tail)

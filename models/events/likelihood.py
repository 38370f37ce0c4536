"""The likelihood of the events if a given set of objects has the power, on a grid of parameters.

Grids have the axes (background, strength, shape, mean).
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from copy import copy
from functools import reduce
from statistics import fmean

import numpy as np
import scipy

from causelab.models.events.episodes import Delays
from causelab.models.events.families import Family, Sample
from causelab.models.events.interpolation import Knots, knots
from causelab.models.events.priors import Priors, Range
from causelab.models.events.quadrature import TINY, Array, Axis, Integral, integrate

BLOCK = 12  # this many rates can be multiplied without overflow, and share one logarithm


class Likelihood:
    """The probability density of the events and demonstrations, given who has the power."""

    def __init__(
        self, family: Family, causes: Collection[str], delays: Delays, demonstrated: Sequence[float]
    ) -> None:
        self.family, self.duration = family, delays.duration
        pending = [
            tuple([delay for name, delay in effect.items() if name in causes])
            for effect in delays.effects
        ]
        paired = [row for row in pending if row]
        waits = [(wait,) for name in causes for wait in delays.waits[name]]
        self.unexplained = len(pending) - len(paired)
        self.rows = paired, waits
        self.paired, self.waits = list(_blocks(paired)), list(_blocks(waits))
        self.sample = Sample(demonstrated, [d for row in paired + waits for d in row], len(paired))
        self.distinct = list(set(self.sample.observed))

    def __call__(self, background: Array, strength: Array, shape: Array, mean: Array) -> Array:
        """The log likelihood at every combination of the parameters."""
        shown, observed = self.sample.demonstrated, self.sample.observed
        rates, strengths = _knots(background, strength, self.sample.pairs, len(observed))
        grid = _Grid(self.family, self.distinct, strengths.values, shape, mean)
        rate = rates.values[:, None, None, None]
        rest = np.zeros((len(strengths.values), len(shape), len(mean)))
        total = np.zeros((len(rate), *rest.shape))
        for repeats, delays in self.waits:
            rest += repeats * grid.log_product(grid.survivals(delays))
        for repeats, delays in self.paired:
            survivals = grid.survivals(delays)
            rest += repeats * grid.log_product(survivals)
            total += _log_rates(rate, grid.hazards(delays, survivals), repeats)
        total += rest
        total = rates.spread(strengths.spread(total, 1), 0)
        rate, q = background[:, None, None, None], strength[:, None, None]
        total += (
            self.unexplained * np.log(rate)
            - rate * self.duration
            + (len(observed) + len(shown)) * np.log(q)
        )
        if shown:
            densities = self.family.log_density(np.array(shown)[:, None, None], mean, grid.shape)
            total += densities.sum(axis=0)
        return total

    def integrals(self, priors: Priors) -> list[Integral]:
        """The likelihood integrated under the priors, region by region."""
        axes = [self._background_axis(priors), self._strength_axis(priors)]
        boxes = [[*axes, *region] for region in self.family.regions(priors, self.sample)]
        if self.family.smooth and priors.shape[1] <= 50 and (rough := self._rough()):
            return [integrate(self, b, integrate(rough, b, scouting=True).axes) for b in boxes]
        return [integrate(self, box) for box in boxes]

    def _rough(self) -> "Likelihood | None":
        """A stand-in with like delays pooled, to search with, if that is much cheaper."""
        if len(self.sample.observed) < 250:
            return None
        pooled = [_pooled(rows) for rows in self.rows]
        if 3 * sum(len(set(rows)) for rows in pooled) > sum(len(set(rows)) for rows in self.rows):
            return None
        rough = copy(self)
        rough.paired, rough.waits = (list(_blocks(rows)) for rows in pooled)
        return rough

    def _strength_axis(self, priors: Priors) -> Axis:
        count = len(self.sample.observed) + len(self.sample.demonstrated)
        axis = strength_range(priors, count)
        # A binomial peak is equally wide everywhere on the arcsine scale.
        span = math.asin(math.sqrt(axis.high)) - math.asin(math.sqrt(axis.low))
        # Entries that all fail make a spike, (1 - q)^count, that can hide before the first node.
        spike = min(1.35 * math.sqrt(count * (axis.high - axis.low)), 20)
        return axis._replace(order=min(axis.order, math.ceil(max(8.5 * span, spike, 4))))

    def _background_axis(self, priors: Priors) -> Axis:
        most = self.unexplained + self.sample.pairs
        axis = background_range(priors.background, self.unexplained, most, self.duration)
        deviations = 2 * math.sqrt(self.duration) * (math.sqrt(axis.high) - math.sqrt(axis.low))
        # In a long log more rates cost little, since they are interpolated.
        affordable = 10 if self.sample.pairs < BLOCK else 17
        return axis._replace(order=min(3 + math.ceil(deviations), affordable))


def strength_range(priors: Priors, degree: int) -> Axis:
    """The strength's range, with the nodes that make a polynomial of this degree exact."""
    low, high = priors.strength
    return Axis(low, high, lambda _: -math.log(high - low), degree // 2 + 1, degree=degree)


def log_background(delays: Delays, priors: Priors) -> float:
    """The log evidence for the effects if all came from the background."""
    count = len(delays.effects)
    axis = background_range(priors.background, count, count, delays.duration)
    rates, log_weights = axis.rule()
    return float(np.logaddexp.reduce(log_weights + count * np.log(rates) - rates * delays.duration))


def background_range(prior: Range, fewest: int, most: int, duration: float) -> Axis:
    """The part of the background's range that suits between `fewest` and `most` effects."""
    low, high = prior

    def edge(count: int, side: int) -> float:
        # Where count * log(rate) - rate * duration has fallen some 16 nats from its best.
        best = min(max(count / duration, low), high)
        reach = (6 * math.sqrt(count) + 16 * (side > 0)) / duration
        slope = abs(duration - count / best) if best else 0
        return min(max(best + side * min(reach, 18 / (slope + TINY)), low), high)

    bottom, top = (edge(fewest, -1), edge(most, 1)) if duration else (low, high)
    return Axis(bottom, top, lambda _: -math.log(high - low), 24)


def shares_of(
    family: Family, rows: Sequence[tuple[float, ...]], posterior: Integral
) -> Iterator[list[float]]:
    """For each effect's pending delays, the chance that each of those entries set it off."""
    background, strength, shape, mean = posterior.nodes
    rates, strengths = _knots(background, strength, len(rows), len(rows))
    weights = strengths.gather(rates.gather(posterior.shares, 0), 1)
    grid = _Grid(family, [delay for row in rows for delay in row], strengths.values, shape, mean)
    for row in rows:
        delays = np.array(row)[:, None, None, None]
        hazards = grid.hazards(delays, grid.survivals(delays))
        per_rate = (weights / np.add.outer(rates.values, hazards.sum(axis=0))).sum(axis=0)
        yield (hazards * per_rate).sum(axis=(1, 2, 3)).tolist()


def _knots(background: Array, strength: Array, effects: int, delays: int) -> tuple[Knots, Knots]:
    """The background rates and the strengths at which to evaluate so many factors.

    Each factor is a product of terms that are linear in the rate, and in the strength's odds.
    """
    if effects < BLOCK:
        return Knots(background), Knots(strength)
    odds = scipy.special.logit, scipy.special.expit
    return knots(background, effects, np.log, np.exp), knots(strength, delays, *odds)


class _Grid:
    """The factors of any of some delays, at every strength, shape and mean."""

    def __init__(
        self, family: Family, delays: Sequence[float], strength: Array, shape: Array, mean: Array
    ) -> None:
        self.family, self.mean = family, mean
        self.shape = shape[:, None]
        self.odds_against = ((1 - strength) / strength + TINY)[:, None, None]
        self.safe = strength[0] > 0.001 and strength[-1] < 0.999
        self.longer = family.survival_of(delays, mean, self.shape)

    def survivals(self, delay: Array) -> Array:
        """S(d) / q = 1 / q - F(d), written so that it stays exact when q is 1."""
        return self.longer(delay) + self.odds_against

    def hazards(self, delay: Array, survivals: Array) -> Array:
        """q f(d) / S(d), the rate at which a pending entry sets off an effect, in place of S."""
        densities = np.exp(self.family.log_density(delay, self.mean, self.shape))
        return np.divide(densities, survivals, out=survivals)

    def log_product(self, survivals: Array) -> Array:
        """The log of a block's product, which stays in range unless q is close to 0 or 1."""
        factors = survivals.reshape(-1, *survivals.shape[2:])
        logs: Array = np.log(factors.prod(axis=0)) if self.safe else np.log(factors).sum(axis=0)
        return logs


def _log_rates(background: Array, hazards: Array, repeats: int) -> Array:
    """The log of the product of the rates at a block's effects, each taken that many times."""
    first, *others = (reduce(np.add, row) for row in hazards)
    product: Array = background + first
    for other in others:
        product *= background + other
    np.log(product, out=product)
    product *= repeats
    return product


def _pooled(rows: Sequence[tuple[float, ...]]) -> list[tuple[float, ...]]:
    """Each row replaced by the mean of those whose delays are within about 25% of its own."""
    pools = defaultdict(list)
    for row in rows:
        pools[tuple([math.floor(math.log(delay) / 0.25) for delay in row])].append(row)
    return [
        row
        for pool in pools.values()
        for row in [tuple(map(fmean, zip(*pool, strict=True)))] * len(pool)
    ]


def _blocks(rows: Sequence[tuple[float, ...]]) -> Iterator[tuple[int, Array]]:
    """The distinct rows in blocks of one length, each with how often its rows occur."""
    alike = defaultdict(list)
    for row, repeats in Counter(rows).items():
        alike[repeats, len(row)].append(row)
    for (repeats, _), group in alike.items():
        for start in range(0, len(group), BLOCK):
            yield repeats, np.array(group[start : start + BLOCK])[:, :, None, None, None]

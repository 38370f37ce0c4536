"""The likelihood of the events if a given set of objects has the power, on a grid of parameters.

Grids have the axes (background, strength, shape, mean).
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from copy import copy
from functools import reduce

import numpy as np

from causelab.models.events.episodes import Delays
from causelab.models.events.families import Family, Sample
from causelab.models.events.priors import Priors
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

    def __call__(self, background: Array, strength: Array, shape: Array, mean: Array) -> Array:
        """The log likelihood at every combination of the parameters."""
        family, shown = self.family, self.sample.demonstrated
        rate, q, k = background[:, None, None, None], strength[:, None, None], shape[:, None]
        total: Array = self.unexplained * np.log(rate) - rate * self.duration
        rest = np.zeros((len(strength), len(shape), len(mean)))
        if shown:
            rest += family.log_density(np.array(shown)[:, None, None], mean, k).sum(axis=0)
            rest += len(shown) * np.log(q)
        for repeats, delays in self.waits:
            rest += repeats * _log_product(_survival(family, delays, q, k, mean), q)
        for repeats, delays in self.paired:
            survival = _survival(family, delays, q, k, mean)
            rest += repeats * _log_product(survival, q)
            hazard = _hazard(family, delays, q, k, mean, survival)
            first, *others = (reduce(np.add, row) for row in hazard)
            product = rate + first
            for other in others:
                product *= rate + other
            total = total + repeats * np.log(product, out=product)
        return total + rest

    def integrals(self, priors: Priors) -> list[Integral]:
        """The likelihood integrated under the priors, region by region."""
        axes = [self._background_axis(priors), self._strength_axis(priors)]
        boxes = [[*axes, *region] for region in self.family.regions(priors, self.sample)]
        if self.family.smooth and priors.shape[1] <= 50 and (rough := self._rough()):
            return [integrate(self, box, integrate(rough, box).axes) for box in boxes]
        return [integrate(self, box) for box in boxes]

    def _rough(self) -> "Likelihood | None":
        """A stand-in with like delays pooled, to search with, if that is much cheaper."""
        if len(self.sample.observed) < 100:
            return None
        pooled = [_pooled(rows) for rows in self.rows]
        if 6 * sum(len(set(rows)) for rows in pooled) > sum(len(set(rows)) for rows in self.rows):
            return None
        rough = copy(self)
        rough.paired, rough.waits = (list(_blocks(rows)) for rows in pooled)
        return rough

    def _strength_axis(self, priors: Priors) -> Axis:
        axis = strength_range(priors, len(self.sample.observed) + len(self.sample.demonstrated))
        # A binomial peak is equally wide everywhere on the arcsine scale.
        span = math.asin(math.sqrt(axis.high)) - math.asin(math.sqrt(axis.low))
        return axis._replace(order=min(axis.order, max(math.ceil(8.5 * span), 4)))

    def _background_axis(self, priors: Priors) -> Axis:
        most = self.unexplained + self.sample.pairs
        axis = background_range(priors, self.unexplained, most, self.duration)
        deviations = 2 * math.sqrt(self.duration) * (math.sqrt(axis.high) - math.sqrt(axis.low))
        return axis._replace(order=min(3 + math.ceil(deviations), 10))


def strength_range(priors: Priors, degree: int) -> Axis:
    """The strength's range, with the nodes that make a polynomial of this degree exact."""
    low, high = priors.strength
    return Axis(low, high, lambda _: -math.log(high - low), degree // 2 + 1, degree=degree)


def log_background(delays: Delays, priors: Priors) -> float:
    """The log evidence for the effects if all came from the background."""
    count = len(delays.effects)
    rates, log_weights = background_range(priors, count, count, delays.duration).rule()
    return float(np.logaddexp.reduce(log_weights + count * np.log(rates) - rates * delays.duration))


def background_range(priors: Priors, fewest: int, most: int, duration: float) -> Axis:
    """The part of the background's range that suits between `fewest` and `most` effects."""
    low, high = priors.background

    def edge(count: int, side: int) -> float:
        # Where count * log(rate) - rate * duration has fallen some 16 nats from its best.
        best = min(max(count / duration, low), high)
        reach = (6 * math.sqrt(count) + 16 * (side > 0)) / duration
        slope = abs(duration - count / best) if best else 0
        return min(max(best + side * min(reach, 18 / (slope + TINY)), low), high)

    bottom, top = (edge(fewest, -1), edge(most, 1)) if duration else (low, high)
    return Axis(bottom, top, lambda _: -math.log(high - low), 24)


def hazards(
    family: Family, delays: Sequence[float], strength: Array, shape: Array, mean: Array
) -> Array:
    """q f(d) / S(d), the rate at which each pending entry sets off an effect, on the grid."""
    grid = np.array(delays)[:, None, None, None], strength[:, None, None], shape[:, None], mean
    return _hazard(family, *grid, _survival(family, *grid))


def _survival(family: Family, delay: Array, q: Array, shape: Array, mean: Array) -> Array:
    """S(d) = 1 - q F(d), written so that it stays exact when q is 1."""
    return q * family.survival(delay, mean, shape) + (1 - q + TINY)


def _log_product(survivals: Array, q: Array) -> Array:
    """The log of a block's product. Each factor is at least 1 - q, so it seldom can underflow."""
    safe = q.max() < 0.9999
    logs: Array = (
        np.log(survivals.prod(axis=(0, 1))) if safe else np.log(survivals).sum(axis=(0, 1))
    )
    return logs


def _hazard(
    family: Family, delay: Array, q: Array, shape: Array, mean: Array, survival: Array
) -> Array:
    return q * np.exp(family.log_density(delay, mean, shape)) / survival


def _pooled(rows: Sequence[tuple[float, ...]]) -> list[tuple[float, ...]]:
    """Each row replaced by the mean of those whose delays are within about 15% of its own."""
    pools = defaultdict(list)
    for row in rows:
        pools[tuple([math.floor(math.log(delay) / 0.15) for delay in row])].append(row)
    return [mean for pool in pools.values() for mean in [tuple(np.mean(pool, axis=0))] * len(pool)]


def _blocks(rows: Sequence[tuple[float, ...]]) -> Iterator[tuple[int, Array]]:
    """The distinct rows in blocks of one length, each with how often its rows occur."""
    alike = defaultdict(list)
    for row, repeats in Counter(rows).items():
        alike[repeats, len(row)].append(row)
    for (repeats, _), group in alike.items():
        for start in range(0, len(group), BLOCK):
            yield repeats, np.array(group[start : start + BLOCK])[:, :, None, None, None]

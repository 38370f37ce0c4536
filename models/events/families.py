"""Families of delay distributions. Each has a mean and a shape, and says where to look for them."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.special import gammaincc, gammaln, log_ndtr, ndtr

from causelab.models.events.priors import FamilyName, Priors, Range
from causelab.models.events.quadrature import Array, Axis

LOG_ROOT_TAU = math.log(math.tau) / 2
NO_SHAPE = Axis(1.0, 1.0)


@dataclass(frozen=True)
class Sample:
    """The delays that a family has to explain."""

    demonstrated: Sequence[float]
    #: Every delay of an entry, whether an effect ended it or not.
    observed: Sequence[float]
    #: How many effects had an entry pending.
    pairs: int


class Family(ABC):
    """A distribution of delays. The arrays broadcast against each other."""

    @abstractmethod
    def log_density(self, delay: Array, mean: Array, shape: Array) -> Array:
        """log f(delay)."""

    @abstractmethod
    def survival(self, delay: Array, mean: Array, shape: Array) -> Array:
        """1 - F(delay)."""

    @abstractmethod
    def draw(self, rng: np.random.Generator, mean: float, shape: float) -> float:
        """One random delay."""

    def regions(self, priors: Priors, sample: Sample) -> list[tuple[Axis, Axis]]:
        """Axes of shape and mean that cover the prior, with a smooth likelihood inside each."""
        count = min(max(sample.pairs + len(sample.demonstrated), 2), 5)
        low, high = priors.shape
        order = 3 + math.ceil(math.log(high / low) * math.sqrt(count) / 2)
        shape = Axis(low, high, lambda _: -math.log(high - low), order, logarithmic=True)
        return [(shape, _mean_axis(priors, priors.mean, 1 / math.sqrt(max(high, 1) * count)))]


def _mean_axis(priors: Priors, bounds: Range, peak_width: float) -> Axis:
    """An axis whose first nodes can see a peak of the given SD in log time."""
    low, high = priors.mean

    def log_prior(mean: Array) -> Array | float:
        if priors.mean_prior == "uniform":
            return -math.log(high - low)
        return -np.log(mean * math.log(high / low))

    order = 4 + math.ceil(math.log(bounds[1] / bounds[0]) / peak_width)
    return Axis(*bounds, log_prior, order, logarithmic=True)


class Gamma(Family):
    """The sum of `shape` exponential steps: a chain of hidden events."""

    def log_density(self, delay: Array, mean: Array, shape: Array) -> Array:
        ratio = delay / mean
        scale: Array = shape * np.log(shape) - gammaln(shape) - np.log(delay)
        return shape * (np.log(ratio) - ratio) + scale

    def survival(self, delay: Array, mean: Array, shape: Array) -> Array:
        return gammaincc(shape, delay / mean * shape)

    def draw(self, rng: np.random.Generator, mean: float, shape: float) -> float:
        return rng.gamma(shape, mean / shape)


class Exponential(Family):
    """A constant rate while the entry is pending. It has no shape."""

    def log_density(self, delay: Array, mean: Array, shape: Array) -> Array:
        return -np.log(mean) - delay / mean

    def survival(self, delay: Array, mean: Array, shape: Array) -> Array:
        return np.exp(-delay / mean)

    def draw(self, rng: np.random.Generator, mean: float, shape: float) -> float:
        return rng.exponential(mean)

    def regions(self, priors: Priors, sample: Sample) -> list[tuple[Axis, Axis]]:
        return [(NO_SHAPE, _mean_axis(priors, priors.mean, 0.3))]


class Normal(Family):
    """A normal distribution with the gamma's mean and SD, cut off at zero."""

    def deviation(self, mean: Array, shape: Array) -> Array:
        """The SD before the cut."""
        return mean / np.sqrt(shape)

    def log_density(self, delay: Array, mean: Array, shape: Array) -> Array:
        sd = self.deviation(mean, shape)
        scale: Array = np.log(sd) + log_ndtr(mean / sd) + LOG_ROOT_TAU
        return -0.5 * ((delay - mean) / sd) ** 2 - scale

    def survival(self, delay: Array, mean: Array, shape: Array) -> Array:
        sd = self.deviation(mean, shape)
        return ndtr((mean - delay) / sd) / ndtr(mean / sd)

    def draw(self, rng: np.random.Generator, mean: float, shape: float) -> float:
        sd = float(self.deviation(np.array(mean), np.array(shape)))
        while (delay := rng.normal(mean, sd)) < 0:
            pass
        return delay


class Uniform(Family):
    """Any delay from zero to twice the mean. It has no shape."""

    def log_density(self, delay: Array, mean: Array, shape: Array) -> Array:
        return np.where(delay <= 2 * mean, -np.log(2 * mean), -np.inf)

    def survival(self, delay: Array, mean: Array, shape: Array) -> Array:
        return np.maximum(1 - delay / (2 * mean), 0)

    def draw(self, rng: np.random.Generator, mean: float, shape: float) -> float:
        return rng.uniform(0, 2 * mean)

    def regions(self, priors: Priors, sample: Sample) -> list[tuple[Axis, Axis]]:
        low, high = priors.mean
        jumps = {d / 2 for d in (*sample.demonstrated, *sample.observed) if low < d / 2 < high}
        pieces = pairwise([low, *sorted(jumps), high])
        return [(NO_SHAPE, _mean_axis(priors, piece, 0.3)) for piece in pieces]


@dataclass(frozen=True)
class FixedDelay(Normal):
    """One delay, met within a tolerance, under an exponential prior in place of a range."""

    expected: float
    tolerance: float

    def deviation(self, mean: Array, shape: Array) -> Array:
        return np.array(self.tolerance)

    def regions(self, priors: Priors, sample: Sample) -> list[tuple[Axis, Axis]]:
        # No range can matter whose prior is lower than the data could make up for.
        best_ratio = 1 / (self.tolerance * max(priors.background[0], priors.background[1] / 100))
        reach = 15 + len(sample.observed) * (math.log1p(best_ratio) + 5)
        if shown := sample.demonstrated:
            centre = (sum(shown) - self.tolerance**2 / self.expected) / len(shown)
            radius = self.tolerance * math.sqrt(2 * reach / len(shown))
            return [self._region(max(centre - radius, 0), max(centre, 0) + radius, len(shown) + 1)]
        # The likelihood is flat except near an observed delay.
        margin = 7 * self.tolerance
        last = min(max(sample.observed, default=0), reach * self.expected) + margin
        flat = Axis(last, last + 20 * self.expected, self._log_prior, 12)
        return [self._region(0, last, 2), (NO_SHAPE, flat)]

    def _region(self, low: float, high: float, count: int) -> tuple[Axis, Axis]:
        order = 4 + math.ceil(1.2 * (high - low) / self.tolerance * math.sqrt(count))
        return NO_SHAPE, Axis(low, high, self._log_prior, order)

    def _log_prior(self, mean: Array) -> Array:
        return mean * (-1 / self.expected) - math.log(self.expected)


FAMILIES: dict[FamilyName, Family] = {
    "gamma": Gamma(),
    "exponential": Exponential(),
    "normal": Normal(),
    "uniform": Uniform(),
}

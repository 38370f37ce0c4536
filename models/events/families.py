"""Families of delay distributions. Each has a mean and a shape, and says where to look for them."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

import numpy as np
import scipy

from causelab.models.events.interpolation import Splines
from causelab.models.events.priors import FamilyName, Priors, Range
from causelab.models.events.quadrature import TINY, Array, Axis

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


@dataclass(frozen=True)
class Family(ABC):
    """A distribution of delays. The arrays broadcast against each other."""

    #: Whether the density changes gently with the delay's logarithm.
    smooth: ClassVar[bool] = True
    #: The most distinct delays that a log may have.
    most_delays: ClassVar[float] = math.inf

    @abstractmethod
    def log_density(self, delay: Array, mean: Array, shape: Array) -> Array:
        """log f(delay)."""

    @abstractmethod
    def survival(self, delay: Array, mean: Array, shape: Array) -> Array:
        """1 - F(delay)."""

    def survival_of(
        self, delays: Sequence[float], mean: Array, shape: Array
    ) -> Callable[[Array], Array]:
        """`survival` for any of these delays, given rising means and a column of shapes."""
        return lambda delay: self.survival(delay, mean, shape)

    @abstractmethod
    def draw(self, rng: np.random.Generator, mean: float, shape: float) -> float:
        """One random delay."""

    def regions(self, priors: Priors, sample: Sample) -> list[tuple[Axis, Axis]]:
        """Axes of shape and mean that cover the prior, with a smooth likelihood inside each."""
        count = max(sample.pairs + len(sample.demonstrated), 2)
        low, high = priors.shape
        order = 3 + math.ceil(math.log(high / low) * math.sqrt(min(count, 15)) / 2)
        shape = Axis(low, high, lambda _: -math.log(high - low), order, logarithmic=True)
        return [
            (shape, _mean_axis(priors, priors.mean, 0.9 / math.sqrt(max(high, 1) * min(count, 5))))
        ]


def _mean_prior(priors: Priors) -> Callable[[Array], Array | float]:
    low, high = priors.mean
    if priors.mean_prior == "uniform":
        return lambda _: -math.log(high - low)
    return lambda mean: -np.log(mean * math.log(high / low))


def _mean_axis(priors: Priors, bounds: Range, peak_width: float) -> Axis:
    """An axis whose first nodes can see a peak of the given SD in log time."""
    order = 4 + math.ceil(math.log(bounds[1] / bounds[0]) / peak_width)
    return Axis(*bounds, _mean_prior(priors), order, logarithmic=True)


class Gamma(Family):
    """The sum of `shape` exponential steps: a chain of hidden events."""

    def log_density(self, delay: Array, mean: Array, shape: Array) -> Array:
        ratio = delay / mean
        scale: Array = shape * np.log(shape) - scipy.special.gammaln(shape) - np.log(delay)
        return shape * (np.log(ratio) - ratio) + scale

    def survival(self, delay: Array, mean: Array, shape: Array) -> Array:
        return scipy.special.gammaincc(shape, delay / mean * shape)

    def survival_of(
        self, delays: Sequence[float], mean: Array, shape: Array
    ) -> Callable[[Array], Array]:
        # The incomplete gamma function is slow, and the means only shift it in log time: one table
        # for each shape serves them all, to within a millionth.
        step = 0.15 / math.sqrt(max(shape.max(), 9))
        first = math.log(min(delays, default=1) / mean[-1]) - step
        size = math.ceil((math.log(max(delays, default=1) / mean[0]) - first) / step) + 2
        if 2 * size > len(delays) * len(mean):
            return super().survival_of(delays, mean, shape)
        ratios, one = np.exp(first + step * np.arange(size)), np.ones(1)
        logs = np.log(self.survival(ratios, one, shape) + TINY)
        table = Splines(logs, -step * ratios * np.exp(self.log_density(ratios, one, shape) - logs))
        return lambda delay: np.exp(table((np.log(delay / mean) - first) / step))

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
        scale: Array = np.log(sd) + scipy.special.log_ndtr(mean / sd) + LOG_ROOT_TAU
        return -0.5 * ((delay - mean) / sd) ** 2 - scale

    def survival(self, delay: Array, mean: Array, shape: Array) -> Array:
        sd = self.deviation(mean, shape)
        return scipy.special.ndtr((mean - delay) / sd) / scipy.special.ndtr(mean / sd)

    def draw(self, rng: np.random.Generator, mean: float, shape: float) -> float:
        sd = float(self.deviation(np.array(mean), np.array(shape)))
        while (delay := rng.normal(mean, sd)) < 0:
            pass
        return delay


class Uniform(Family):
    """Any delay from zero to twice the mean. It has no shape."""

    smooth = False
    most_delays = 1000  # Each cuts the mean's range, so the work grows with their square.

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
class Fixed(Normal):
    """Always the same delay, met within a tolerance. It has no shape."""

    tolerance: float
    smooth = False
    #: The most nodes for a range where the likelihood is flat. Only `delay_density` needs many.
    flat_order: ClassVar[int] = 400

    def deviation(self, mean: Array, shape: Array) -> Array:
        return np.array(self.tolerance)

    def regions(self, priors: Priors, sample: Sample) -> list[tuple[Axis, Axis]]:
        # The likelihood is smooth except near the delays, so the range is cut there.
        low, high = self._range(priors, sample)
        shown, margin = sample.demonstrated, 7 * self.tolerance
        if shown:
            centre = min(max(sum(shown) / len(shown), low), high)
            radius = self.tolerance * math.sqrt(2 * self._reach(priors, sample) / len(shown))
            pieces = [(max(centre - radius, low), min(centre + radius, high), len(shown) + 1)]
        else:
            near = _merged((delay - margin, delay + margin) for delay in (0, *sample.observed))
            edges = [low, *(min(max(edge, low), high) for edge in near), high]
            spans = enumerate(pairwise(edges))
            pieces = [(*span, 2 * (index % 2)) for index, span in spans if span[0] < span[1]]
        return [(NO_SHAPE, self._axis(priors, *piece)) for piece in pieces or [(low, high, 0)]]

    def _axis(self, priors: Priors, low: float, high: float, count: int) -> Axis:
        """An axis that resolves the product of `count` delays' densities."""
        widths = (high - low) / self.tolerance
        order = 1.4 * widths * math.sqrt(count) if count else min(1.2 * widths, self.flat_order)
        logarithmic = low > 0 and high > 100 * low and not count
        return Axis(low, high, self._log_prior(priors), 6 + math.ceil(order), logarithmic)

    def _reach(self, priors: Priors, sample: Sample) -> float:
        """A range this many nats behind cannot be brought level by the observed delays."""
        background = max(priors.background[0], priors.background[1] / 100)
        return 15 + len(sample.observed) * (math.log1p(1 / (self.tolerance * background)) + 5)

    def _range(self, priors: Priors, sample: Sample) -> Range:
        return priors.mean

    def _log_prior(self, priors: Priors) -> Callable[[Array], Array | float]:
        return _mean_prior(priors)


@dataclass(frozen=True)
class FixedAndShort(Fixed):
    """A fixed delay under an exponential prior, in place of the mean's range."""

    expected: float
    flat_order: ClassVar[int] = 6

    def _range(self, priors: Priors, sample: Sample) -> Range:
        longest = max((0, *sample.demonstrated, *sample.observed))
        return 0, longest + 7 * self.tolerance + 20 * self.expected

    def _log_prior(self, priors: Priors) -> Callable[[Array], Array | float]:
        return lambda mean: mean * (-1 / self.expected) - math.log(self.expected)


def _merged(ranges: Iterable[Range]) -> list[float]:
    """The edges of the union of equally long ranges."""
    edges: list[float] = []
    for low, high in sorted(ranges):
        if edges and low <= edges[-1]:
            edges[-1] = high
        else:
            edges += [low, high]
    return edges


_PLAIN = {"gamma": Gamma(), "exponential": Exponential(), "normal": Normal(), "uniform": Uniform()}


def family_of(name: FamilyName, tolerance: float) -> Family:
    """The family with that name. Only a fixed delay has a tolerance."""
    return Fixed(tolerance) if name == "fixed" else _PLAIN[name]

"""Gauss-Legendre integration over a box, on a grid that follows the integrand and checks itself.

A rule resolves a peak when the logarithm of the nodes' masses bends little from node to node: for
a Gaussian, a second difference of b leaves a relative error near 2 exp(-2 pi^2 / b). Each axis is
judged on its marginal. Until all pass, each sheds its empty range and takes the nodes it needs.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache, reduce
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

TOLERANCE = 2e-4  # the estimated relative error allowed to each axis
DECAY = 14  # in place of a Gaussian's 2 pi^2, since skewed peaks converge more slowly
TARGET_BEND = 1.2  # what a refined axis aims for
EMPTY = 1e-4  # a density, against the axis's mean density, under which a range is shed
LEAKING = 2e-3  # the density at a shed edge over which the range is taken back
FAR = 12  # the doubt, in nats, over which a pass only searches
SEARCH_ORDER, FINISH_ORDER = 10, 20
PANEL = 96  # longer rules are made of panels of at most this many nodes
MAX_PASSES = 30
MAX_NODES = 8_000_000
TINY = 1e-300


class Unresolved(ArithmeticError):
    """The integrand is too sharp for the largest grid."""


class Axis(NamedTuple):
    """A parameter's range, its log prior density, and the nodes to start with."""

    low: float
    high: float
    log_prior: Callable[[Array], Array | float] = lambda _: 0.0
    order: int = 1
    logarithmic: bool = False
    #: The integrand's degree along this axis, if it is a polynomial: a high order is then exact.
    degree: float = math.inf

    def rule(self) -> tuple[Array, Array]:
        """The nodes, and the logarithms of their weights under the prior."""
        if self.low == self.high:
            return np.array([self.low], dtype=float), np.zeros(1)
        unit, log_weights, _ = _unit_rule(self.order)
        if self.logarithmic:
            span = math.log(self.high / self.low)
            logs = unit * span + math.log(self.low)
            nodes = np.exp(logs)
            return nodes, log_weights + logs + (math.log(span) + self.log_prior(nodes))
        nodes = unit * (self.high - self.low) + self.low
        return nodes, log_weights + (math.log(self.high - self.low) + self.log_prior(nodes))

    def at(self, fraction: float) -> float:
        """The value that far along the axis."""
        if self.logarithmic:
            return self.low * math.pow(self.high / self.low, fraction)
        return self.low + fraction * (self.high - self.low)


class Integral(NamedTuple):
    """An integral's logarithm, its final grid, and each node's share of it."""

    log_value: float
    axes: Sequence[Axis]
    nodes: Sequence[Array]
    shares: Array

    def marginal(self, axis: int) -> Array:
        """The shares, summed over the other axes."""
        labels = ascii_lowercase[: self.shares.ndim]
        marginal: Array = np.einsum(f"{labels}->{labels[axis]}", self.shares)
        return marginal


def integrate(
    log_integrand: Callable[..., Array],
    box: Sequence[Axis],
    start: Sequence[Axis] | None = None,
    *,
    scouting: bool = False,
) -> Integral:
    """Integrate under the axes' priors. `log_integrand` maps their nodes to a new, full grid.

    The search begins on the whole box, or on the axes where a similar integral ended. One that is
    only `scouting` for those axes proposes them without the pass that would check them.
    """
    axes = start or box
    for _ in range(MAX_PASSES):
        nodes, log_weights = zip(*[axis.rule() for axis in axes], strict=True)
        masses = log_integrand(*nodes)
        # From the right, so that numpy's inner loops are long.
        masses += reduce(lambda inner, outer: np.add.outer(outer, inner), reversed(log_weights))
        peak = float(masses.max())
        if peak == -math.inf:
            return Integral(peak, axes, nodes, np.zeros_like(masses))
        masses -= peak
        np.exp(masses, out=masses)
        total = masses.sum()
        masses *= 1 / total
        integral = Integral(peak + math.log(total), axes, nodes, masses)
        profiles = {
            index: _Profile(axis, box[index], integral.marginal(index))
            for index, axis in enumerate(axes)
            if axis.low < axis.high and (axis.degree >= 2 * axis.order or axis is not box[index])
        }
        if all(profile.settled for profile in profiles.values()):
            return integral
        # A coarse axis can misjudge any range's mass by this many nats.
        doubt = sum(profile.peak_bend() for profile in profiles.values()) / 4
        axes = [profiles[i].refined(doubt) if i in profiles else a for i, a in enumerate(axes)]
        if math.prod(axis.order for axis in axes) > MAX_NODES:
            break
        if scouting and doubt < FAR:
            return integral._replace(axes=axes)
    raise Unresolved("The posterior is too sharp to integrate: narrow the priors.")


def is_resolved(shares: Array, box: Sequence[Axis]) -> bool:
    """Whether the axes' own nodes resolve an integrand that gives them these shares."""
    integral = Integral(0, box, (), shares)
    return all(
        axis.low == axis.high or _Profile(axis, axis, integral.marginal(index)).resolved
        for index, axis in enumerate(box)
    )


class _Profile:
    """How one axis's marginal lies on its nodes."""

    def __init__(self, axis: Axis, whole: Axis, shares: Array) -> None:
        self.axis, self.whole = axis, whole
        logs = np.log(shares + TINY).tolist()
        #: The log shares, with each local peak raised to the top that may hide between nodes.
        self.heights: list[float] = logs.copy()
        self.bends: list[float] = [0.0] * len(logs)
        error = 0.0
        for node, (before, here, after) in enumerate(
            zip(logs, logs[1:], logs[2:], strict=False), 1
        ):
            self.bends[node] = bend = abs(2 * here - before - after)
            if before < here >= after:
                self.heights[node] += (after - before) ** 2 / (8 * bend)
        for end, inner in (0, 1), (-1, -2):
            # The nodes crowd at an end, where a steep slope acts as a bend does in the middle.
            self.bends[end] = max(self.bends[inner], 1.3 + 0.9 * (logs[end] - logs[inner]))
        for height, bend in zip(self.heights, self.bends, strict=True):
            if bend > 1 and height > -12:
                error += 2 * math.exp(min(height - DECAY / bend, 0))
        weights = _unit_rule(axis.order)[2]
        self.leaks_low = axis.low > whole.low and shares[0] > LEAKING * weights[0]
        self.leaks_high = axis.high < whole.high and shares[-1] > LEAKING * weights[-1]
        self.resolved = error < TOLERANCE or axis.degree < 2 * len(logs)
        self.settled = self.resolved and not (self.leaks_low or self.leaks_high)

    def peak_bend(self) -> float:
        """The sharpest bend among the heavy nodes."""
        heavy = max(self.heights) - 3
        return max(b for height, b in zip(self.heights, self.bends, strict=True) if height > heavy)

    def refined(self, doubt: float) -> Axis:
        """The axis for the next pass."""
        axis, whole = self.axis, self.whole
        if self.leaks_low or self.leaks_high:
            low = max(axis.at(-0.5), whole.low) if self.leaks_low else axis.low
            high = min(axis.at(1.5), whole.high) if self.leaks_high else axis.high
            return axis._replace(low=low, high=high, order=math.ceil(axis.order * 1.4))
        unit, log_weights, _ = _unit_rule(axis.order)
        held = np.flatnonzero(self.heights - log_weights > math.log(EMPTY) - doubt)
        before, after = int(held[0]) - 1, int(held[-1]) + 1
        low = axis.at(unit[before]) if before >= 0 else axis.low
        high = axis.at(unit[after]) if after < len(unit) else axis.high
        # A rule's nodes are pi / 2 times sparser in its middle than on average.
        order = min(len(unit), (after - before) * math.pi / 2)
        if not self.resolved:
            order *= max(math.sqrt(self.peak_bend() / TARGET_BEND), 1.25)
        elif order == len(unit):
            return axis
        # Far from resolved, the range will shrink again: another cheap pass beats a dense one.
        most = max(SEARCH_ORDER if doubt > FAR else FINISH_ORDER, 2 * (after - before - 1))
        return axis._replace(low=low, high=high, order=math.ceil(min(order, most)))


@cache
def _unit_rule(order: int) -> tuple[Array, Array, Array]:
    """At least `order` nodes on (0, 1), with their weights' logarithms and their weights."""
    panels = math.ceil(order / PANEL)
    nodes, weights = np.polynomial.legendre.leggauss(math.ceil(order / panels))
    weights = np.tile(weights / (2 * panels), panels)
    return (
        np.add.outer(np.arange(panels), (nodes + 1) / 2).ravel() / panels,
        np.log(weights),
        weights,
    )

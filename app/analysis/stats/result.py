"""What every test returns."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

EMPTY_CELL = "A condition that the test needs has no data."
LONE_PERSON = "The test needs more than one person in a condition."


class TooFewData(Exception):
    """The data cannot bear the analysis yet. The message says what is lacking."""


@dataclass(frozen=True)
class EffectSize:
    """An estimate, and the one function from which its intervals follow."""

    name: str
    value: float
    chance_below: Callable[[float], float]
    """The chance of an estimate no larger than this one, were the true effect the argument."""
    limits: tuple[float, float]

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """The true effects that a test at this level would not reject."""
        tail = (1 - level) / 2
        return self._effect_at(1 - tail), self._effect_at(tail)

    def _effect_at(self, chance: float) -> float:
        from scipy.optimize import brentq  # Slow to load, and few commands need it.

        low, high = self.limits
        if self.chance_below(low) <= chance:
            return low
        if self.chance_below(high) >= chance:
            return high
        return float(brentq(lambda effect: self.chance_below(effect) - chance, low, high))


@dataclass(frozen=True)
class Result:
    """One test's outcome. An exact test has no statistic but its p-value."""

    symbol: str
    statistic: float
    df: tuple[float, ...]
    p: float
    effect: EffectSize
    n: int
    note: str = ""

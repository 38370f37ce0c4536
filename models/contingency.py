"""Models of a 2x2 table of trials: with and without the cause, with and without the effect.

A measure that a table leaves undefined is nan.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Table(NamedTuple):
    """How many trials had the effect and had none, with the cause and without it."""

    effect_with: int
    none_with: int
    effect_without: int
    none_without: int


def delta_p(table: Table) -> float:
    """P(effect | cause) - P(effect | no cause).

    >>> delta_p(Table(6, 2, 2, 6))
    0.5
    """
    a, b, c, d = _checked(table)
    return _ratio(a, a + b) - _ratio(c, c + d)


def causal_power(table: Table) -> float:
    """Cheng's power: generative where Delta-P is positive, else preventive and negative."""
    difference = delta_p(table)
    base_rate = _ratio(table.effect_without, table.effect_without + table.none_without)
    return _ratio(difference, 1 - base_rate if difference >= 0 else base_rate)


def chi_square(table: Table) -> float:
    """Pearson's statistic, with no continuity correction."""
    a, b, c, d = _checked(table)
    return _ratio((a + b + c + d) * (a * d - b * c) ** 2, (a + b) * (c + d) * (a + c) * (b + d))


def causal_support(table: Table) -> float:
    """The log Bayes factor for a noisy-OR link from the cause, with uniform strengths.

    >>> round(causal_support(Table(6, 2, 2, 6)), 6)
    1.596988
    """
    return float(causal_supports(*([count] for count in _checked(table)))[0])


def causal_supports(*cells: ArrayLike) -> NDArray[np.float64]:
    """`causal_support` of many tables, given as four arrays in the order of `Table`."""
    a, b, c, d = (np.asarray(cell, dtype=float) for cell in cells)
    # Given that the cause made j of its a effects, both strengths have beta integrals. The term
    # for j = 0 is 1 / (a + b + 1), and each further term is the last one times a ratio.
    others, share, log_sum = b + c + d + 1, np.ones_like(a), np.zeros_like(a)
    for made in range(int(a.max())):
        left = a - made
        rest = np.maximum(left, 1)
        # As a share of the sum so far, a term cannot overflow.
        share *= np.maximum(left, 0) * (rest + others) / ((rest + b) * (rest + c))
        growth = share + 1
        log_sum += np.log(growth)
        share /= growth
    return np.asarray(log_sum - np.log(a + b + 1))


def _checked(table: Table) -> Table:
    if not all(count >= 0 and float(count).is_integer() for count in table):
        raise ValueError(f"A table holds whole counts from 0 up, not {tuple(table)}.")
    return table


def _ratio(top: float, bottom: float) -> float:
    return top / bottom if bottom else math.nan

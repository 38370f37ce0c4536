"""Interpolation with a known error, which lets a long log be evaluated at few points.

A likelihood sharpens as events are added, but its logarithm stays as smooth as one event's.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from causelab.models.events.quadrature import Array

ERROR = 2e-4  # the most by which a sum over `Knots` may be off


class Knots(NamedTuple):
    """Where to evaluate a function, and the matrix that gives its values at the nodes wanted."""

    values: Array
    matrix: Array | None = None

    def spread(self, grid: Array, axis: int) -> Array:
        """From values at the knots, along that axis, to values at the nodes."""
        return grid if self.matrix is None else _along(self.matrix, grid, axis)

    def gather(self, weights: Array, axis: int) -> Array:
        """From weights of the nodes to weights of the knots that give the same weighted sums."""
        return weights if self.matrix is None else _along(self.matrix.T, weights, axis)


def knots(
    nodes: Array, terms: int, to: Callable[[Array], Array], back: Callable[[Array], Array]
) -> Knots:
    """Chebyshev knots for a sum of terms like log(a + b exp(x)), where x is `to(node)`.

    Such a term has no singularity within pi of the real line, which bounds the error.
    """
    if len(nodes) < 5 or not 0 < np.ptp(places := to(nodes)) < math.inf:
        return Knots(nodes)
    centre, radius = (places[-1] + places[0]) / 2, (places[-1] - places[0]) / 2
    count = math.ceil(math.log(terms / ERROR) / math.asinh(math.pi / radius))
    if count >= len(nodes):
        return Knots(nodes)
    degrees = np.arange(count)
    angles = (degrees[::-1] + 0.5) * (math.pi / count)
    at_nodes = np.cos(np.outer(np.arccos(np.clip((places - centre) / radius, -1, 1)), degrees))
    matrix = (2 * at_nodes @ np.cos(np.outer(degrees, angles)) - 1) / count
    return Knots(back(centre + radius * np.cos(angles)), matrix)


def _along(matrix: Array, grid: Array, axis: int) -> Array:
    stacked = grid.reshape(*grid.shape[: axis + 1], -1)
    # Not `@`, which would start threads on a server that has other uses for its cores.
    product: Array = np.einsum("ij,...jk->...ik", matrix, stacked)
    return product.reshape(*grid.shape[:axis], len(matrix), *grid.shape[axis + 1 :])


class Splines:
    """A cubic Hermite spline through each row of values, at the places 0, 1, 2 and so on."""

    def __init__(self, values: Array, slopes: Array) -> None:
        rise, left, right = np.diff(values), slopes[:, :-1], slopes[:, 1:]
        terms = left + right - 2 * rise, 3 * rise - 2 * left - right, left, values[:, :-1]
        self.coefficients = [term.ravel() for term in terms]
        self.row_starts = np.arange(len(rise))[:, None] * rise.shape[1]

    def __call__(self, places: Array) -> Array:
        """Each spline's value, along the last axis but one."""
        cells = places.astype(np.intp)
        fractions, cells = places - cells, cells + self.row_starts
        highest, *others = self.coefficients
        result: Array = highest.take(cells)
        for coefficient in others:
            result *= fractions
            result += coefficient.take(cells)
        return result

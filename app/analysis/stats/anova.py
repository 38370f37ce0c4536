"""Type III analysis of variance: between people, within them, and mixed."""

from collections.abc import Collection, Mapping
from functools import lru_cache
from itertools import combinations
from math import prod

import numpy as np
import scipy
from scipy import special

from causelab.app.analysis.stats.result import (
    EMPTY_CELL,
    LONE_PERSON,
    EffectSize,
    Floats,
    Ints,
    Mask,
    Result,
    TooFewData,
)

Factors = Mapping[str, Ints]
"""Each factor's level on each row, as any integers."""

NO_SPREAD = "The answers do not vary within conditions, so there is no error to test against."


def factorial(values: Floats, factors: Factors, effect: Collection[str]) -> Result:
    """Test a main effect or an interaction, with every row an independent observation."""
    cell, shape = _cells(factors, len(values))
    hypothesis, error, df1, df2 = _between(values[:, None], cell, _contrast(shape, effect))
    return _f_test(hypothesis, float(error[0, 0]), df1, df2, values, n=len(values))


def repeated(
    values: Floats, person: Ints, between: Factors, within: Factors, effect: Collection[str]
) -> Result:
    """Test an effect where people give several answers, averaging each person's in a cell.

    People who lack a cell are left out. If most do, the design is taken to be incomplete.
    """
    _, first, person = np.unique(person, return_index=True, return_inverse=True)
    cell, shape = _cells(within, len(values))
    size = (len(first), prod(shape.values()))
    slot = np.ravel_multi_index((person, cell), size)
    counts = np.bincount(slot, minlength=prod(size)).reshape(size)
    means = np.bincount(slot, values, prod(size)).reshape(size) / np.maximum(counts, 1)
    groups = {name: levels[first] for name, levels in between.items()}
    complete = counts.all(axis=1)
    if complete.mean() < 0.5:
        return _incomplete(means, counts > 0, groups, shape, effect)

    group, group_shape = _cells(groups, len(first))
    scores = means[complete] @ _contrast(shape, effect).T
    hypothesis, error, df1, df2 = _between(scores, group[complete], _contrast(group_shape, effect))
    k, spread = len(error), float(np.trace(error))
    epsilon = spread**2 / (k * float(np.sum(error**2))) if k > 1 and spread else 1.0
    notes = [f"Greenhouse-Geisser ε = {epsilon:.2f}."] if k > 1 else []
    if not complete.all():
        notes.append(f"Leaves out {np.sum(~complete)} with a missing answer.")
    return _f_test(
        hypothesis, spread, df1 * k, df2 * k, values, len(scores), epsilon, " ".join(notes)
    )


def _incomplete(
    means: Floats,
    seen: Mask,
    groups: Factors,
    within: Mapping[str, int],
    effect: Collection[str],
) -> Result:
    """The intra-block analysis: cells are compared within the people who saw them."""
    group, between = _cells(groups, len(means))
    if not within.keys() & set(effect):
        return factorial(means.sum(axis=1) / seen.sum(axis=1), groups, effect)
    shape = {**between, **within}
    terms = [
        term
        for order in range(1, len(shape) + 1)
        for term in combinations(shape, order)
        if within.keys() & set(term)
    ]
    blocks = [_contrast(shape, term) for term in terms]
    tested = np.repeat([set(term) == set(effect) for term in terms], [len(b) for b in blocks])
    person, cell = np.nonzero(seen)
    rows = np.column_stack([means[seen], np.vstack(blocks).T[group[person] * seen.shape[1] + cell]])
    rows -= (_sums(rows, person, len(means)) / seen.sum(axis=1, keepdims=True))[person]

    def residual(design: Floats) -> tuple[float, int]:
        weights, _, rank, _ = np.linalg.lstsq(design, rows[:, 0], rcond=1e-9)
        return float(np.sum((rows[:, 0] - design @ weights) ** 2)), int(rank)

    error, rank = residual(rows[:, 1:])
    if rank < len(tested):
        raise TooFewData(EMPTY_CELL)
    hypothesis = max(residual(rows[:, 1:][:, ~tested])[0] - error, 0)
    df1, df2 = int(tested.sum()), len(rows) - len(means) - rank
    note = "Incomplete blocks: each person is their own baseline."
    return _f_test(hypothesis, error, df1, df2, means[seen], len(means), note=note)


def _cells(factors: Factors, rows: int) -> tuple[Ints, dict[str, int]]:
    """Number the cells of the crossed factors; give each row's, and each factor's size."""
    cell, shape = np.zeros(rows, np.int64), {}
    for name, levels in factors.items():
        present, level = np.unique(levels, return_inverse=True)
        if len(present) < 2:
            raise TooFewData(EMPTY_CELL)
        cell, shape[name] = cell * len(present) + level, len(present)
    return cell, shape


def _contrast(shape: Mapping[str, int], effect: Collection[str]) -> Floats:
    """Orthonormal rows that compare the effect's factors and weigh the others' levels equally."""
    return _crossed(tuple((levels, name in effect) for name, levels in shape.items()))


@lru_cache(maxsize=256)
def _crossed(factors: tuple[tuple[int, bool], ...]) -> Floats:
    rows: Floats = np.ones((1, 1))
    for levels, compared in factors:
        basis = scipy.linalg.helmert(levels, full=True)
        rows = np.asarray(np.kron(rows, basis[1:] if compared else basis[:1]), np.float64)
    return rows


def _sums(rows: Floats, group: Ints, groups: int) -> Floats:
    return np.column_stack([np.bincount(group, column, groups) for column in rows.T])


def _between(scores: Floats, cell: Ints, contrast: Floats) -> tuple[float, Floats, int, int]:
    """The hypothesis sum of squares, the error cross-products, and their degrees of freedom."""
    counts = np.bincount(cell, minlength=contrast.shape[1])
    if not counts.all():
        raise TooFewData(EMPTY_CELL)
    means = _sums(scores, cell, len(counts)) / counts[:, None]
    estimate = contrast @ means
    hypothesis = np.sum(estimate * np.linalg.solve((contrast / counts) @ contrast.T, estimate))
    residuals = scores - means[cell]
    return float(hypothesis), residuals.T @ residuals, len(contrast), len(scores) - len(counts)


def _f_test(
    hypothesis: float,
    error: float,
    df1: float,
    df2: float,
    values: Floats,
    n: int,
    epsilon: float = 1.0,
    note: str = "",
) -> Result:
    if df2 < 1:
        raise TooFewData(LONE_PERSON)
    if error <= 1e-20 * np.sum(values**2):
        raise TooFewData(NO_SPREAD)
    f = (hypothesis / df1) / (error / df2)
    df1, df2 = df1 * epsilon, df2 * epsilon

    def chance_below(eta2: float) -> float:
        # Far into the tail the distribution underflows to NaN.
        shift = eta2 / (1 - eta2) * (df1 + df2 + 1)
        return float(np.nan_to_num(special.ncfdtr(df1, df2, shift, f)))

    eta2 = hypothesis / (hypothesis + error)
    size = EffectSize("partial η²", eta2, chance_below, (0, 0.9999))
    return Result("F", f, (df1, df2), float(special.fdtrc(df1, df2, f)), size, n, note)

"""Weighted differences between cells' means, whether people are in one cell or several."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from causelab.app.analysis.stats.result import LONE_PERSON, Floats, Ints, TooFewData


def person_means(values: Floats, person: Ints, cell: Ints, cells: int) -> Floats:
    """People by cells: each person's mean in each cell, or NaN. `person` counts from 0."""
    known = ~np.isnan(values)
    slot, size = (person * cells + cell)[known], (int(person.max(initial=-1)) + 1) * cells
    counts = np.bincount(slot, minlength=size)
    return (np.bincount(slot, values[known], size) / np.where(counts, counts, np.nan)).reshape(
        -1, cells
    )


@dataclass(frozen=True)
class Difference:
    """An estimate in the answers' own units."""

    value: float
    error: float
    df: float

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """Its t interval."""
        half = self.error * float(special.stdtrit(self.df, (1 + level) / 2))
        return self.value - half, self.value + half

    def equivalence_p(self, margin: float) -> float:
        """The larger p of two one-sided tests, against a true size of `margin` or more."""
        if not self.error:
            raise TooFewData("The answers do not vary, so equivalence cannot be tested.")
        return float(special.stdtr(self.df, (abs(self.value) - margin) / self.error))


def difference(means: Floats, weights: Floats) -> Difference:
    """Weigh the cells of `person_means`. Between people this is Welch's t; within, paired t."""
    means, weights = means[:, weights != 0], weights[weights != 0]
    seen = ~np.isnan(means)
    n = seen.sum(axis=0)
    if (n < 2).any():
        raise TooFewData(LONE_PERSON)
    centre = np.nanmean(means, axis=0)
    pulls = np.where(seen, means - centre, 0) @ (weights / np.sqrt(n * (n - 1.0)))
    # Satterthwaite's degrees of freedom, over the sets of people whose first cell is the same.
    present = seen.any(axis=1)
    stratum = seen[present].argmax(axis=1)
    variances, sizes = np.bincount(stratum, pulls[present] ** 2), np.bincount(stratum)
    spread = float(np.sum(variances**2 / np.maximum(sizes - 1, 1)))
    df = float(variances.sum()) ** 2 / spread if spread else 1.0
    return Difference(float(centre @ weights), float(variances.sum()) ** 0.5, df)

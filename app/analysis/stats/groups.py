"""Two groups compared, or one against a value: t tests and Mann-Whitney's U."""

import numpy as np
from scipy import special

from causelab.app.analysis.stats.result import EffectSize, Floats, Result, TooFewData

TOO_SMALL = "The test needs at least two people in each group."
NO_SPREAD = "The answers do not vary, so there is no error to test against."


def one_sample_t(values: Floats, against: float = 0.0) -> Result:
    """Test a mean against a value. For paired answers, pass their differences."""
    n = len(values)
    if n < 2:
        raise TooFewData(TOO_SMALL)
    sd = float(values.std(ddof=1))
    return _t_test(float(values.mean()) - against, sd / n**0.5, sd, n - 1, n)


def welch_t(a: Floats, b: Floats) -> Result:
    """Test the difference of two groups' means, without assuming equal variances."""
    if min(len(a), len(b)) < 2:
        raise TooFewData(TOO_SMALL)
    sizes, variances = np.array([len(a), len(b)]), np.array([a.var(ddof=1), b.var(ddof=1)])
    if not variances.any():
        raise TooFewData(NO_SPREAD)
    shares = variances / sizes
    df = float(shares.sum() ** 2 / np.sum(shares**2 / (sizes - 1)))
    error, sd = float(shares.sum()) ** 0.5, float(variances.mean()) ** 0.5
    return _t_test(float(a.mean() - b.mean()), error, sd, df, len(a) + len(b))


def mann_whitney(a: Floats, b: Floats) -> Result:
    """Test whether `a` tends to exceed `b`: the normal form, corrected for ties and continuity."""
    m, n = len(a), len(b)
    if min(m, n) < 2:
        raise TooFewData(TOO_SMALL)
    _, value, ties = np.unique(np.concatenate([a, b]), return_inverse=True, return_counts=True)
    if len(ties) < 2:
        raise TooFewData(NO_SPREAD)
    ranks = np.cumsum(ties) - (ties - 1) / 2
    u = float(ranks[value[:m]].sum()) - m * (m + 1) / 2
    variance = m * n / 12 * (m + n + 1 - np.sum(ties**3.0 - ties) / ((m + n) * (m + n - 1)))
    p = min(1.0, 2 * float(special.ndtr((0.5 - abs(u - m * n / 2)) / variance**0.5)))
    wins = u / (m * n)

    def chance_below(r: float) -> float:
        # Newcombe's (2006) method 5, which holds up when the groups do not overlap.
        true = np.clip((r + 1) / 2, 1e-12, 1 - 1e-12)
        spread = 1 + ((m + n) / 2 - 1) * ((1 - true) / (2 - true) + true / (1 + true))
        return float(special.ndtr((wins - true) / (true * (1 - true) * spread / (m * n)) ** 0.5))

    size = EffectSize("rank-biserial r", 2 * wins - 1, chance_below, (-1, 1))
    return Result("U", u, (), p, size, m + n)


def _t_test(difference: float, error: float, sd: float, df: float, n: int) -> Result:
    if sd <= 1e-12 * abs(difference):
        raise TooFewData(NO_SPREAD)
    t, d = difference / error, difference / sd

    def chance_below(true: float) -> float:
        # Far into either tail the distribution underflows to NaN.
        chance = special.nctdtr(df, true * sd / error, t)
        return float(np.nan_to_num(chance, nan=float(true < d)))

    reach = 3 * abs(d) + 5
    size = EffectSize("Cohen's d", d, chance_below, (-reach, reach))
    return Result("t", t, (df,), 2 * float(special.stdtr(df, -abs(t))), size, n)

"""Tests on a table of counts: Pearson's chi-square, Fisher's exact test, the sign test."""

from dataclasses import replace
from math import comb, prod

import numpy as np
from scipy import special

from causelab.app.analysis.stats.result import (
    EMPTY_CELL,
    EffectSize,
    Floats,
    Ints,
    Result,
    TooFewData,
)

MAX_PART_TABLES = 2_000_000
SAMPLED_TABLES = 100_000
SAME_CHANCE = 1e-7  # Log chances this close are equal but for rounding.


def chi_square(table: Ints) -> Result:
    """Test whether groups (rows) answer alike. Answers that nobody gave are dropped."""
    table = _occupied(table)
    n = int(table.sum())
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / n
    statistic = float(np.sum((table - expected) ** 2 / expected))
    df = (table.shape[0] - 1) * (table.shape[1] - 1)
    scale = n * (min(table.shape) - 1)
    size = EffectSize(
        "Cramér's V",
        (statistic / scale) ** 0.5,
        lambda v: float(special.chndtr(statistic, df, v**2 * scale)),
        (0, 1),
    )
    note = "Some expected counts are under 5, so p is approximate." if expected.min() < 5 else ""
    return Result("χ²", statistic, (df,), float(special.chdtrc(df, statistic)), size, n, note)


def fisher(table: Ints) -> Result:
    """The chance, given the margins, of a table no likelier than this one (Freeman-Halton)."""
    pearson = chi_square(table)
    table = _occupied(table)
    table = table.T if table.shape[0] > table.shape[1] else table
    rows, columns = table.sum(axis=1), table.sum(axis=0)
    threshold = float(_log_ways(table).sum()) + SAME_CHANCE

    def ways(half: list[int]) -> int:
        return prod(comb(total + len(rows) - 1, len(rows) - 1) for total in half)

    halves: tuple[list[int], list[int]] = ([], [])
    for total in sorted(columns.tolist(), reverse=True):
        min(halves, key=ways).append(total)
    if max(map(ways, halves)) <= MAX_PART_TABLES:
        p, note = _enumerate(rows, *halves, threshold), ""
    else:
        p = _sample(rows, columns, threshold)
        note = f"Too many tables to list: p is estimated from {SAMPLED_TABLES:,} drawn at random."
    return replace(pearson, symbol="Fisher", statistic=p, df=(), p=p, note=note)


def sign_test(wins: int, losses: int) -> Result:
    """The exact two-sided test that two answers are equally common."""
    n = wins + losses
    if not n:
        raise TooFewData("Nobody has given either answer.")

    def chance_below(share: float) -> float:
        # Half the chance of a tie, which gives the mid-p interval.
        fewer = special.bdtr(wins - 1, n, share) if wins else 0
        return float(fewer + special.bdtr(wins, n, share)) / 2

    size = EffectSize("share of the two", wins / n, chance_below, (0, 1))
    p = min(1.0, 2 * float(special.bdtr(min(wins, losses), n, 0.5)))
    return Result("Sign test", p, (), p, size, n, f"{wins} against the strongest rival's {losses}.")


def _occupied(table: Ints) -> Ints:
    if len(table) < 2 or not table.any(axis=1).all():
        raise TooFewData(EMPTY_CELL)
    table = table[:, table.any(axis=0)]
    if table.shape[1] < 2:
        raise TooFewData("Everyone has given the same kind of answer.")
    return table


def _log_ways(counts: Ints) -> Floats:
    """With the margins fixed, a table's log chance is a constant plus the sum of these."""
    return np.asarray(-special.gammaln(counts + 1.0), np.float64)


def _enumerate(rows: Ints, left: list[int], right: list[int], threshold: float) -> float:
    """List each half of the columns alone, and join the halves whose row totals complete."""
    lefts, rights = _part_tables(rows, left), _part_tables(rows, right)
    whole = int(np.ravel_multi_index(tuple(rows), tuple(rows + 1)))
    tails, totals = [], []
    for key, a in lefts.items():
        b = rights[whole - key]
        running = np.concatenate([[-np.inf], np.logaddexp.accumulate(b)])
        tails.append(np.logaddexp.reduce(a + running[np.searchsorted(b, threshold - a, "right")]))
        totals.append(np.logaddexp.reduce(a) + running[-1])
    return min(1.0, float(np.exp(np.logaddexp.reduce(tails) - np.logaddexp.reduce(totals))))


def _part_tables(rows: Ints, columns: list[int]) -> dict[int, Floats]:
    """The sorted log weights of all ways to fill these columns, by the row totals they use."""
    used, weight = np.zeros((1, len(rows)), np.int64), np.zeros(1)
    for total in columns:
        fills = _splits(total, len(rows))
        used = (used[:, None] + fills).reshape(-1, len(rows))
        weight = np.add.outer(weight, _log_ways(fills).sum(axis=1)).ravel()
        fits = (used <= rows).all(axis=1)
        used, weight = used[fits], weight[fits]
    key = np.asarray(np.ravel_multi_index(tuple(used.T), tuple(rows + 1)))
    order = np.lexsort((weight, key))
    keys, starts = np.unique(key[order], return_index=True)
    return dict(zip(keys.tolist(), np.split(weight[order], starts[1:]), strict=True))


def _splits(total: int, parts: int) -> Ints:
    """Every way to write `total` as an ordered sum of `parts` counts."""
    splits = np.array([[total]])
    for _ in range(parts - 1):
        choices = splits[:, -1] + 1
        taken = np.arange(choices.sum()) - np.repeat(np.cumsum(choices) - choices, choices)
        splits = np.repeat(splits, choices, axis=0)
        splits = np.column_stack([splits[:, :-1], taken, splits[:, -1] - taken])
    return splits


def _sample(rows: Ints, columns: Ints, threshold: float) -> float:
    from scipy.stats import random_table

    tables = random_table.rvs(rows, columns, size=SAMPLED_TABLES, random_state=0)
    as_rare = np.sum(_log_ways(np.asarray(tables, np.int64)).sum(axis=(1, 2)) <= threshold)
    return float((as_rare + 1) / (SAMPLED_TABLES + 1))

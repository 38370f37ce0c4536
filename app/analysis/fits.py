"""How well each model's predictions follow people's means, and how well any model could."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from causelab.app.analysis.planned import predictions_at
from causelab.app.analysis.stats.result import Floats, Mask
from causelab.app.analysis.summary import Summary
from causelab.app.analysis.variables import NONE, Variable
from causelab.app.studies.paradigms.base import ANSWER, FreeParameter

RESAMPLES = 1000
GRID_STEPS = 61
FEWEST_POINTS = 3
JITTER = {"nats": 0.1, ANSWER: 0.1}
"""In each unit, the range of predictions that a frame's error in timing can account for."""


@dataclass(frozen=True)
class Fit:
    """One model on one measure. Where a figure is missing, `note` says why."""

    measure: str
    model: str
    label: str
    summary: str
    published_r2: float | None
    unit: str | None = None
    points: int = 0
    rank: int | None = None
    r: float | None = None
    r2: float | None = None
    interval: tuple[float, float] | None = None
    r2_as_answers: float | None = None
    """For evidence, the r² once it is on the answer's scale, where it levels off at the ends."""
    error: float | None = None
    """The root mean square gap between cells' mean answers and a model's outright answers."""
    agreement: float | None = None
    """The percentage of answers in the category that the model predicted."""
    fitted: tuple[str, float] | None = None
    note: str = ""


def fit_models(summary: Summary, resampled: Floats | None) -> tuple[list[Fit], dict[str, Floats]]:
    """The fits, best first, and each model's predictions at its best parameter.

    Ranks follow r, so a model that runs against people cannot come first. A model that covers
    fewer points than the study's own comes after those that cover as many.
    """
    fitted = [_fit(summary, model, resampled) for model in summary.variable.models]
    needed = fitted[0][0].points if fitted else 0

    def standing(fit: Fit) -> tuple[bool, bool, float]:
        return fit.r is None, fit.points < needed, -round(fit.r or 0, 9)

    fits = sorted((fit for fit, _ in fitted), key=standing)
    standings = [standing(fit) for fit in fits]
    ranked = [
        fit if fit.r is None else replace(fit, rank=standings.index(standing(fit)) + 1)
        for fit in fits
    ]
    return ranked, {fit.model: predicted for fit, predicted in fitted}


def resample(summary: Summary) -> Floats | None:
    """The points' means in bootstrap samples of people, drawn among those with the same cells."""
    if not summary.n.any() or (summary.n == 1).any():
        return None
    random, seen = np.random.default_rng(0), ~np.isnan(summary.people)
    packed = np.ascontiguousarray(np.packbits(seen, axis=1))
    pattern = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_inverse=True)[1]
    sums = np.zeros((RESAMPLES, seen.shape[1]))
    for stratum in range(pattern.max() + 1):
        rows = np.flatnonzero(pattern == stratum)
        columns = np.flatnonzero(seen[rows[0]])
        table = summary.people[np.ix_(rows, columns)]
        # In batches, so that memory does not grow with the resamples times the people.
        for batch in np.array_split(np.arange(RESAMPLES), min(RESAMPLES, 1 + len(rows) // 50)):
            picks = random.integers(len(rows), size=(len(batch), len(rows)))
            picks += len(rows) * np.arange(len(batch))[:, None]
            weights = np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape)
            sums[np.ix_(batch, columns)] += weights.astype(float) @ table
    return sums / np.where(summary.n, summary.n, np.nan)


def noise_ceiling(summary: Summary, resampled: Floats | None) -> float | None:
    """The r² that the true means would be expected to reach, given the sampling error."""
    filled = summary.compared
    if resampled is None or filled.sum() < FEWEST_POINTS or not np.ptp(summary.means[filled]):
        return None
    n = summary.n[filled]
    errors = (resampled - summary.means)[:, filled] * np.sqrt(n / (n - 1))
    return max(0.0, 1 - float(errors.var(axis=1).mean() / summary.means[filled].var()))


def _fit(summary: Summary, name: str, resampled: Floats | None) -> tuple[Fit, Floats]:
    measure, model = summary.variable.measure, summary.variable.models[name]
    fit = Fit(measure.name, name, model.label, model.summary, measure.published_r2.get(name))
    predicted = summary.predicted.get(name, np.full(len(summary.n), np.nan))
    shared = np.isfinite(predicted) & summary.compared
    if not shared.any():
        note = "Makes no prediction here." if summary.n.any() else "Waiting for answers."
        return replace(fit, note=note), predicted

    made, notes = summary.answers.predictions[name], []
    by_category = summary.compares_categories(made)
    fit = replace(fit, unit=ANSWER if by_category else made.unit, points=int(shared.sum()))
    covered, filled = (_cells_among(summary, points) for points in (shared, summary.compared))
    if covered < filled:
        notes.append(f"Predicts {covered} of the {filled} conditions.")

    free = None if by_category else model.free
    candidates = predicted[None]
    if free:
        grid, by_cell = _over_grid(summary.variable, name, free)
        candidates = by_cell[:, [cell for cell, _ in summary.layout]]
    if lack := _why_no_correlation(summary.means[shared], candidates[:, shared], fit.unit):
        notes.append(lack)
    else:
        rs = _correlations(summary.means[None, shared], candidates[:, shared])[0]
        r, predicted = float(rs.max()), candidates[rs.argmax()]
        fit = replace(fit, r=r, r2=r**2)
        if free:
            fit = replace(fit, fitted=(free.setting, round(float(grid[rs.argmax()]), 9)))
            notes.append("Has a parameter fitted to these data, which flatters it.")
        elif fit.unit != ANSWER:
            beliefs = summary.by_cell(made.belief)[None, shared]
            rescaled = float(_correlations(summary.means[None, shared], beliefs)[0, 0])
            fit = replace(fit, r2_as_answers=rescaled**2)
        if r < 0:
            notes.append("Runs against people: its r is negative.")
        if resampled is None:
            notes.append("An interval needs two people in each condition.")
        else:
            again = _correlations(resampled[:, shared], candidates[:, shared]).max(axis=1)
            fit = replace(fit, interval=_squared_interval(r, again))
    return replace(_with_error(fit, summary), note=" ".join(notes)), predicted


def _with_error(fit: Fit, summary: Summary) -> Fit:
    answers = summary.answers
    made, gaps = answers.predictions[fit.model], summary.means - summary.predicted[fit.model]
    if summary.compares_categories(made):
        both = (made.category != NONE) & (answers.category != NONE)
        agreed = (made.category == answers.category)[both]
        fit = replace(fit, agreement=100 * float(agreed.mean()) if both.any() else None)
        gaps = summary.by_cell(answers.number - made.value)
    if made.unit != ANSWER or fit.fitted or np.isnan(gaps).all():
        return fit
    return replace(fit, error=float(np.nanmean(gaps**2)) ** 0.5)


def _cells_among(summary: Summary, points: Mask) -> int:
    return len({summary.layout[point][0] for point in np.flatnonzero(points)})


def _why_no_correlation(means: Floats, candidates: Floats, unit: str | None) -> str:
    spread = np.ptp(candidates, axis=1).max()
    if len(means) < FEWEST_POINTS:
        return f"An r² needs {FEWEST_POINTS} values to compare, and the data give {len(means)}."
    if spread <= JITTER.get(unit or "", 1e-3 * np.abs(candidates).max()):
        return "Predicts the same in every condition, so it has no r²."
    if np.ptp(means) < 1e-9:
        return "People's means are the same in every condition, so there is no r²."
    return ""


def _correlations(rows: Floats, candidates: Floats) -> Floats:
    """Pearson's r of every row with every candidate; 0 where either is flat."""

    def unit_length(table: Floats) -> Floats:
        centred = table - table.mean(axis=1, keepdims=True)
        length = np.linalg.norm(centred, axis=1, keepdims=True)
        return np.asarray(centred / np.where(length > 1e-9, length, np.inf))

    return np.clip(unit_length(rows) @ unit_length(candidates).T, -1, 1)


def _squared_interval(r: float, resampled: Floats) -> tuple[float, float]:
    """The percentile interval of r, squared. One that spans zero starts there.

    Resampling adds noise to means that already have it, which drags every resampled r towards
    zero. So the percentiles are shifted, on Fisher's z scale, until their median is the estimate.
    """
    own, *others = np.arctanh(np.clip([r, *resampled], -1 + 1e-12, 1 - 1e-12))
    ends = np.quantile(others, [0.025, 0.975]) - np.median(others) + own
    low, high = np.tanh(ends).tolist()
    return 0.0 if low < 0 < high else min(low**2, high**2), max(low**2, high**2)


@lru_cache(maxsize=64)
def _over_grid(variable: Variable, model: str, free: FreeParameter) -> tuple[Floats, Floats]:
    """The values of a free parameter, and the model's prediction for each cell at each."""
    grid = np.linspace(free.low, free.high, GRID_STEPS)
    firsts = np.unique(variable.by[0], return_index=True)[1]
    settings = [{free.setting: value} for value in grid.tolist()]
    by_cell = [predictions_at(variable, first, model, settings) for first in firsts.tolist()]
    return grid, np.array(by_cell).T

"""Support from demonstrations and then a single entry, the trial that is scored most often.

The likelihood ratio is then 1 - E[q] E[F(d)] + E[q] E[f(d)] E[1 / L], and what the demonstrations
say of the delay serves all of one person's trials.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from causelab.models.events.episodes import Delays
from causelab.models.events.families import Family, Sample, Uniform
from causelab.models.events.likelihood import background_range, strength_range
from causelab.models.events.priors import Priors, Range
from causelab.models.events.quadrature import Array, Axis, is_resolved

# A ratio this small rests on the tails of what the demonstrations say, where the grid may not do.
SURPRISING = 0.05


class _Trained(NamedTuple):
    """Beliefs after the demonstrations alone."""

    box: tuple[Axis, Axis]
    shape: Array
    mean: Array
    shares: Array
    strength: float


def single_entry_support(
    family: Family, delays: Delays, shown: tuple[float, ...], priors: Priors
) -> float | None:
    """The one object's support; None if the events are of another kind or need a finer grid."""
    paired = [delay for effect in delays.effects for delay in effect.values()]
    if list(delays.waits.values()) != [[]] or len(paired) != 1 or not shown:
        return None
    if not (trained := _train(family, shown, priors)):
        return None
    per_rate = _mean_gap(priors.background, len(delays.effects) - 1, delays.duration)
    q, grid = trained.strength, (np.array(paired), trained.mean, trained.shape)
    caused = family.survival(*grid) + per_rate * np.exp(family.log_density(*grid))
    total = q * float(np.vdot(trained.shares, caused)) + (1 - q)
    if total < SURPRISING:
        masses = trained.shares * (q * caused + (1 - q))
        if not (total > 1e-6 and is_resolved(masses / total, trained.box)):
            return None
    return math.log(total)


@lru_cache(maxsize=16)
def _mean_gap(background: Range, others: int, duration: float) -> float:
    """E[1 / L], given the background's other effects and one more. A trial's models share it."""
    rates, logs = background_range(background, others, others + 1, duration).rule()
    logs += others * np.log(rates) - rates * duration
    weights = np.exp(logs - logs.max())
    return float(weights.sum() / (weights @ rates))


@lru_cache(maxsize=1024)
def _train(family: Family, shown: tuple[float, ...], priors: Priors) -> _Trained | None:
    if isinstance(family, Uniform):  # Its grid has to break at the entry's own delay.
        return None
    [(shapes, means)] = family.regions(priors, Sample(shown, observed=shown[:1], pairs=1))
    box = shapes._replace(order=shapes.order + 4), means  # This grid is never refined.
    (shape, shape_logs), (mean, mean_logs) = (axis.rule() for axis in box)
    shape = shape[:, None]
    logs = family.log_density(np.array(shown)[:, None, None], mean, shape).sum(axis=0)
    logs += np.add.outer(shape_logs, mean_logs)
    shares = np.exp(logs - logs.max())
    shares /= shares.sum()
    # The entry sharpens the peak about as much as one more demonstration would.
    sharper = shares ** (1 + 1 / len(shown))
    if not is_resolved(sharper / sharper.sum(), box):
        return None
    return _Trained(box, shape, mean, shares, _mean_strength(priors, len(shown)))


@lru_cache(maxsize=256)
def _mean_strength(priors: Priors, successes: int) -> float:
    strengths, logs = strength_range(priors, successes + 1).rule()
    weights = np.exp(logs + successes * np.log(strengths / strengths.max()))
    return float(weights @ strengths / weights.sum())

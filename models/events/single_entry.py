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
from causelab.models.events.priors import Priors
from causelab.models.events.quadrature import Array, Axis, is_resolved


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
    others = len(delays.effects) - 1
    rates, logs = background_range(priors, others, others + 1, delays.duration).rule()
    logs = logs + others * np.log(rates) - rates * delays.duration
    weights = np.exp(logs - logs.max())
    per_rate = float(weights.sum() / (weights @ rates))

    q, grid = trained.strength, (np.array(paired), trained.mean, trained.shape)
    ratios = q * family.survival(*grid) + q * per_rate * np.exp(family.log_density(*grid)) + (1 - q)
    masses = trained.shares * ratios
    total = float(masses.sum())
    return math.log(total) if total > 1e-6 and is_resolved(masses / total, trained.box) else None


@lru_cache(maxsize=4096)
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
    strengths, logs = strength_range(priors, len(shown) + 1).rule()
    logs = logs + len(shown) * np.log(strengths / strengths.max())
    weights = np.exp(logs)
    strength = float(weights @ strengths / weights.sum())
    return _Trained(box, shape, mean, shares, strength) if is_resolved(shares, box) else None

"""Cutting continuous time into slices, which turns episodes into 2x2 tables."""

from collections.abc import Sequence

import numpy as np

from causelab.models.contingency import Table, causal_supports
from causelab.models.events.episodes import Episode
from causelab.models.events.priors import Range
from causelab.models.events.quadrature import Array

# A Fibonacci lattice spreads the slicings evenly over width and phase.
SLICINGS = 610
WIDTH_STEPS = (np.arange(SLICINGS) + 0.5) / SLICINGS
PHASES = (np.arange(SLICINGS) * 377 % SLICINGS + 0.5) / SLICINGS


def table_of(episodes: Sequence[Episode], name: str, width: float) -> Table:
    """The table from slices of one width that start at 0."""
    return Table(*map(int, _tables(episodes, name, np.array([width]), np.zeros(1))[:, 0]))


def many_windows(episodes: Sequence[Episode], name: str, widths: Range) -> float:
    """The table's causal support, averaged over the slices' width and phase."""
    low, high = widths
    tables = _tables(episodes, name, low + (high - low) * WIDTH_STEPS, PHASES)
    return float(causal_supports(*tables).mean())


def _tables(episodes: Sequence[Episode], name: str, widths: Array, phases: Array) -> Array:
    """The four cells, for each slicing. A slice that an episode's edge cuts short still counts."""

    def slices(times: Sequence[float]) -> Array:
        return np.floor(np.divide.outer(sorted(times), widths) + phases)

    def occupied(times: Sequence[float]) -> Array | int:
        if len(times) < 2:
            return len(times)
        places = slices(times)
        changes: Array = (places[1:] != places[:-1]).sum(axis=0, dtype=float)
        return changes + 1

    entered, affected, either, total = np.zeros((4, len(widths)))
    for episode in episodes:
        entries = episode.entries.get(name, ())
        times = [*entries, *episode.effects]
        entered += occupied(entries)
        affected += occupied(episode.effects)
        either += occupied(times)
        count = np.ceil(episode.duration / widths + phases)
        total += np.maximum(count, slices([max(times)])[0] + 1) if times else count
    return np.array(
        [entered + affected - either, either - affected, either - entered, total - either]
    )

"""Cutting continuous time into slices, which turns episodes into 2x2 tables."""

from collections.abc import Sequence
from itertools import pairwise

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
    cells = _tables(episodes, name, np.array([width]), np.zeros(1))
    return Table(*(int(cell[0]) for cell in cells))


def many_windows(episodes: Sequence[Episode], name: str, widths: Range) -> float:
    """The table's causal support, averaged over the slices' width and phase."""
    low, high = widths
    tables = _tables(episodes, name, low + (high - low) * WIDTH_STEPS, PHASES)
    return float(causal_supports(*tables).sum()) / SLICINGS


def _tables(episodes: Sequence[Episode], name: str, widths: Array, phases: Array) -> list[Array]:
    """The four cells, for each slicing. A slice that an episode's edge cuts short still counts."""
    entered, affected, either, total = np.zeros((4, len(widths)))
    for episode in episodes:
        count = np.ceil(episode.duration / widths + phases)
        entries = episode.entries.get(name, ())
        times = sorted({*entries, *episode.effects})
        slices = np.floor(np.array(times)[:, None] / widths + phases)
        slice_at = dict(zip(times, slices, strict=True))
        for occupied, own in (entered, entries), (affected, episode.effects), (either, times):
            occupied += bool(len(own))
            for earlier, later in pairwise(sorted(own)):
                occupied += slice_at[earlier] != slice_at[later]
        total += np.maximum(count, slices[-1] + 1) if times else count
    return [entered + affected - either, either - affected, either - entered, total - either]

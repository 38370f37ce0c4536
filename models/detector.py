"""Which blocks are blickets? Exact inference from what a detector did, trial by trial.

>>> backward_blocking = [Trial("AB", True), Trial("AB", True), Trial("A", True)]
>>> {block: round(p, 3) for block, p in Detector().posterior("AB", backward_blocking).items()}
{'A': 1.0, 'B': 0.548}
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import softmax, xlogy

MAX_BLOCKS = 16


class Trial(NamedTuple):
    """The blocks that stood on the detector together, and whether it went off."""

    blocks: Collection[str]
    activated: bool


@dataclass(frozen=True)
class Detector:
    """A noisy-OR detector.

    Each block is a blicket with probability `base_rate`. On a trial, each blicket sets the
    detector off with probability `strength`, and it goes off unaided with probability `background`.
    """

    base_rate: float = 0.5
    strength: float = 0.9
    background: float = 0.0

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if not 0 <= value <= 1:
                raise ValueError(f"The {name} is a probability, from 0 to 1, not {value}.")

    def posterior(self, blocks: Sequence[str], trials: Iterable[Trial]) -> dict[str, float]:
        """Each block's probability of being a blicket after all the trials."""
        return self.learning_curve(blocks, trials)[-1]

    def learning_curve(
        self, blocks: Sequence[str], trials: Iterable[Trial]
    ) -> list[dict[str, float]]:
        """Each block's probability of being a blicket before the first trial and after each."""
        if not len({*blocks}) == len(blocks) <= MAX_BLOCKS:
            raise ValueError(f"Name up to {MAX_BLOCKS} blocks, each once.")
        hypotheses = np.arange(2 ** len(blocks))[:, None] >> np.arange(len(blocks)) & 1
        blickets = hypotheses.sum(axis=1)
        log_weight = xlogy(blickets, self.base_rate)
        log_weight += xlogy(len(blocks) - blickets, 1 - self.base_rate)
        curve = [softmax(log_weight) @ hypotheses]
        for number, (placed, activated) in enumerate(trials, 1):
            if unknown := {*placed} - {*blocks}:
                raise ValueError(f"Trial {number} uses {min(unknown)}. Add it to the blocks.")
            present = hypotheses[:, [block in placed for block in blocks]].sum(axis=1)
            silent = (1 - self.background) * (1 - self.strength) ** present
            log_weight += xlogy(1, 1 - silent if activated else silent)
            if np.isneginf(log_weight).all():
                raise ValueError(
                    f"Trial {number} cannot happen with this detector. Use a strength and a base "
                    "rate between 0 and 1, or a background above 0."
                )
            curve.append(softmax(log_weight) @ hypotheses)
        return [dict(zip(blocks, np.minimum(row, 1).tolist(), strict=True)) for row in curve]

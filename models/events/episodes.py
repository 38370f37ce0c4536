"""What the learner saw: episodes of entries and effects, and the delays that they leave open."""

import math
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace

BACKGROUND = "background"


@dataclass(frozen=True)
class Episode:
    """A window from 0 to `end` (by default its last event), with times in seconds, in any order.

    >>> Episode({"lure": [6.0]}, effects=[3.0, 7.0]).duration
    7.0
    """

    entries: Mapping[str, Sequence[float]]
    effects: Sequence[float]
    end: float | None = None

    def __post_init__(self) -> None:
        if BACKGROUND in self.entries:
            raise ValueError(f"No object may be called {BACKGROUND!r}: rename it.")
        end = self.duration
        if not 0 <= end < math.inf:
            raise ValueError(f"An episode must end at a finite time from 0 up, not at {end}.")
        for time in self._times():
            if not 0 <= time <= end:
                raise ValueError(f"The time {time} is outside its episode, from 0 to {end}.")

    @property
    def duration(self) -> float:
        """How long the episode was watched."""
        return max(self._times(), default=0.0) if self.end is None else self.end

    def of(self, names: Set[str]) -> "Episode":
        """The same episode with exactly these objects, whether or not they entered."""
        if names == self.entries.keys():
            return self
        return replace(self, entries={name: self.entries.get(name, ()) for name in names})

    def _times(self) -> list[float]:
        return [*self.effects, *(time for times in self.entries.values() for time in times)]


@dataclass(frozen=True)
class Delays:
    """All that the likelihood needs to know of some episodes."""

    duration: float
    #: For each effect, how long each pending object had been in.
    effects: list[dict[str, float]]
    #: For each object, how long its entries waited before being replaced or cut off by the end.
    waits: dict[str, list[float]]

    def of(self, name: str) -> "Delays":
        """The same events, had the other objects not been there."""
        if len(self.waits) == 1:
            return self
        effects = [{name: pending[name]} if name in pending else {} for pending in self.effects]
        return Delays(self.duration, effects, {name: self.waits[name]})


def objects_of(episodes: Sequence[Episode]) -> list[str]:
    """The objects' names, in alphabetical order."""
    return sorted({name for episode in episodes for name in episode.entries})


def delays_of(episodes: Sequence[Episode], floor: float, count_unfinished: bool = True) -> Delays:
    """Walk through the episodes, pairing each effect with the entries pending at its time."""

    def since(start: float, now: float) -> float:
        # Rounding to 36 bits makes 32.1 - 32 equal 2.1 - 2, so that equal delays are computed once.
        mantissa, exponent = math.frexp(max(now - start, floor))
        return math.ldexp(round(mantissa * 2**36), exponent - 36)

    effects = []
    waits: dict[str, list[float]] = {name: [] for name in objects_of(episodes)}
    for episode in episodes:
        events = [(time, False, name) for name, times in episode.entries.items() for time in times]
        events += [(time, True, "") for time in episode.effects]
        pending: dict[str, float] = {}
        for time, is_effect, name in sorted(events):
            if is_effect:
                effects.append({name: since(start, time) for name, start in pending.items()})
                pending = {}
            else:
                if name in pending:
                    waits[name].append(since(pending[name], time))
                pending[name] = time
        if count_unfinished:
            for name, start in pending.items():
                waits[name].append(since(start, episode.duration))
    return Delays(sum(episode.duration for episode in episodes), effects, waits)

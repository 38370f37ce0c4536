"""One round of events at random times."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import NamedTuple

from causelab.app.errors import Refusal
from causelab.app.studies.paradigms.pond.parameters import Shuffled

PAUSE = 2
BETWEEN_STRAYS = 4
# Pauses vary like gamma draws of this shape: irregular, yet rarely very long.
PAUSE_SHAPE = 2
LONG_WEIGHTS = (0.7, 1.3)
DIGITS = 4
SLACK = 10**-DIGITS


class Happening(NamedTuple):
    """An event by its person's name."""

    time: float
    kind: str
    who: str = ""

    @property
    def order(self) -> tuple[float, bool]:
        """An entry at the same instant as an explosion comes first."""
        return self.time, self.kind == "effect"


def draw_round(shuffled: Shuffled, random: Random) -> list[Happening]:
    """A round's events, timed from its start, in no order."""
    bouts = _bouts(shuffled, random)
    return [*_explosions(bouts, shuffled.seconds, random), *_strays(shuffled, random)]


def _bouts(shuffled: Shuffled, random: Random) -> list[dict[str, float]]:
    """For each explosion, the delay from each entry."""
    bouts = [sort.delays for sort in shuffled.explosions for _ in range(sort.count)]
    if not bouts:
        raise Refusal("it has no explosion; give one sort a `count` above 0")
    random.shuffle(bouts)

    def long_delays(who: str) -> Iterator[float]:
        delays = [bout[who] for bout in bouts if who in bout]
        taken = sum(delay for delay in delays if delay != "long")
        if (left := (shuffled.time_in_water or 0) - taken) <= 0:
            raise Refusal(f"no time is left for `long` delays; set `time_in_water` above {taken:g}")
        weights = [random.uniform(*LONG_WEIGHTS) for delay in delays if delay == "long"]
        yield from (left * weight / sum(weights) for weight in weights)

    long = {who: long_delays(who) for bout in bouts for who in bout}
    return [
        {who: next(long[who]) if delay == "long" else delay for who, delay in bout.items()}
        for bout in bouts
    ]


def _explosions(
    bouts: Sequence[Mapping[str, float]], seconds: float, random: Random
) -> Iterator[Happening]:
    lengths = [PAUSE + max(bout.values(), default=0) for bout in bouts]
    if (needed := sum(lengths) + PAUSE) > seconds + SLACK:
        raise Refusal(
            f"its {len(bouts)} explosions, with their delays and pauses, need {needed:g} s and "
            f"have {seconds:g}; raise `seconds`, or use fewer or shorter delays"
        )
    weights = [random.gammavariate(PAUSE_SHAPE, 1) for _ in bouts]
    spare = (seconds - needed) / sum(weights)
    steps = (length + weight * spare for length, weight in zip(lengths, weights, strict=True))
    for bout, unrounded in zip(bouts, itertools.accumulate(steps), strict=True):
        time = round(unrounded, DIGITS)
        yield from (Happening(time - delay, "enter", who) for who, delay in bout.items())
        yield Happening(time, "effect")


def _strays(shuffled: Shuffled, random: Random) -> Iterator[Happening]:
    for who, count in shuffled.strays.items():
        if (spare := shuffled.seconds - count * BETWEEN_STRAYS) < 0:
            raise Refusal(
                f"the {count} throws of '{who}' need {count * BETWEEN_STRAYS} s; "
                "raise `seconds`, or use fewer `strays`"
            )
        for number, time in enumerate(sorted(random.uniform(0, spare) for _ in range(count))):
            yield Happening(PAUSE + number * BETWEEN_STRAYS + time, "enter", who)

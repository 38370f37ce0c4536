"""When things happen. Whether a schedule fits never depends on the seed."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import NamedTuple

from causelab.app.errors import Refusal
from causelab.app.studies.mistakes import at, unknown
from causelab.app.studies.paradigms.pond.parameters import LONGEST_SCENE, Listed, Pond, Shuffled

# Seconds that the drawing needs.
CAST = 0.8
TURNAROUND = 1.6
WALK = 2
BLAST = 1

PAUSE = 2
BETWEEN_STRAYS = 4
# More than three flashes a second can bring on a seizure.
BETWEEN_FLASHES = 0.34
# Pauses vary like gamma draws of this shape: irregular, yet rarely very long.
PAUSE_SHAPE = 2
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


def schedule(pond: Pond, random: Random) -> tuple[list[Happening], float]:
    """The scene's events in order, and its duration."""
    happenings = _listed(pond)
    end = max((happening.time for happening in happenings), default=0) + PAUSE
    if shuffled := pond.shuffled:
        with at("shuffled"):
            happenings += _rounds(pond, shuffled, random)
        end = max(end, shuffled.start + shuffled.seconds)
    if (duration := pond.duration or end) > LONGEST_SCENE:
        raise Refusal(f"it lasts {duration:g} s, and the most is {LONGEST_SCENE:,}; split it")
    if pond.game and pond.game.not_before > duration:
        with at("game", "not_before"):
            raise Refusal(f"the scene ends at {duration:g} s; lower this or raise `duration`")
    return _in_order([*happenings, *_reeled_in(_in_order(happenings))]), duration


def _in_order(happenings: Sequence[Happening]) -> list[Happening]:
    return sorted(happenings, key=lambda happening: happening.order)


def _reeled_in(happenings: Sequence[Happening]) -> Iterator[Happening]:
    """Take out each object that is still in the water when its next throw is due."""
    ends: dict[str, float] = {}
    for time, kind, who in happenings:
        if kind == "enter":
            due = round(time - TURNAROUND, DIGITS)
            if ends.get(who, due) > due:
                yield Happening(due, "leave", who)
            ends[who] = math.inf
        else:
            ends |= {name: min(end, time) for name, end in ends.items() if who in ("", name)}


def _listed(pond: Pond) -> list[Happening]:
    happenings: list[Happening] = []
    for index, event in enumerate(pond.events):
        with at("events", index):
            time = round(_time_of(event, happenings), DIGITS)
            _check_room(pond, time)
            if event.who:
                _check_in_view(pond, event.who, time)
        happenings.append(Happening(time, event.kind, event.who or ""))
    _check_pace(happenings)
    return happenings


def _time_of(event: Listed, above: Sequence[Happening]) -> float:
    if event.time is not None:
        return event.time
    if event.after is not None and above:
        return above[-1].time + event.after
    effect = next((each for each in reversed(above) if each.kind == "effect"), None)
    if event.before is not None and effect:
        return effect.time - event.before
    raise Refusal("nothing is listed above it to count from; give it a `time`")


def _check_room(pond: Pond, time: float) -> None:
    if time < 0:
        raise Refusal(f"it comes {-time:g} s before the scene starts; put its effect later")
    if pond.duration and time + BLAST > pond.duration + SLACK:
        raise Refusal(
            f"it comes at {time:g} s, and the scene ends at {pond.duration:g} s; "
            f"raise `duration` to at least {time + BLAST:g}"
        )
    if pond.shuffled and pond.shuffled.start < time < (end := _end_of(pond, pond.shuffled)):
        raise Refusal(
            f"it comes at {time:g} s, among the shuffled events; "
            f"keep it out of {pond.shuffled.start:g} to {end:g} s"
        )


def _check_in_view(pond: Pond, who: str, time: float) -> None:
    people = {person.name: person for person in pond.people}
    if who not in people:
        raise Refusal(unknown("person", who, people))
    arrives = people[who].arrives
    ready = CAST if arrives is None else arrives + WALK + CAST
    if time < ready - SLACK:
        raise Refusal(f"'{who}' cannot throw by {time:g} s; make it {ready:g} s or later")
    clouded = pond.cloud == "always" if isinstance(pond.cloud, str) else time > pond.cloud
    if clouded and people[who].spot.startswith("far"):
        raise Refusal(f"the cloud hides '{who}' at {time:g} s; give them a near spot")


def _check_pace(happenings: Sequence[Happening]) -> None:
    wet: set[str] = set()
    busy_from: dict[str, float] = {}
    flash = -math.inf
    for index, (time, kind, who) in sorted(enumerate(happenings), key=lambda pair: pair[1].order):
        with at("events", index):
            if kind == "effect":
                if time - flash < BETWEEN_FLASHES - SLACK:
                    raise Refusal(
                        "explosions this close would flash too fast to be safe; "
                        f"put it at {flash + BETWEEN_FLASHES:g} s or later"
                    )
                busy_from |= dict.fromkeys(wet, time)
                wet, flash = set(), time
            elif kind == "leave":
                if who not in wet:
                    raise Refusal(f"'{who}' has nothing in the water at {time:g} s; remove it")
                wet.remove(who)
                busy_from[who] = time
            else:
                ready = busy_from.get(who, -math.inf) + (PAUSE if who in wet else TURNAROUND)
                if time < ready - SLACK:
                    raise Refusal(
                        f"'{who}' cannot throw again by {time:g} s; make it {ready:g} s or later"
                    )
                wet.add(who)
                busy_from[who] = time


def _end_of(pond: Pond, shuffled: Shuffled) -> float:
    end = shuffled.start + shuffled.seconds
    return max(end, pond.duration or end) if shuffled.repeat else end


def _rounds(pond: Pond, shuffled: Shuffled, random: Random) -> list[Happening]:
    if pond.duration and (needed := shuffled.start + shuffled.seconds) > pond.duration:
        raise Refusal(f"it runs past the scene's end; raise `duration` to at least {needed:g}")
    if shuffled.repeat and not pond.duration:
        raise Refusal("repeated rounds never end; give the scene a `duration`")
    bouts, end = _bouts(shuffled), _end_of(pond, shuffled)
    timed = {who for sort in shuffled.explosions for who in sort.delays}
    if both := sorted(timed & shuffled.strays.keys()):
        raise Refusal(f"'{both[0]}' is in both `explosions` and `strays`; keep them in one")
    for who in sorted({*timed, *shuffled.strays}):
        _check_in_view(pond, who, shuffled.start + PAUSE)
        _check_in_view(pond, who, end)
    happenings: list[Happening] = []
    for number in range(math.ceil((end - shuffled.start) / shuffled.seconds - SLACK)):
        start = shuffled.start + number * shuffled.seconds
        drawn = [*_explosions(bouts, shuffled.seconds, random), *_strays(shuffled, random)]
        happenings += (Happening(round(start + t, DIGITS), kind, who) for t, kind, who in drawn)
    return [happening for happening in happenings if happening.time + BLAST <= end]


def _bouts(shuffled: Shuffled) -> list[dict[str, float]]:
    """For each explosion of a round, the delay from each entry."""
    bouts = [sort.delays for sort in shuffled.explosions for _ in range(sort.count)]
    if not bouts:
        raise Refusal("it has no explosion; give one sort a `count` above 0")

    def long_delay(who: str) -> float:
        delays = [bout[who] for bout in bouts if who in bout]
        taken = sum(delay for delay in delays if delay != "long")
        if (shuffled.time_in_water or 0) <= taken:
            raise Refusal(f"no time is left for `long` delays; set `time_in_water` above {taken:g}")
        return ((shuffled.time_in_water or 0) - taken) / delays.count("long")

    return [
        {who: long_delay(who) if delay == "long" else delay for who, delay in bout.items()}
        for bout in bouts
    ]


def _explosions(
    bouts: Sequence[Mapping[str, float]], seconds: float, random: Random
) -> Iterator[Happening]:
    bouts = random.sample(bouts, len(bouts))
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

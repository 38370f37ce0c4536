"""When things happen. Whether a schedule fits never depends on the seed."""

import math
from collections.abc import Iterator, Sequence
from random import Random

from causelab.app.errors import Refusal
from causelab.app.studies.mistakes import at, unknown
from causelab.app.studies.paradigms.pond.parameters import (
    LONGEST_SCENE,
    MOST_EVENTS,
    Listed,
    Pond,
    Shuffled,
)
from causelab.app.studies.paradigms.pond.rounds import DIGITS, PAUSE, SLACK, Happening, draw_round

# Seconds that the drawing needs.
CAST = 0.8
TURNAROUND = 1.6
WALK = 2
BLAST = 1

# More than three flashes a second can bring on a seizure.
BETWEEN_FLASHES = 0.34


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


def _rounds(pond: Pond, shuffled: Shuffled, random: Random) -> list[Happening]:
    if pond.duration and (needed := shuffled.start + shuffled.seconds) > pond.duration:
        raise Refusal(f"it runs past the scene's end; raise `duration` to at least {needed:g}")
    if shuffled.repeat and not pond.duration:
        raise Refusal("repeated rounds never end; give the scene a `duration`")
    end = _end_of(pond, shuffled)
    timed = {who for sort in shuffled.explosions for who in sort.delays}
    if both := sorted(timed & shuffled.strays.keys()):
        raise Refusal(f"'{both[0]}' is in both `explosions` and `strays`; keep them in one")
    for who in sorted({*timed, *shuffled.strays}):
        _check_in_view(pond, who, shuffled.start + PAUSE)
        _check_in_view(pond, who, end)
    rounds = math.ceil((end - shuffled.start) / shuffled.seconds - SLACK)
    happenings: list[Happening] = []
    for number in range(rounds):
        start, drawn = shuffled.start + number * shuffled.seconds, draw_round(shuffled, random)
        if (size := rounds * len(drawn)) > MOST_EVENTS:
            raise Refusal(f"it has {size:,} events, and the most is {MOST_EVENTS}; use fewer")
        happenings += (Happening(round(start + t, DIGITS), kind, who) for t, kind, who in drawn)
    return [happening for happening in happenings if happening.time + BLAST <= end]


def _end_of(pond: Pond, shuffled: Shuffled) -> float:
    end = shuffled.start + shuffled.seconds
    return max(end, pond.duration or end) if shuffled.repeat else end

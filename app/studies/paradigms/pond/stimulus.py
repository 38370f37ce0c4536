"""The timeline that the browser gets: what the scene shows, and nothing of why."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from random import Random
from typing import Any

from causelab.app.errors import Refusal
from causelab.app.studies.mistakes import at
from causelab.app.studies.paradigms.base import Context, Stimulus
from causelab.app.studies.paradigms.pond.parameters import LURES, Pond
from causelab.app.studies.paradigms.pond.rounds import Happening
from causelab.app.studies.paradigms.pond.schedule import schedule
from causelab.app.studies.timeline import Event, Game, Timeline
from causelab.models.events import BACKGROUND

CLOUD_STARTS = {"always": -10.0, "never": None}


def build(pond: Pond, context: Context) -> Stimulus:
    """One participant's scene. An object's id is its person's spot, which anyone can see."""
    events, duration = _scene(pond, context.random) if pond.shuffled else _set_scene(pond)
    looks = _looks(pond, context.seed)
    game = pond.game
    timeline = Timeline(
        scene="pond",
        duration=duration,
        description=pond.description,
        setting=_setting(pond, looks),
        events=events,
        game=game and Game(count=game.predictions, not_before=game.not_before, window=game.window),
    )
    roles = {person.spot: person.name for person in pond.people}
    names = {p.name: LURES[looks[p.name]] if p.kind == "fisher" else "bread" for p in pond.people}
    return Stimulus(timeline, {"roles": roles, "demonstration": pond.demonstration}, names)


def _scene(pond: Pond, random: Random) -> tuple[list[Event], float]:
    _check_people(pond)
    happenings, duration = schedule(pond, random)
    return _events(happenings, {person.name: person.spot for person in pond.people}), duration


@lru_cache(maxsize=2048)
def _set_scene(pond: Pond) -> tuple[list[Event], float]:
    """With no shuffled round, everyone gets the same events."""
    return _scene(pond, Random(0))


def _check_people(pond: Pond) -> None:
    taken: set[tuple[str, object]] = {("name", BACKGROUND)}
    for index, person in enumerate(pond.people):
        for own in ("name", person.name), ("spot", person.spot), ("look", person.look or index + 1):
            if own in taken:
                with at("people", index, own[0]):
                    raise Refusal(f"the {own[0]} '{own[1]}' is taken; choose another")
            taken.add(own)


def _looks(pond: Pond, seed: int) -> dict[str, int]:
    looks = _shuffled_looks(seed) if pond.shuffle_looks else range(len(LURES))
    return {person.name: looks[(person.look or n) - 1] for n, person in enumerate(pond.people, 1)}


@lru_cache(maxsize=16)
def _shuffled_looks(seed: int) -> Sequence[int]:
    looks = list(range(len(LURES)))
    Random(f"looks {seed}").shuffle(looks)
    return looks


def _setting(pond: Pond, looks: Mapping[str, int]) -> dict[str, Any]:
    actors = [
        {"id": person.spot, "kind": person.kind, "spot": person.spot, "look": looks[person.name]}
        | ({} if person.arrives is None else {"arrives": person.arrives})
        for person in sorted(pond.people, key=lambda person: person.spot)
    ]
    cloud = CLOUD_STARTS[pond.cloud] if isinstance(pond.cloud, str) else pond.cloud
    parts = {"diver": pond.diver, "planes": pond.planes, "stopwatch": pond.stopwatch}
    return {"actors": actors, **parts} | ({} if cloud is None else {"cloud": cloud})


def _events(happenings: Sequence[Happening], spots: Mapping[str, str]) -> list[Event]:
    """Order and anchor the events by what is seen alone, so that neither tells a cause.

    An explosion is timed from the first entry that it destroys and later entries from the
    explosion, so each delay is rounded to a frame only once. Entries together share a frame.
    """
    ordered = sorted(happenings, key=lambda each: (each.order, spots.get(each.who, "")))
    events = [Event(kind=kind, time=time, object=spots.get(who)) for time, kind, who in ordered]
    wet: dict[str, int] = {}
    for index, (_, kind, who) in enumerate(ordered):
        if kind == "enter":
            wet[who] = index
        elif kind == "leave":
            wet.pop(who, None)
        elif wet:
            first, *later = sorted(wet.values())
            events[index].anchor = first
            for entry in later:
                events[entry].anchor = first if events[entry].time == events[first].time else index
            wet = {}
    return events

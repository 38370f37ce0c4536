"""The pond's delays as the screen shows them, in Causelab's player, jsPsych and lab.js."""

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from playwright.sync_api import Browser, sync_playwright

from benchmarks.figures import Row
from benchmarks.pixels import libraries, scene
from benchmarks.pixels.screen import HEIGHT, WIDTH, Screen, open_screen
from benchmarks.pixels.viewing import Condition, Viewing, load_peer, view
from benchmarks.platforms import causelab_server
from benchmarks.rig import Rig
from causelab.app.store import participants, roster
from causelab.app.store.database import Database
from tests.support.browser import launch
from tests.support.player import Participant
from tests.support.server import eventually

CONDITIONS = (
    Condition("Idle"),
    Condition("CPU slowed 6 times", slowdown=6, viewings=3),
    Condition("Stalls of 40–100 ms", stalls=True, viewings=3),
    Condition("144 Hz", hz=144),
)


class Turn(NamedTuple):
    """One viewing by each player, and which of Causelab's delays its data flag."""

    ours: Viewing
    flagged: list[bool]
    peers: dict[str, Viewing]


def measure(rig: Rig) -> Iterator[Row]:
    """The players take turns in each condition."""
    with causelab_server.start(rig.empty_database()) as server, sync_playwright() as playwright:
        run = causelab_server.open_run(server.database, scene.study(rig.size(42, quick=7)))
        link = f"{server.url}/s/{run.slug}"
        window = ["--window-position=0,0", f"--window-size={WIDTH},{HEIGHT}", "--disable-gpu"]
        for condition in CONDITIONS:
            with open_screen(condition.hz) as screen:
                environment = os.environ | {"DISPLAY": screen.display}
                with launch(playwright, headless=False, args=window, env=environment) as browser:
                    turns = [
                        _play_each(browser, screen, server.database, link, condition)
                        for _ in range(rig.size(condition.viewings, quick=1))
                    ]
            yield from _rows(condition, turns)


def _play_each(
    browser: Browser, screen: Screen, database: Database, link: str, condition: Condition
) -> Turn:
    with browser.new_page(no_viewport=True) as page:
        person = Participant(page).join(link)
        timeline = person.steps[person.position]["timeline"]
        width = page.locator("canvas").evaluate("(canvas) => canvas.clientWidth")
        ours = view(page, screen, timeline, condition)
        person.answer(0)
        flagged = eventually(lambda: _mistimed(database, person.reference))
    peers = {}
    for library in libraries.FILES:
        with browser.new_page(no_viewport=True, bypass_csp=True) as page:
            load_peer(page, library, link, timeline, width)
            peers[library] = view(page, screen, timeline, condition)
    return Turn(ours, flagged, peers)


def _mistimed(database: Database, reference: str) -> list[bool]:
    """What the stored data say of each explosion's delay."""
    with database.single() as connection:
        person = participants.by_reference(connection, reference)
        assert person
        steps = roster.dossier(connection, person.id).events.values()
    return [event.mistimed for events in steps for event in events if event.kind == "effect"]


def _rows(condition: Condition, turns: list[Turn]) -> Iterator[Row]:
    name, frame_ms = condition.name, 1000 / condition.hz
    ours = [turn.ours for turn in turns]
    peers = {library: [turn.peers[library] for turn in turns] for library in libraries.FILES}
    exact = [each for viewing in ours for each in viewing.exact]
    must_be_exact = condition.hz == 60 and not condition.stalls
    yield Row(
        f"{name}: exact delays",
        f"{_counts(ours)} of {len(ours[0].exact)}",
        "; ".join(f"{library}: {_counts(theirs)}" for library, theirs in peers.items()),
        target="all" if must_be_exact else "",
        met=all(exact) if must_be_exact else None,
    )
    yield Row(
        f"{name}: drift",
        _drifts(ours),
        "; ".join(f"{library}: {_drifts(theirs)}" for library, theirs in peers.items()),
        target=f"within {frame_ms:.1f} ms",
        met=all(abs(viewing.drift_ms) <= frame_ms for viewing in ours),
    )
    flagged = [flag for turn in turns for flag in turn.flagged]
    caught = [flag for flag, is_exact in zip(flagged, exact, strict=True) if not is_exact]
    counts = f"{sum(caught)} of {len(caught)}, and {sum(flagged) - sum(caught)} that were exact"
    yield Row(f"{name}: wrong delays flagged", counts, target="all", met=all(caught))


def _counts(viewings: Iterable[Viewing]) -> str:
    return ", ".join(str(sum(viewing.exact)) for viewing in viewings)


def _drifts(viewings: Iterable[Viewing]) -> str:
    return ", ".join(f"{round(viewing.drift_ms):+}" for viewing in viewings) + " ms"

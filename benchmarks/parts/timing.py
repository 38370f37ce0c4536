"""The pond's delays as the screen shows them, in Causelab's player, jsPsych and lab.js."""

import os
from collections.abc import Iterator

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
    Condition("CPU slowed 6 times", slowdown=6),
    Condition("Stalls of 40–100 ms", stalls=True),
    Condition("144 Hz", hz=144),
)


def measure(rig: Rig) -> Iterator[Row]:
    """One viewing for each player in each condition."""
    with causelab_server.start(rig.empty_database()) as server, sync_playwright() as playwright:
        run = causelab_server.open_run(server.database, scene.study(rig.size(42, quick=7)))
        link = f"{server.url}/s/{run.slug}"
        window = ["--window-position=0,0", f"--window-size={WIDTH},{HEIGHT}", "--disable-gpu"]
        for condition in CONDITIONS:
            with open_screen(condition.hz) as screen:
                environment = os.environ | {"DISPLAY": screen.display}
                with launch(playwright, headless=False, args=window, env=environment) as browser:
                    yield from _play_each(browser, screen, server.database, link, condition)


def _play_each(
    browser: Browser, screen: Screen, database: Database, link: str, condition: Condition
) -> Iterator[Row]:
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
    return _rows(condition, ours, flagged, peers)


def _mistimed(database: Database, reference: str) -> list[bool]:
    """What the stored data say of each explosion's delay."""
    with database.single() as connection:
        person = participants.by_reference(connection, reference)
        assert person
        steps = roster.dossier(connection, person.id).events.values()
    return [event.mistimed for events in steps for event in events if event.kind == "effect"]


def _rows(
    condition: Condition, ours: Viewing, flagged: list[bool], peers: dict[str, Viewing]
) -> Iterator[Row]:
    name, frame_ms = condition.name, 1000 / condition.hz
    must_be_exact = condition.hz == 60 and not condition.stalls
    yield Row(
        f"{name}: exact delays",
        f"{sum(ours.exact)} of {len(ours.exact)}",
        "; ".join(f"{library}: {sum(theirs.exact)}" for library, theirs in peers.items()),
        target="all" if must_be_exact else "",
        met=all(ours.exact) if must_be_exact else None,
    )
    yield Row(
        f"{name}: drift",
        f"{ours.drift_ms:+.0f} ms",
        "; ".join(f"{library}: {theirs.drift_ms:+.0f} ms" for library, theirs in peers.items()),
        target=f"within {frame_ms:.1f} ms",
        met=abs(ours.drift_ms) <= frame_ms,
    )
    caught = [flag for flag, exact in zip(flagged, ours.exact, strict=True) if not exact]
    counts = f"{sum(caught)} of {len(caught)}, and {sum(flagged) - sum(caught)} that were exact"
    yield Row(f"{name}: wrong delays flagged", counts, target="all", met=all(caught))

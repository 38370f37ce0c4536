"""The scene that every player draws, and where its events show."""

import itertools

from benchmarks.pixels.screen import IsLit

UNITS = 960
"""The width of the scene in its own coordinates."""
SPOTS = ("near-left", "near-right", "near-middle")
DELAYS = (0.1, 0.05, 0.2, 0.1, 0.15, 0.25, 0.1)
PAUSE = 0.5


def _splash(red: int, green: int, blue: int) -> bool:
    return min(red, green, blue) > 250


def _blast(red: int, green: int, blue: int) -> bool:
    return red > 240 and green > 220 and blue < 120


PROBES: dict[str, tuple[tuple[int, int], IsLit]] = {
    "near-left": ((338, 384), _splash),
    "near-right": ((622, 384), _splash),
    "near-middle": ((546, 418), _splash),
    "effect": ((480, 285), _blast),
}


def study(pairs: int) -> str:
    """`pond-discovery`'s busiest picture, with a third fisher so that pairs can come quickly."""
    people = ", ".join(f'{{ name = "{spot}", spot = "{spot}" }}' for spot in SPOTS)
    turns = zip(range(pairs), itertools.cycle(SPOTS), itertools.cycle(DELAYS))
    events = "\n".join(
        f'{{ kind = "enter", who = "{spot}", {f"after = {PAUSE}" if pair else "time = 1"} }}, '
        f'{{ kind = "effect", after = {delay} }},'
        for pair, spot, delay in turns
    )
    return f"""
id = "pond-timing"
title = "Timing"
summary = "Lures and explosions in quick succession."
public_title = "Timing"
minutes = 1
models = ["contingency"]
debrief = "That was a test of timing."

[[steps]]
kind = "trial"
id = "pond"
paradigm = "pond"

[steps.scene]
cloud = "always"
diver = true
planes = true
shuffle_looks = false
people = [{people}]
events = [{events}]

[[steps.questions]]
kind = "slider"
id = "explosive"
prompt = "Is the left lure explosive?"
labels = ["No", "Yes"]
about = {{ who = "near-left" }}
"""

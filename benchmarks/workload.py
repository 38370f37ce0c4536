"""The work that every platform gets: a demonstration and six rated pond trials a person."""

import re
from random import Random
from typing import Any

from causelab.app.studies.design import Design
from causelab.app.studies.load import parse_study, study_text
from causelab.app.studies.plan import build_plan

Json = dict[str, Any]
SHORT, LONG = 1, 10
"""Throws in a rated trial: the study's own, or enough for about 2 kB of timings."""
THROW = """\
  { kind = "enter", who = "newcomer", time = 6.5 },
  { kind = "effect", after = "{test_delay}" },
"""


def study(throws: int = SHORT) -> str:
    """`pond-classification` with its trials alone."""
    steps, measures, analysis = study_text("pond-classification").partition("[[measures]]")
    parts = re.split(r"(?m)^(?=\[\[steps\]\])", steps)
    trials = [part for part in parts if not re.match(r'\[\[steps\]\]\nkind = "(page|check)"', part)]
    before, after = "".join([*trials, measures, analysis]).split(THROW)
    again = THROW.replace("time = 6.5", "after = 4") * (throws - 1)
    before = before.replace("duration = 14", f"duration = {4 + 10 * throws}")
    return before + THROW + again + after


def screens(throws: int = SHORT) -> list[Json]:
    """One person's trials, for the platforms that do not make their own."""
    design = Design(parse_study(study(throws)))
    return [step.screen() for step in build_plan(design, next(iter(design.groups)), 0, 0)]


def record(screen: Json, random: Random) -> Json:
    """What a browser sends for a trial. No two people share a shown time."""
    timeline = screen["timeline"]
    times = sorted({event["time"] for event in timeline["events"]})
    shown = {time: round(time + random.uniform(0, 0.008), 6) for time in times}
    answer = {"typed": str(random.randint(0, 100)), "rt_ms": round(random.uniform(900, 6000), 1)}
    return {
        "answers": [answer] * len(screen["questions"]),
        "viewing": {
            "shown": [shown[event["time"]] for event in timeline["events"]],
            "frame_gaps_ms": [16.7] * len(timeline["events"]),
            "ended": round(timeline["duration"] + random.uniform(0, 0.008), 6),
            "refresh_hz": 60,
            "longest_gap_ms": 17.1,
        },
        "gap_ms": 12.5,
        "duration_ms": 1000 * timeline["duration"] + 3000,
    }

"""Redraws docs/images/<study>.png from a real plan of each built-in study."""

from pathlib import Path

from easel import Easel
from playwright.sync_api import sync_playwright
from programs import find_chromium

from causelab.app.studies.design import Design
from causelab.app.studies.load import built_in_ids, load_study
from causelab.app.studies.plan import build_plan
from causelab.app.studies.timeline import Timeline

IMAGES = Path(__file__).parent.parent / "docs" / "images"
WIDTH = 720
BEST_SHOTS = ("old-paint", "cyst", "racing-team", "volleyball-team", "agency", "result")


def fullest_timeline(study: str) -> Timeline:
    """The timeline with the most in it, among those of the study's last group."""
    design = Design(load_study(study))
    plan = build_plan(design, list(design.groups)[-1], variant=0, seed=1)
    timelines = [step.timeline for step in plan if step.timeline]
    return max(timelines, key=lambda timeline: len(timeline.model_dump_json()))


def best_moment(timeline: Timeline) -> float:
    """The end of a telling shot's action, or else just after one of the later effects."""
    shots = {event.object: event.time for event in timeline.events if event.kind == "shot"}
    effects = [event.time for event in timeline.events if event.kind == "effect"]
    moments = [shots[name] + 3 for name in BEST_SHOTS if name in shots]
    moments += [time + 0.1 for time in effects[len(effects) * 2 // 3 :]]
    return next(iter(moments), timeline.duration)


if __name__ == "__main__":
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_chromium()) as browser,
    ):
        easel = Easel(browser.new_page())
        for study in built_in_ids():
            timeline = fullest_timeline(study)
            picture = easel.png(
                timeline.model_dump(exclude_none=True), best_moment(timeline), WIDTH
            )
            (IMAGES / f"{study}.png").write_bytes(picture)
            print(f"{study}.png, {len(picture) // 1000} kB")

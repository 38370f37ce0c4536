"""One playing of the scene in a headed browser, as the screen showed it."""

import statistics
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.pixels import scene
from benchmarks.pixels.libraries import files_of
from benchmarks.pixels.screen import Point, Screen
from benchmarks.workload import Json

SLACK = 0.001
MARK_CORNER = """() => {
  const mark = document.body.appendChild(document.createElement("div"));
  mark.style.cssText = "position: fixed; inset: 0; width: 2px; height: 2px; z-index: 9";
  mark.style.background = "rgb(255, 0, 254)";
}"""
REFRESH_RATE = """async () => {
  const stamps = [];
  while (stamps.length < 31) stamps.push(await new Promise(requestAnimationFrame));
  return 1000 / stamps.slice(1).map((stamp, i) => stamp - stamps[i]).sort((a, b) => a - b)[15];
}"""
# The same stalls for every player: 40-100 ms long, and 0.3-1.3 s apart.
STALLS = """() => {
  let seed = 7;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  for (let at = 1000; at < 60000; at += 300 + 1000 * random()) {
    setTimeout((ms) => {
      for (const end = performance.now() + ms; performance.now() < end; );
    }, at, 40 + 60 * random());
  }
}"""


@dataclass(frozen=True)
class Condition:
    """What a player has to cope with."""

    name: str
    hz: int = 60
    slowdown: int = 1
    stalls: bool = False
    viewings: int = 1


@dataclass(frozen=True)
class Viewing:
    """When each event was planned and when its pixel lit, in seconds: a cause, its effect, ..."""

    planned: list[float]
    seen: list[float | None]
    hz: int

    @property
    def exact(self) -> list[bool]:
        """For each pair, whether the frames between them came to the planned delay."""
        return [self._is_exact(cause) for cause in range(0, len(self.planned), 2)]

    def _is_exact(self, cause: int) -> bool:
        start, end = self.seen[cause : cause + 2]
        if start is None or end is None:
            return False
        shown = round((end - start) * self.hz) / self.hz
        planned = self.planned[cause + 1] - self.planned[cause]
        return abs(shown - planned) <= 0.5 / self.hz + SLACK

    @property
    def drift_ms(self) -> float:
        """How much later the last five causes came than the first five."""
        causes = zip(self.seen[::2], self.planned[::2], strict=True)
        late = [seen - planned for seen, planned in causes if seen is not None]
        return 1000 * (statistics.median(late[-5:]) - statistics.median(late[:5]))


def load_peer(page: Page, library: str, link: str, timeline: Json, width: int) -> None:
    """Replace a study's page, which says where the scenes are, by a library ready to play."""
    page.goto(link)
    player = "document.querySelector('script[type=module]').src"
    scene_url = page.evaluate(f"new URL('../scenes/pond.js', {player}).href")
    page.set_content("<!doctype html><body>")
    style, *scripts = files_of(library)
    page.add_style_tag(path=style)
    for script in *scripts, Path(__file__).with_name("peers.js"):
        page.add_script_tag(path=script)
    page.add_style_tag(content="button { position: fixed; bottom: 0 }")
    settings = {"library": library, "sceneUrl": scene_url, "timeline": timeline, "width": width}
    page.evaluate("(settings) => preparePeer(settings)", settings)


def view(page: Page, screen: Screen, timeline: Json, condition: Condition) -> Viewing:
    """Press Start, and watch the screen until the last event."""
    start = page.get_by_role("button", name="Start")
    start.focus()
    page.evaluate(MARK_CORNER)
    left, top = screen.find(255, 0, 254)
    if abs((hz := page.evaluate(REFRESH_RATE)) / condition.hz - 1) > 0.05:
        raise RuntimeError(f"The browser draws at {hz:.0f} Hz, not {condition.hz}.")
    box = page.locator("canvas").bounding_box()
    assert box
    scale = box["width"] / scene.UNITS

    def on_screen(x: int, y: int) -> Point:
        return int(left + box["x"] + scale * x), int(top + box["y"] + scale * y)

    probes = {name: (on_screen(*point), lit) for name, (point, lit) in scene.PROBES.items()}
    devtools = page.context.new_cdp_session(page)
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": condition.slowdown})
    if condition.stalls:
        page.evaluate(STALLS)
    start.evaluate("(button) => void setTimeout(() => button.click(), 200)")

    events = timeline["events"]
    names = [event.get("object") or "effect" for event in events]
    seen: list[float | None] = []
    for name, time in screen.watch(probes, 1.5 * timeline["duration"] + 5):
        # An event that never reached the screen is passed over when a later one does.
        if name in (coming := names[len(seen) : len(seen) + 4]):
            seen += [*[None] * coming.index(name), time]
        if len(seen) == len(events):
            break
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    if sum(time is not None for time in seen) < len(events) / 2:
        raise RuntimeError("Most of the events never reached the screen. Is the machine busy?")
    seen += [None] * (len(events) - len(seen))
    return Viewing([event["time"] for event in events], seen, condition.hz)

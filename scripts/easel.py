"""Draws frames of the scenes in a browser tab, with no server."""

import base64
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, Route

SCENES = Path(__file__).parent.parent / "static" / "scenes"
ORIGIN = "http://scenes.invalid"

PAINT = """() => {
  window.paint = async (timeline, now, room, density = 1) => {
    const scene = await import(`/${timeline.scene}.js`);
    const size = scene.size(timeline, room);
    const scale = (room * density) / size.width;
    const canvas = document.createElement("canvas");
    canvas.width = Math.round(size.width * scale);
    canvas.height = Math.round(size.height * scale);
    const ctx = canvas.getContext("2d", { willReadFrequently: true });
    ctx.scale(scale, scale);
    scene.draw(ctx, timeline, now, size);
    return ctx;
  };
}"""


class Easel:
    """A tab in which `paint(timeline, now, room)` gives the context of a freshly drawn canvas."""

    def __init__(self, page: Page) -> None:
        self.page = page
        page.route("**/*", _serve)
        page.goto(ORIGIN)
        page.evaluate(PAINT)

    def png(self, timeline: dict[str, Any], now: float, room: int) -> bytes:
        """One frame, `room` pixels wide."""
        script = "async (frame) => (await paint(...frame)).canvas.toDataURL()"
        return base64.b64decode(self.page.evaluate(script, [timeline, now, room]).split(",")[1])


def _serve(route: Route) -> None:
    if name := route.request.url.removeprefix(f"{ORIGIN}/"):
        route.fulfill(path=SCENES / name)
    else:
        route.fulfill(content_type="text/html", body="<!doctype html>")

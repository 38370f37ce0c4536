"""Timelines for the scenes, and their pixels as arrays."""

import base64

import numpy as np

from scripts.easel import Easel

PIXELS = """async (frame) => {
  const ctx = await paint(...frame);
  const { width, height } = ctx.canvas;
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([ctx.getImageData(0, 0, width, height).data]));
  await new Promise((resolve) => (reader.onload = resolve));
  return [width, reader.result.split(",")[1]];
}"""


class Camera(Easel):
    def frame(self, timeline, now=0, room=480):
        """Rows of RGBA pixels."""
        width, data = self.page.evaluate(PIXELS, [timeline, now, room])
        return np.frombuffer(base64.b64decode(data), np.uint8).reshape(-1, width, 4).astype(int)


def changed(before, after, by=0):
    """Which pixels differ by more than `by` in some channel."""
    return np.abs(after - before).max(axis=2) > by


def timeline(scene, setting, *events):
    """Each event is (kind, time), and perhaps its object and detail."""
    fields = ("kind", "time", "object", "detail")
    listed = [dict(zip(fields, event, strict=False)) for event in events]
    return {"scene": scene, "duration": 20, "description": "", "setting": setting, "events": listed}

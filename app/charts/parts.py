"""Pieces that the figures share. A study's words go only in data and titles, never in code."""

import textwrap
from collections.abc import Sequence
from typing import Any

from causelab.app.charts.render import INK, Spec

WIDTH = 880
LINES = "split(datum.label, '\\n')"
"""A label expression that honours `wrapped`."""


def wrapped(text: str, width: int) -> str:
    """Text broken into lines."""
    return textwrap.fill(text, width, break_long_words=False)


def titled(spec: Spec, title: str, *subtitles: str) -> Spec:
    """A whole figure."""
    lines = [line for subtitle in subtitles for line in textwrap.wrap(subtitle, 130)]
    return spec | {"title": {"text": textwrap.wrap(title, 100), "subtitle": lines}}


def heading(text: str, subtitle: str = "", width: int = WIDTH) -> Spec:
    """The title of one panel, in lines that fit its width."""
    title = {
        "text": textwrap.wrap(text, width * 10 // 65),
        "fontSize": 13,
        "color": INK,
        "offset": 8,
        "frame": "group",
    }
    return title | ({"subtitle": subtitle, "subtitlePadding": 3} if subtitle else {})


def data(rows: Sequence[dict[str, Any]]) -> Spec:
    """Inline data."""
    return {"values": list(rows)}


def quantity(field: str, title: str | None = None, **scale: Any) -> Spec:
    """The encoding of a number."""
    lines = title and textwrap.wrap(title, 40)
    return {"field": field, "type": "quantitative", "title": lines, "scale": scale}


def names(field: str, domain: Sequence[str], title: str | None = None, **more: Any) -> Spec:
    """The encoding of words, in the order given."""
    scale = {"domain": list(dict.fromkeys(domain))} | more.pop("scale", {})
    return {"field": field, "type": "nominal", "title": title, "scale": scale, **more}

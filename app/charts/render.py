"""Renders a Vega-Lite spec in Causelab's theme."""

import base64
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from causelab.app.errors import Refusal

Spec = dict[str, Any]
Format = Literal["svg", "pdf", "png"]

MEDIA_TYPES: dict[Format, str] = {
    "svg": "image/svg+xml",
    "pdf": "application/pdf",
    "png": "image/png",
}

INK = "#1d2733"
MUTED = "#5b6776"
RULE = "#c9d0d9"
# Told apart under the common kinds of colour blindness, and dark enough for thin lines on white.
PALETTE = ["#1f6fb2", "#d9730d", "#16917c", "#b5477f", "#7a62c9", "#8a7a1e", "#4aa8d8", "#6b7785"]

THEME: Spec = {
    # Liberation Sans comes with the renderer, and Arial and Helvetica have the same metrics.
    "font": "Liberation Sans, Arial, Helvetica, sans-serif",
    "aria": False,
    "background": "white",
    "padding": 14,
    "view": {"stroke": None},
    "title": {
        "anchor": "start",
        "color": INK,
        "fontSize": 15,
        "offset": 14,
        "subtitleColor": MUTED,
        "subtitleFontSize": 12,
        "subtitlePadding": 6,
    },
    "axis": {
        "domainColor": RULE,
        "gridColor": "#edf0f4",
        "labelColor": MUTED,
        "labelFontSize": 11,
        "labelPadding": 5,
        "tickColor": RULE,
        "titleColor": MUTED,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "titlePadding": 8,
    },
    "axisX": {"grid": False, "labelAngle": 0},
    "axisY": {"domain": False, "ticks": False, "tickCount": 5},
    "header": {"labelColor": INK, "labelFontSize": 12, "labelFontWeight": "bold", "title": None},
    "legend": {
        "labelColor": INK,
        "labelFontSize": 12,
        "labelLimit": 320,
        "orient": "bottom",
        "symbolOpacity": 1,
        "titleColor": MUTED,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
    },
    "range": {"category": PALETTE},
    "mark": {"color": PALETTE[0]},
    "bar": {"cornerRadiusEnd": 2},
    "line": {"strokeWidth": 2, "strokeJoin": "round"},
    "point": {"filled": True, "size": 55, "opacity": 1},
    "text": {"color": INK, "fontSize": 11},
}


def render(spec: Spec, format: Format) -> bytes:
    """Draw `spec`, whose data must be inline. Never call this before a fork: the child hangs."""
    import vl_convert

    options: dict[str, Any] = {"config": THEME, "allowed_base_urls": []}
    if format == "svg":
        return vl_convert.vegalite_to_svg(spec, **options).encode()
    if format == "pdf":
        return vl_convert.vegalite_to_pdf(spec, **options)
    return vl_convert.vegalite_to_png(spec, scale=2, **options)


def save(specs: Mapping[str, Spec], folder: Path) -> None:
    """Write each spec under its name, as SVG and as PDF."""
    formats: tuple[Format, ...] = ("svg", "pdf")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, spec in specs.items():
            for format in formats:
                (folder / f"{name}.{format}").write_bytes(render(spec, format))
    except OSError as error:
        raise Refusal(f"Cannot write to {folder} ({error.strerror}). Choose another.") from None


def data_url(content: bytes, format: Format) -> str:
    """A rendered figure as an address that a page can show or offer for download."""
    return f"data:{MEDIA_TYPES[format]};base64,{base64.b64encode(content).decode()}"

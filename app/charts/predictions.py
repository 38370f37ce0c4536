"""Figures of what the models predict, before anyone has answered."""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from causelab.app.charts.render import INK, MUTED, PALETTE, RULE, Spec
from causelab.app.event_logs.predictions import LogPrediction
from causelab.app.studies.design import Design
from causelab.app.studies.outline import models_of
from causelab.models.events import BACKGROUND, Posterior

MAX_LOGS = 12
WIDTH = 640


def logs_figure(logs: Sequence[LogPrediction]) -> Spec:
    """For each log its timeline and support and, from the chain model, attributions and delay."""
    return {"vconcat": [_log(log) for log in logs], "spacing": 45, "resolve": _own("color")}


def _own(channel: str) -> Spec:
    return {"scale": {channel: "independent"}}


def _log(log: LogPrediction) -> Spec:
    ends = list(accumulate(episode.duration for episode in log.episodes.values()))
    starts = dict(zip(log.episodes, [0, *ends], strict=False))
    time = {
        "field": "time",
        "type": "quantitative",
        "title": "Time (s)" if len(ends) == 1 else "Time (s), with the episodes end to end",
        "scale": {"domain": [0, ends[-1]], "nice": False},
        "axis": {"tickCount": 8},
    }
    colour = {
        "field": "source",
        "title": None,
        "scale": {
            "domain": [*log.support, BACKGROUND],
            "range": [*PALETTE[: len(log.support)], RULE],
        },
    }
    panels = [_timeline(log, starts, time, colour if log.effects else colour | {"legend": None})]
    if log.effects:
        panels.append(_attributions(log, starts, time, colour))
    summaries = [_support(log), *([_delay(log.posterior)] if log.posterior else [])]
    return {
        "title": {"text": log.name, "subtitle": f"Predictions of the {log.model} model"},
        "vconcat": [*panels, {"hconcat": summaries, "spacing": 40}],
    }


def _timeline(log: LogPrediction, starts: Mapping[str, float], time: Spec, colour: Spec) -> Spec:
    entries, effects = [], []
    for key, episode in log.episodes.items():
        for name, times in episode.entries.items():
            entries += [{"source": name, "time": starts[key] + at} for at in times]
        effects += [{"source": "effect", "time": starts[key] + at} for at in episode.effects]
    lane = {
        "field": "source",
        "title": None,
        "scale": {"domain": [*log.support, "effect"]},
        "axis": {"grid": True},
    }
    return {
        "width": WIDTH,
        "height": {"step": 24},
        "layer": [
            {
                "data": {"values": [{"time": start} for start in list(starts.values())[1:]]},
                "mark": {"type": "rule", "color": MUTED, "strokeDash": [3, 3]},
                "encoding": {"x": time},
            },
            {
                "data": {"values": entries},
                "mark": "point",
                "encoding": {"x": time, "y": lane, "color": colour},
            },
            {
                "data": {"values": effects},
                "mark": {"type": "point", "shape": "diamond", "color": INK},
                "encoding": {"x": time, "y": lane},
            },
        ],
    }


def _attributions(
    log: LogPrediction, starts: Mapping[str, float], time: Spec, colour: Spec
) -> Spec:
    rows = []
    for episode, at, sources in log.effects:
        order = [*log.support, BACKGROUND]
        for name, top in zip(order, accumulate(sources[name] for name in order), strict=True):
            bottom = top - sources[name]
            rows.append({"time": starts[episode] + at, "source": name, "low": bottom, "high": top})
    share = {"field": "low", "type": "quantitative", "title": "Attribution"}
    return {
        "width": WIDTH,
        "height": 110,
        "data": {"values": rows},
        "mark": {"type": "rule", "strokeWidth": min(max(WIDTH / len(log.effects) / 3, 1), 8)},
        "encoding": {
            "x": time,
            "y": share | {"scale": {"domain": [0, 1]}},
            "y2": {"field": "high"},
            "color": colour,
        },
    }


def _support(log: LogPrediction) -> Spec:
    rows = [
        {"object": f"{name}: {value:.2f}", "support": value, "colour": colour}
        if math.isfinite(value)
        else {"object": f"{name}: undefined", "support": 0, "colour": colour}
        for (name, value), colour in zip(log.support.items(), PALETTE, strict=False)
    ]
    return {
        "width": 230,
        "height": {"step": 26},
        "data": {"values": rows},
        "mark": "bar",
        "encoding": {
            "y": {"field": "object", "title": None, "sort": None},
            "x": {"field": "support", "type": "quantitative", "title": log.unit},
            "fill": {"field": "colour", "scale": None},
        },
    }


def _delay(posterior: Posterior) -> Spec:
    means, shares = posterior.marginal("mean")
    longest = 2.5 * means[np.searchsorted(shares.cumsum(), 0.95)]
    delays = np.linspace(0, longest, 301)[1:]
    points = zip(delays.tolist(), posterior.delay_density(delays).tolist(), strict=True)
    return {
        "width": 320,
        "height": 110,
        "data": {"values": [{"delay": delay, "density": density} for delay, density in points]},
        "mark": {"type": "area", "color": RULE, "line": {"color": INK}},
        "encoding": {
            "x": {
                "field": "delay",
                "type": "quantitative",
                "title": "Inferred delay (s)",
                "scale": {"nice": False},
            },
            "y": {"field": "density", "type": "quantitative", "title": "Density"},
        },
    }


def _numbers(label: str) -> list[float]:
    """Sorted by these, test-0.5 comes before test-1, and labels with no number keep their order."""
    return [float(number) for number in re.findall(r"\d+(?:\.\d+)?", label)]


def study_figure(design: Design, rows: Sequence[Mapping[str, Any]]) -> Spec:
    """A panel for each model. A condition's trials differ in colour if few, else get a row each."""
    varying = [field for field in ("trial", "question") if len({row[field] for row in rows}) > 1]
    items = [", ".join(row[field] for field in varying) for row in rows]
    distinct = sorted(dict.fromkeys(items), key=_numbers)
    many = len(distinct) > len(PALETTE)
    by_unit: dict[str, list[float]] = {}
    for row in rows:
        by_unit.setdefault(row["unit"], []).append(row["prediction"])
    ends = {unit: {"least": min(own), "most": max(own)} for unit, own in by_unit.items()}
    labels = {model.id: model.label for model in models_of(design)}
    panels = {
        (row["model"], row["unit"]): f"{labels[row['model']]} ({row['unit']})" for row in rows
    }
    in_order = [panels[key] for model in labels for key in panels if key[0] == model]
    values = [
        {
            **ends[row["unit"]],
            "panel": panels[row["model"], row["unit"]],
            "row": design.label_of(row["condition"]) + (f": {item}" if many else ""),
            "item": item,
            "prediction": row["prediction"],
        }
        for row, item in zip(rows, items, strict=True)
    ]
    lines = {"domain": list(dict.fromkeys(value["row"] for value in values))}
    encoding: Spec = {
        "y": {"field": "row", "title": None, "scale": lines, "axis": {"labelLimit": 400}},
        "x": {"field": "prediction", "type": "quantitative", "title": "Prediction"},
    }
    step = 16
    if len(distinct) > 1 and not many:
        step = 8 + 6 * len(distinct)
        encoding["yOffset"] = {"field": "item", "scale": {"domain": distinct}}
        encoding["color"] = {**encoding["yOffset"], "title": None}
    return {
        "title": {
            "text": design.study.title,
            "subtitle": "What the models predict for the trials as planned",
        },
        "data": {"values": values},
        "facet": {"field": "panel", "sort": in_order},
        "columns": 4,
        "spec": {
            "width": 190,
            "height": {"step": step, "for": "position"},
            "layer": [
                # Unseen, this gives every model of one unit the same axis.
                {
                    "mark": {"type": "rule", "opacity": 0},
                    "encoding": {"x": {"field": "least"}, "x2": {"field": "most"}},
                },
                {"mark": {"type": "bar", "size": 2}},
                # The point tells a prediction of zero from none.
                {"mark": {"type": "point", "size": 30}},
            ],
            "encoding": encoding,
        },
        "resolve": _own("x"),
    }

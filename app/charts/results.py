"""The report's figures: conditions beside models, and models against people."""

from collections.abc import Sequence
from typing import Any

from causelab.app.analysis.fits import Fit
from causelab.app.analysis.summary import Point, is_compared
from causelab.app.charts.parts import LINES, WIDTH, data, heading, names, quantity, titled, wrapped
from causelab.app.charts.render import INK, MUTED, PALETTE, RULE, Spec
from causelab.app.results import words
from causelab.app.results.report import Measured, Report
from causelab.app.studies.paradigms.base import ANSWER

UNITS = {ANSWER: "Predicted answer", "nats": "Model's value (nats)"}
PUBLISHED = {"type": "point", "shape": "diamond", "fill": "white", "stroke": INK, "size": 60}


def figures_of(report: Report) -> dict[str, Spec]:
    """Every figure that has something to show, named `<measure>-<kind>`."""
    return {
        f"{measure.name}-{kind}": spec
        for measure in report.measures
        for kind, spec in figures_of_measure(report, measure).items()
    }


def figures_of_measure(report: Report, measure: Measured) -> dict[str, Spec]:
    """Those of `conditions`, `models` and `scatter` that have something to show."""
    if not any(point.n for point in measure.points):
        return {}
    fits = [fit for fit in report.fits_of(measure) if fit.points]
    fits.sort(key=lambda fit: measure.models.index(fit.model))
    source = f"{words.sample(report)}. {report.title}"
    key = "Lines through people's values are 95% intervals."
    if any(point.published is not None for point in measure.points):
        key += " Diamonds are the published values."
    if measure.kind != "categories" and any(fit.unit != ANSWER for fit in fits[:1]):
        key += " A model's value has its own scale, so compare the shapes."
    if measure.kind == "categories":
        key += " Arrows mark each model's answer." * bool(fits)
        figures = {"conditions": titled(_categories(measure, fits), measure.label, source, key)}
    else:
        beside = _beside(measure, [None, *fits[:1]])
        figures = {"conditions": titled(beside, measure.label, source, key)}
        if fits[1:]:
            every = _beside(measure, [None, *fits])
            figures["models"] = titled(every, f"{measure.label}: every model", source, key)
    if ranked := [fit for fit in report.fits_of(measure) if fit.r2 is not None]:
        each = "kind of answer in a condition" if measure.kind == "categories" else "condition"
        key = f"Each dot is one {each}. The closer the dots to a rising line, the better the model."
        figures["scatter"] = titled(
            _scatters(measure, ranked), "Models against people", source, key
        )
    return figures


def _beside(measure: Measured, shown: Sequence[Fit | None]) -> Spec:
    """People (`None`) and models: side by side, or in rows where a third factor needs panels."""
    panels = list(dict.fromkeys(_place(point, measure)[2] for point in measure.points))
    across = min(len(panels), 4) if len(panels) > 1 else 2 if len(shown) in (2, 4) else 3
    across = 1 if len(shown) == len(panels) == 1 else across
    width = min(520, (WIDTH - 70) // across - (20 if len(panels) > 1 else 60))
    plots = []
    for fit in shown:
        plot = _plot(measure, fit, width, 230 if across < 3 and len(panels) == 1 else 160)
        if len(panels) > 1:
            facet = {"field": "panel", "type": "nominal", "sort": {"field": "order", "op": "min"}}
            facet["header"] = {"labelFontWeight": "normal", "labelPadding": 4, "labelLimit": width}
            plot = {"data": plot.pop("data"), "facet": facet, "columns": across, "spec": plot}
        score = f" ({_score(fit)})" if fit and fit.r2 is not None else ""
        plots.append(
            plot
            | {
                "title": heading(
                    fit.label + score if fit else "People", width=width * min(across, len(panels))
                )
            }
        )
    return {"concat": plots, "columns": 1 if len(panels) > 1 else across, "spacing": 26}


def _score(fit: Fit) -> str:
    score = f"r² = {fit.r2:.2f}" + (", reversed" if (fit.r or 0) < 0 else "")
    return score.replace(" ", "\N{NO-BREAK SPACE}")


def _place(point: Point, measure: Measured) -> tuple[str, str, str]:
    """A point's place on the x axis, its series and its panel."""
    first, second, *_ = *point.words.values(), "", ""
    panel = (
        level if isinstance(point.levels[name], str) else f"{measure.factors[name]}: {level}"
        for name, level in list(point.words.items())[2:]
    )
    return first or "Everyone", second, " · ".join(panel)


def _in_order(measure: Measured, factor: int) -> tuple[list[Point], bool]:
    """The points by one factor, rising if it is numeric, and whether it is."""
    levels: list[Any] = [[*point.levels.values(), ""][factor] for point in measure.points]
    numeric = not any(isinstance(level, str) for level in levels)
    order = sorted(range(len(levels)), key=lambda i: levels[i] if numeric else i)
    return [measure.points[i] for i in order], numeric


def _plot(measure: Measured, fit: Fit | None, width: int, height: int) -> Spec:
    titles: list[str | None] = [*measure.factors.values(), None, None]
    points, numeric = _in_order(measure, 0)
    letters = max(6, width // len({_place(point, measure)[0] for point in points}) // 7)
    panels = [_place(point, measure)[2] for point in _in_order(measure, min(2, len(titles) - 2))[0]]
    rows = []
    for point in points:
        x, series, panel = _place(point, measure)
        index = panels.index(panel)
        y = point.predictions.get(fit.model) if fit else point.mean
        row = {"x": wrapped(x, letters), "series": series, "panel": panel, "order": index, "y": y}
        if not fit:
            row |= _bounds(point, measure) | {"published": point.published}
        rows.append(row)

    on_scale = not fit or fit.unit == ANSWER
    scale: Spec = {"domain": measure.span} if on_scale else {"zero": False, "padding": 10}
    if fit and not on_scale and fit.r2 is None:
        # Left to itself, the axis would blow timing jitter up into a pattern.
        known = [y for p in measure.points if (y := p.predictions.get(fit.model)) is not None]
        scale = {"domain": [min(known) - 1, max(known) + 1], "nice": True}
    people = "Mean answer" if measure.kind == "mean" else "Share of people (%)"
    label = UNITS.get(fit.unit or "", f"Model's value ({fit.unit})") if fit else people
    encoding: Spec = {
        "x": names("x", [str(r["x"]) for r in rows], titles[0], axis={"labelExpr": LINES}),
        "color": {"value": PALETTE[1 if fit else 0]},
    }
    if titles[1]:
        series_names = [_place(point, measure)[1] for point in _in_order(measure, 1)[0]]
        encoding["color"] = names("series", series_names, titles[1])
        encoding["shape"] = names("series", series_names, titles[1])
        encoding["xOffset"] = names("series", series_names)
        encoding["x"]["scale"] |= {"paddingInner": 0.7 if numeric else 0.4, "paddingOuter": 0.3}
    shape = {"shape": encoding.pop("shape")} if titles[1] else {}
    y_axis = {"y": quantity("y", label, **scale)}
    layers: list[Spec] = [{"mark": "point", "encoding": y_axis | shape}]
    if on_scale and not numeric:
        base = {"y2": {"datum": max(measure.span[0], 0)}}
        layers.insert(0, {"mark": {"type": "bar", "opacity": 0.25}, "encoding": y_axis | base})
        encoding["x"]["scale"] |= {"paddingInner": 0.35, "paddingOuter": 0.25}
    else:
        line = {"type": "line", "strokeDash": [5, 3] if fit else [1, 0]}
        layers.insert(0, {"mark": line, "encoding": y_axis})
    if not fit:
        bounds = {"y": quantity("low", label, **scale), "y2": {"field": "high"}}
        layers.insert(0, {"mark": {"type": "rule", "strokeWidth": 1.5}, "encoding": bounds})
    if not fit and any(point.published is not None for point in points):
        reported = {"y": quantity("published", label, **scale), "color": {"value": "white"}}
        layers.append({"mark": PUBLISHED | {"xOffset": 10}, "encoding": reported})
    return {
        "data": data(rows),
        "width": width,
        "height": height,
        "encoding": encoding,
        "layer": layers,
    }


def _bounds(point: Point, measure: Measured) -> dict[str, float | None]:
    if not point.interval:
        return {"low": None, "high": None}
    low, high = point.interval
    return {"low": max(low, measure.span[0]), "high": min(high, measure.span[1])}


def _categories(measure: Measured, fits: Sequence[Fit]) -> Spec:
    """A panel of bars for each condition, with each model named beside the answer it gives."""
    by_cell: dict[str, list[Point]] = {}
    for point in measure.points:
        by_cell.setdefault(" · ".join(point.words.values()) or "Everyone", []).append(point)
    panels = []
    for cell, points in by_cell.items():
        rows = []
        for point in points:
            givers = [fit.label for fit in fits if point.predictions.get(fit.model, 0) >= 50]
            own = bool(fits) and givers[:1] == [fits[0].label]
            row = {
                "answer": wrapped(point.category_label or "", 28),
                "mean": point.mean,
                "share": "" if point.mean is None else f"{point.mean:.0f}%",
                "published": point.published,
                "models": wrapped(f"← {', '.join(givers)}", 44) if givers else "",
                "colour": PALETTE[0] if own else "#a9c6e0",
            }
            rows.append(row | _bounds(point, measure))

        def x(field: str) -> Spec:
            return {"x": quantity(field, "Share of people (%)", domain=[0, 100])}

        def column(field: str, at: int, **style: Any) -> Spec:
            mark = {"type": "text", "fontSize": 12, "lineBreak": "\n", "x": at, **style}
            return {"mark": mark, "encoding": {"text": {"field": field}}}

        axis = {"labelExpr": LINES, "labelFontSize": 12, "labelColor": INK, "minExtent": 170}
        colour = {"color": {"field": "colour", "scale": None}}
        panels.append(
            {
                "title": heading(f"{cell} (n = {points[0].n:,})"),
                "data": data(rows),
                "width": 400,
                "height": {"step": 32},
                "encoding": {"y": names("answer", [str(row["answer"]) for row in rows], axis=axis)},
                "layer": [
                    {"mark": {"type": "bar", "height": 20}, "encoding": x("mean") | colour},
                    {
                        "mark": {"type": "rule", "color": INK},
                        "encoding": x("low") | {"x2": {"field": "high"}},
                    },
                    {"mark": PUBLISHED, "encoding": x("published")},
                    column("share", 442, align="right", fontWeight="bold"),
                    column("models", 454, align="left", color=MUTED),
                ],
            }
        )
    return {"vconcat": panels, "spacing": 18, "config": {"axisX": {"grid": True, "tickCount": 5}}}


def _scatters(measure: Measured, fits: Sequence[Fit]) -> Spec:
    across = 2 if len(fits) < 3 else 4 if len(fits) in (4, 7, 8) else 3
    points = [p for p in measure.points if p.n and is_compared(measure.kind, p.category)]
    ends = [end for p in points for end in (p.mean, *_bounds(p, measure).values())]
    span = [min(known := [end for end in ends if end is not None]), max(known)]
    people = "People's mean" if measure.kind == "mean" else "Share of people (%)"
    plots = []
    for fit in fits:
        rows = [
            {"x": point.predictions[fit.model], "y": point.mean} | _bounds(point, measure)
            for point in points
            if fit.model in point.predictions
        ]
        label = UNITS.get(fit.unit or "", f"Model's value ({fit.unit})")
        label = "Predicted share (%)" if fit.agreement is not None else label
        x = quantity("x", label, zero=False, padding=10) | {"axis": {"tickCount": 4}}
        y, low = (
            quantity(field, people, domain=span, zero=False, nice=True) for field in ("y", "low")
        )
        plots.append(
            {
                "title": heading(fit.label, _score(fit), WIDTH // across - 50),
                "data": data(rows),
                "width": WIDTH // across - 72,
                "height": 240 if across == 2 else 160,
                "encoding": {"x": x},
                "layer": [
                    {
                        "mark": {"type": "rule", "color": RULE},
                        "encoding": {"y": low, "y2": {"field": "high"}},
                    },
                    {
                        "transform": [{"regression": "y", "on": "x"}],
                        "mark": {
                            "type": "line",
                            "color": PALETTE[1],
                            "strokeWidth": 1.5,
                            "clip": True,
                        },
                        "encoding": {"y": y},
                    },
                    {"mark": {"type": "point", "size": 32, "opacity": 0.85}, "encoding": {"y": y}},
                ],
            }
        )
    return {"concat": plots, "columns": across, "spacing": 24}

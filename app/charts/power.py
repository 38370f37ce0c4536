"""The figures of a power analysis."""

from causelab.app.analysis.power import ENOUGH_POWER
from causelab.app.charts.parts import LINES, data, names, quantity, titled, wrapped
from causelab.app.charts.render import INK, MUTED, PALETTE, Spec
from causelab.app.results.power import Power


def figures_of(power: Power) -> dict[str, Spec]:
    """Power against N, and model recovery, where there is anything to show."""
    figures = {"power": _curves(power)} if any(curve.power for curve in power.tests) else {}
    return figures | ({"recovery": _recovery(power)} if len(power.recovery) > 1 else {})


def _curves(power: Power) -> Spec:
    rows = [
        {"claim": f"{number}. {curve.claim}", "n": n, "power": chance}
        for number, curve in enumerate(power.tests, 1)
        for n, chance in curve.power.items()
    ]
    legend = {"direction": "vertical", "labelLimit": 800}
    claims = names("claim", [str(row["claim"]) for row in rows], legend=legend)
    sizes = sorted({n for curve in power.tests for n in curve.power})
    x = quantity("n", "People in each condition", nice=False, padding=16)
    y = quantity("power", "Chance of “replicated”", domain=[0, 1]) | {"axis": {"format": "%"}}
    place = {"x": x | {"axis": {"values": sizes}}, "y": y, "color": claims}
    layers = [
        {
            "data": data([{"power": ENOUGH_POWER}]),
            "mark": {"type": "rule", "color": MUTED, "strokeDash": [4, 4]},
            "encoding": {"y": y},
        },
        {"mark": "line", "encoding": place},
        {"mark": "point", "encoding": place | {"shape": claims}},
    ]
    return titled(
        {"data": data(rows), "width": 780, "height": 280, "layer": layers},
        "Power against the number of people",
        power.title,
        power.population,
        f"Each point is {power.studies:,} simulated studies. The dashed line is 80%.",
    )


def _recovery(power: Power) -> Spec:
    label = {row.model: wrapped(row.label, 16) for row in power.recovery}
    rows = [
        {
            "true": label[row.model],
            "first": label[first],
            "share": share,
            "text": f"{100 * share:.0f}%",
        }
        for row in power.recovery
        for first, share in row.ranked_first.items()
    ]
    axis = {"labelExpr": LINES, "labelColor": INK, "domain": False, "ticks": False}
    shade = quantity("share", domain=[0, 1], range=["#f3f6fa", PALETTE[0]], interpolate="rgb")
    ink = {"condition": {"test": "datum.share > 0.7", "value": "white"}, "value": INK}
    spec = {
        "data": data(rows),
        "width": {"step": 100},
        "height": {"step": 46},
        "encoding": {
            "x": names("first", list(label.values()), "The model that ranks first", axis=axis),
            "y": names("true", list(label.values()), "The model people follow", axis=axis),
        },
        "layer": [
            {
                "mark": {"type": "rect", "stroke": "white", "strokeWidth": 3, "cornerRadius": 5},
                "encoding": {"color": shade | {"legend": None}},
            },
            {
                "mark": {"type": "text", "fontSize": 13},
                "encoding": {"text": {"field": "text"}, "color": ink},
            },
        ],
    }
    return titled(
        spec,
        "Model recovery",
        power.title,
        f"Each row is {power.recovery_studies} simulated studies with {power.recovery_size:,} "
        "people in each condition.",
        f"The measure is “{power.recovery_measure}”. Models that tie share first place.",
    )

"""The models' answers to questions about a pond trial."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from causelab.app.errors import Refusal
from causelab.app.studies.mistakes import at, unknown
from causelab.app.studies.paradigms._chain import ChainSettings, attributions, supports
from causelab.app.studies.paradigms.base import Model, Prediction, Seen
from causelab.app.studies.paradigms.pond.parameters import Judgment
from causelab.models.events import BACKGROUND


def _predict(
    model: str, seen: Seen[ChainSettings], judgments: Sequence[Judgment]
) -> list[Prediction | None]:
    _check_names(seen, judgments)
    at_the_end = iter(_judge(model, seen, [each for each in judgments if not each.pairings]))
    return [
        _judge(model, _as_far_as(seen, each), [each])[0] if each.pairings else next(at_the_end)
        for each in judgments
    ]


def _check_names(seen: Seen[ChainSettings], judgments: Sequence[Judgment]) -> None:
    names = [name for trial in (seen, *seen.given) for name in trial.facts["roles"].values()]
    for judgment in judgments:
        if judgment.who not in (*names, BACKGROUND):
            with at("about", "who"):
                raise Refusal(unknown("person", judgment.who, [*dict.fromkeys(names), BACKGROUND]))


def _judge(
    model: str, seen: Seen[ChainSettings], judgments: Sequence[Judgment]
) -> list[Prediction | None]:
    """Questions of one kind share one inference."""
    suspects = {j.who for j in judgments if j.judgment == "support"} - {BACKGROUND}
    sources = {j.who for j in judgments if j.judgment == "attribution" and model == "chain"}
    support, attribution = supports(seen, suspects, model), attributions(seen, sources)
    return [(support if j.judgment == "support" else attribution).get(j.who) for j in judgments]


def _as_far_as(seen: Seen[ChainSettings], judgment: Judgment) -> Seen[ChainSettings]:
    events = sorted(seen.timeline.events, key=lambda event: (event.time, event.kind == "effect"))
    pairings, wet = 0, False
    for count, event in enumerate(events, 1):
        if event.kind == "effect":
            pairings, wet = pairings + wet, False
        elif seen.facts["roles"][event.object] == judgment.who:
            wet = event.kind == "enter"
        if pairings == judgment.pairings:
            cut = {"events": events[:count], "duration": event.time}
            return replace(seen, timeline=seen.timeline.model_copy(update=cut))
    return seen


def _model(name: str, label: str, summary: str) -> Model[ChainSettings, Judgment]:
    return Model(name, label, summary, partial(_predict, name))


MODELS = [
    _model(
        "chain",
        "Chain",
        "Learns how long a cause takes, and weighs every way of explaining each explosion.",
    ),
    _model("rate", "Rate", "A cause raises the rate of explosions for as long as it is in."),
    _model("fixed-delay", "Fixed delay", "A cause always takes the same time, probably short."),
    _model(
        "scalar-expectancy",
        "Scalar expectancy",
        "A cause takes a set time, which is judged less precisely the longer it is.",
    ),
    _model(
        "contingency",
        "Contingency",
        "Counts how often entry and explosion share a slice of time, over slices of many widths.",
    ),
    _model(
        "rate-estimation",
        "Rate estimation",
        "Compares the rates of explosions with the object in and out of the water.",
    ),
    _model("delta-p", "Delta-P", "How much likelier an explosion is in a slice with an entry."),
    _model("causal-power", "Causal power", "Delta-P, as a share of the slices it could change."),
    _model("chi-square", "Chi-square", "How far entries and explosions are from independent."),
    _model(
        "causal-support",
        "Causal support",
        "The evidence for a causal link in time slices of one width.",
    ),
]

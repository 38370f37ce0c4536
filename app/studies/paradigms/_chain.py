"""The chain model and its rivals, for any paradigm whose timelines have `enter` and `effect`.

A trial's `facts["roles"]` maps each object in its timeline to its name in the study file, which is
how the models know an object from one trial to the next. If `facts["demonstration"]` is set, the
trial's delays count as shown to be caused.
"""

import math
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any, Self

from pydantic import Field, model_validator

from causelab.app.studies.declared import Declared
from causelab.app.studies.paradigms._refusing import refusing
from causelab.app.studies.paradigms.base import Prediction, Seen
from causelab.app.studies.timeline import Timeline
from causelab.models import events
from causelab.models.events import Episode, Evidence, Priors, RivalSettings
from causelab.models.events.episodes import delays_of
from causelab.models.events.priors import FamilyName, MeanPrior, Range

# The model drops hypotheses less likely than this, so a smaller share is not resolved.
SMALLEST_SHARE = 1e-9


class ChainSettings(Declared):
    """The chain model's priors. Each range is `[low, high]`, and equal bounds fix the value."""

    mean: Range = Priors.mean
    """The range of the mean delay, in seconds above 0."""
    mean_prior: MeanPrior = Priors.mean_prior
    """How belief is spread over that range."""
    shape: Range = Priors.shape
    """The range of the delay's shape, within 0.01 to 10,000. Higher is more regular."""
    strength: Range = Priors.strength
    """The range of the chance, from 0 to 1, that a cause's entry sets off an effect."""
    background: Range = Priors.background
    """The range of the rate of effects that no object causes, per second, from 0 up."""
    family: FamilyName | dict[FamilyName, float] = "gamma"
    """The family of the delay's distribution, or several, each with a prior weight above 0."""
    floor: float = Priors.floor
    """A shorter delay counts as this many seconds, above 0."""
    count_unfinished: bool = Priors.count_unfinished
    """Whether an entry with no effect by the scene's end counts against its object."""
    alternatives: int = Field(0, ge=0, le=20)
    """How many other possible causes are in view, from 0 to 20. Each adds the background rate
    again. The rivals ignore alternatives, so with any they make no prediction."""
    expected_delay: float = RivalSettings.expected_delay
    """For `fixed-delay`, the mean of the exponential prior on the delay, in seconds above 0."""
    tolerance: float = Priors.tolerance
    """For `fixed-delay`, the SD of a delay around the fixed one, in seconds above 0."""
    weber_fraction: float = RivalSettings.weber_fraction
    """For `scalar-expectancy`, the delay's SD as a fraction, above 0, of its mean."""
    widths: Range = RivalSettings.widths
    """For `contingency`, the range of the time slices' widths, in seconds above 0."""
    window: float = RivalSettings.window
    """For the models of one 2x2 table, the time slices' width, in seconds above 0."""

    __hash__ = object.__hash__  # For `_beliefs`.

    @model_validator(mode="after")
    def _suits_the_models(self) -> Self:
        self.priors()
        self.rivals()
        return self

    def priors(self) -> Priors:
        """The priors as the model takes them."""
        low, high = (rate * (1 + self.alternatives) for rate in self.background)
        return Priors(
            mean=self.mean,
            mean_prior=self.mean_prior,
            shape=self.shape,
            strength=self.strength,
            background=(low, high),
            family=self.family,
            tolerance=self.tolerance,
            floor=self.floor,
            count_unfinished=self.count_unfinished,
        )

    def rivals(self) -> RivalSettings:
        """The rivals' own settings as they take them."""
        return RivalSettings(self.expected_delay, self.weber_fraction, self.widths, self.window)


@lru_cache(maxsize=256)
def _beliefs(settings: ChainSettings) -> tuple[Priors, RivalSettings]:
    return settings.priors(), settings.rivals()


def supports(seen: Seen[Any], names: Collection[str], model: str) -> dict[str, Prediction | None]:
    """How strongly a model holds each named object to be a cause, after a trial and those given."""
    settings: ChainSettings = seen.settings
    is_rival = model != "chain"
    if not names or (is_rival and settings.alternatives):
        return dict.fromkeys(names)
    with refusing():
        named = frozenset(names)
        found = _evidence(seen, named if is_rival else named | _entrants(seen)).support(model)
    return {name: _as_prediction(found[name], model) for name in names}


def attributions(seen: Seen[Any], names: Collection[str]) -> dict[str, Prediction]:
    """The chain model's log probability that each object, or `background`, set off the trial's
    last effect. Logs, so that a measure's `minus` gives their log ratio."""
    if not names or not any(event.kind == "effect" for event in seen.timeline.events):
        return {}
    with refusing():
        evidence = _evidence(seen, _entrants(seen).union(names) - {events.BACKGROUND})
        posterior = events.infer(evidence.episodes, evidence.priors, evidence.demonstrated)
        (shares,) = posterior.attribution(last=1)
    return {
        name: Prediction(math.log(max(shares[name], SMALLEST_SHARE)), "nats", shares[name])
        for name in names
    }


def episode_of(timeline: Timeline, roles: Mapping[str, str] | None = None) -> Episode:
    """A timeline's effects, and its entries by their objects' roles or else their ids."""
    entries: dict[str, list[float]] = {}
    for event in timeline.events:
        if event.kind == "enter" and event.object:
            entries.setdefault(roles[event.object] if roles else event.object, []).append(
                event.time
            )
    effects = [event.time for event in timeline.events if event.kind == "effect"]
    return Episode(entries, effects, timeline.duration)


def _entrants(seen: Seen[Any]) -> frozenset[str]:
    return frozenset().union(*(episode.entries for episode in _history(seen)[0]))


# These three are kept just long enough to serve a trial's every model and a person's every trial.
@lru_cache(maxsize=32)
def _evidence(seen: Seen[Any], names: frozenset[str]) -> Evidence:
    """What was seen of these objects, as if there were no others."""
    episodes, demonstrated = _history(seen)
    priors, rivals = _beliefs(seen.settings)
    return Evidence((episode.of(names) for episode in episodes), priors, demonstrated, rivals)


@lru_cache(maxsize=32)
def _history(seen: Seen[Any]) -> tuple[list[Episode], list[float]]:
    episodes: list[Episode] = []
    demonstrated: list[float] = []
    for trial in (*seen.given, seen):
        if trial is not seen and trial.facts.get("demonstration"):
            demonstrated += _demonstrated(trial, seen.settings.floor)
        else:
            episodes.append(episode_of(trial.timeline, trial.facts["roles"]))
    return episodes, demonstrated


@lru_cache(maxsize=32)
def _demonstrated(trial: Seen[Any], floor: float) -> list[float]:
    pairings = delays_of([episode_of(trial.timeline, trial.facts["roles"])], floor).effects
    return [delay for pending in pairings for delay in pending.values()]


def _as_prediction(value: float, model: str) -> Prediction | None:
    if math.isnan(value):
        return None
    if model in ("delta-p", "causal-power"):
        return Prediction(value, "strength", min(max(value, 0), 1))
    if model == "chi-square":
        return Prediction(value, "chi-square", math.erf(math.sqrt(value / 2)))
    return Prediction.log_odds(value)

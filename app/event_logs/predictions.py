"""What a model makes of one event log."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from causelab.app.errors import Refusal
from causelab.models import events
from causelab.models.events.chain import Parameter
from causelab.models.events.priors import Range

UNITS = {
    "rate-estimation": "log ratio of rates",
    "delta-p": "Delta-P",
    "causal-power": "causal power",
    "chi-square": "chi-square",
}
PARAMETERS: dict[Parameter, str] = {
    "mean": "mean delay (s)",
    "shape": "shape",
    "strength": "strength",
    "background": "background (a second)",
}


class Effect(NamedTuple):
    """One effect, and the probability of each source."""

    episode: str
    time: float
    sources: dict[str, float]


@dataclass(frozen=True)
class LogPrediction:
    """Only the chain model has a posterior, and attributes the effects."""

    name: str
    model: str
    episodes: Mapping[str, events.Episode]
    support: dict[str, float]
    posterior: events.Posterior | None = None
    effects: Sequence[Effect] = ()

    @property
    def unit(self) -> str:
        """What the support is measured in."""
        return UNITS.get(self.model, "support (nats)")

    def parameters(self) -> list[tuple[str, float, Range]]:
        """Each of the chain model's parameters, with its posterior mean and prior range."""
        if not (posterior := self.posterior):
            return []
        shaped = {"gamma", "normal"}.issuperset(posterior.priors.families)
        return [
            (label, posterior.expected(name), getattr(posterior.priors, name))
            for name, label in PARAMETERS.items()
            if shaped or name != "shape"
        ]

    def doubts(self) -> Iterator[str]:
        """Signs that the log does not mean what its author thinks."""
        count = sum(len(episode.effects) for episode in self.episodes.values())
        if not count:
            yield "No event is called effect, so every name was taken for an object."
        elif self.posterior:
            duration = self.posterior.delays.duration
            fewest = self.posterior.priors.background[0] * duration
            if count < fewest - 5 * math.sqrt(fewest):
                yield (
                    f"The background alone should give {fewest:,.0f} effects or more in these "
                    f"{duration:,.0f} s, and the log has {count:,}. Check that times are seconds "
                    "from the episode's start, or lower --background."
                )

    def as_json(self) -> dict[str, object]:
        """Null stands for no prediction."""
        result: dict[str, object] = {
            "support": {name: s if math.isfinite(s) else None for name, s in self.support.items()},
            "attribution": [effect.sources for effect in self.effects] if self.posterior else None,
        }
        if self.posterior and len(families := self.posterior.families) > 1:
            result["families"] = families
        return result


def predict_log(
    name: str,
    episodes: Mapping[str, events.Episode],
    model: str,
    priors: events.Priors,
    demonstrated: Sequence[float],
    settings: events.RivalSettings,
) -> LogPrediction:
    """Run a model on a log's episodes."""
    listed = list(episodes.values())
    try:
        if model != "chain":
            support = events.support(listed, priors, demonstrated, model, settings)
            return LogPrediction(name, model, episodes, support)
        posterior = events.infer(listed, priors, demonstrated)
    except (ValueError, events.Unresolved) as error:
        raise Refusal(f"{name}: {error}") from None
    times = [(key, time) for key, episode in episodes.items() for time in sorted(episode.effects)]
    effects = [
        Effect(*at, shares) for at, shares in zip(times, posterior.attribution(), strict=True)
    ]
    return LogPrediction(name, model, episodes, posterior.support, posterior, effects)

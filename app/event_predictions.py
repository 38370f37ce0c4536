"""What a model makes of one event log."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from causelab.app.errors import Refusal
from causelab.models import events

UNITS = {
    "rate-estimation": "log ratio of rates",
    "delta-p": "Delta-P",
    "causal-power": "causal power",
    "chi-square": "chi-square",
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

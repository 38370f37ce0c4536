"""The chain model and its rivals, each called by its id. A rival judges each object alone."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from causelab.models import contingency
from causelab.models.events.chain import DEFAULT_PRIORS, families_of, floored, support_of
from causelab.models.events.episodes import Episode, delays_of
from causelab.models.events.families import Exponential, Family, FixedAndShort, Normal
from causelab.models.events.priors import Priors, RivalSettings
from causelab.models.events.slices import many_windows, table_of

DEFAULT_SETTINGS = RivalSettings()


class Evidence:
    """What a learner saw and believed. The models that judge it share the work of reading it."""

    def __init__(
        self,
        episodes: Iterable[Episode],
        priors: Priors = DEFAULT_PRIORS,
        demonstrated: Iterable[float] = (),
        settings: RivalSettings = DEFAULT_SETTINGS,
    ) -> None:
        self.episodes, self.priors, self.settings = list(episodes), priors, settings
        self.delays = delays_of(self.episodes, priors.floor, priors.count_unfinished)
        self.demonstrated = floored(demonstrated, priors)

    def support(self, model: str) -> dict[str, float]:
        """How strongly a model holds each object to be a cause."""
        if model == "chain":
            return support_of(self.delays, self.priors, self.demonstrated, families_of(self.priors))
        if model not in RIVALS:
            raise ValueError(f"There is no model {model!r}. Choose from {', '.join(MODELS)}.")
        return {name: RIVALS[model](self, name) for name in self.delays.waits}


def _alone(seen: Evidence, name: str, family: Family, priors: Priors) -> float:
    """The event-based model's support for one object, under other beliefs about the delay."""
    return support_of(seen.delays.of(name), priors, seen.demonstrated, {family: 1})[name]


# Making priors takes about as long as using them.
_changed = lru_cache(maxsize=256)(replace)


def _rate(seen: Evidence, name: str) -> float:
    return _alone(seen, name, Exponential(), _changed(seen.priors, strength=(1, 1)))


def _fixed_delay(seen: Evidence, name: str) -> float:
    family = FixedAndShort(seen.priors.tolerance, seen.settings.expected_delay)
    return _alone(seen, name, family, seen.priors)


def _scalar_expectancy(seen: Evidence, name: str) -> float:
    shape = seen.settings.weber_fraction**-2
    return _alone(seen, name, Normal(), _changed(seen.priors, shape=(shape, shape)))


def _contingency(seen: Evidence, name: str) -> float:
    return many_windows(seen.episodes, name, seen.settings.widths)


def _rate_estimation(seen: Evidence, name: str) -> float:
    delays = delays_of(seen.episodes, seen.priors.floor).of(name)
    paired = [effect[name] for effect in delays.effects if effect]
    time_with = sum(paired) + sum(delays.waits[name])
    time_without = delays.duration - time_with
    if not (delays.effects and time_with > 0 and time_without > 1e-9 * delays.duration):
        return math.nan
    # A count of zero is taken as a half, which keeps the ratio finite.
    count_with, count_without = len(paired) or 0.5, len(delays.effects) - len(paired) or 0.5
    return math.log(count_with / time_with) - math.log(count_without / time_without)


def _on_table(measure: Callable[[contingency.Table], float]) -> Callable[[Evidence, str], float]:
    return lambda seen, name: measure(table_of(seen.episodes, name, seen.settings.window))


RIVALS: dict[str, Callable[[Evidence, str], float]] = {
    "rate": _rate,
    "fixed-delay": _fixed_delay,
    "scalar-expectancy": _scalar_expectancy,
    "contingency": _contingency,
    "rate-estimation": _rate_estimation,
    "delta-p": _on_table(contingency.delta_p),
    "causal-power": _on_table(contingency.causal_power),
    "chi-square": _on_table(contingency.chi_square),
    "causal-support": _on_table(contingency.causal_support),
}
MODELS = ("chain", *RIVALS)


def support(
    episodes: Sequence[Episode],
    priors: Priors = DEFAULT_PRIORS,
    demonstrated: Sequence[float] = (),
    model: str = "chain",
    settings: RivalSettings = DEFAULT_SETTINGS,
) -> dict[str, float]:
    """How strongly a model holds each object to be a cause; nan where its measure is undefined.

    >>> episode = Episode({"lure": [1, 21]}, effects=[2, 22], end=40)
    >>> round(support([episode], model="delta-p")["lure"], 2)
    1.0
    """
    return Evidence(episodes, priors, demonstrated, settings).support(model)

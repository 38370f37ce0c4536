"""The chain model and its rivals, each called by its id. A rival judges each object alone."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from causelab.models import contingency
from causelab.models.events.chain import DEFAULT_PRIORS, families_of, support_of
from causelab.models.events.episodes import Episode, delays_of, objects_of
from causelab.models.events.families import Exponential, Family, FixedAndShort, Normal
from causelab.models.events.priors import Priors, RivalSettings
from causelab.models.events.slices import many_windows, table_of

DEFAULT_SETTINGS = RivalSettings()


class Case(NamedTuple):
    """One object for a rival to judge."""

    name: str
    episodes: Sequence[Episode]
    priors: Priors
    demonstrated: Sequence[float]
    settings: RivalSettings

    def support(self, family: Family, priors: Priors) -> float:
        """The event-based model's support under other beliefs about the delay."""
        delays = delays_of(self.episodes, priors.floor, priors.count_unfinished).of(self.name)
        return support_of(delays, priors, self.demonstrated, {family: 1})[self.name]


# Making priors takes about as long as using them.
_changed = lru_cache(maxsize=256)(replace)


def _rate(case: Case) -> float:
    return case.support(Exponential(), _changed(case.priors, strength=(1, 1)))


def _fixed_delay(case: Case) -> float:
    family = FixedAndShort(case.priors.tolerance, case.settings.expected_delay)
    return case.support(family, case.priors)


def _scalar_expectancy(case: Case) -> float:
    shape = case.settings.weber_fraction**-2
    return case.support(Normal(), _changed(case.priors, shape=(shape, shape)))


def _contingency(case: Case) -> float:
    return many_windows(case.episodes, case.name, case.settings.widths)


def _rate_estimation(case: Case) -> float:
    delays = delays_of(case.episodes, case.priors.floor).of(case.name)
    paired = [effect[case.name] for effect in delays.effects if effect]
    time_with = sum(paired) + sum(delays.waits[case.name])
    time_without = delays.duration - time_with
    if not (delays.effects and time_with > 0 and time_without > 1e-9 * delays.duration):
        return math.nan
    # A count of zero is taken as a half, which keeps the ratio finite.
    count_with, count_without = len(paired) or 0.5, len(delays.effects) - len(paired) or 0.5
    return math.log(count_with / time_with) - math.log(count_without / time_without)


def _on_table(measure: Callable[[contingency.Table], float]) -> Callable[[Case], float]:
    return lambda case: measure(table_of(case.episodes, case.name, case.settings.window))


RIVALS: dict[str, Callable[[Case], float]] = {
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
    episodes, demonstrated = list(episodes), list(demonstrated)
    if model == "chain":
        delays = delays_of(episodes, priors.floor, priors.count_unfinished)
        return support_of(delays, priors, demonstrated, families_of(priors))
    if model not in RIVALS:
        raise ValueError(f"There is no model {model!r}. Choose from {', '.join(MODELS)}.")
    return {
        name: RIVALS[model](Case(name, episodes, priors, demonstrated, settings))
        for name in objects_of(episodes)
    }

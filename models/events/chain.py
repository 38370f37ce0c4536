"""The event-based model: which objects have the power, and what set off each effect."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Literal, NamedTuple, get_args

import numpy as np

from causelab.models.events.episodes import BACKGROUND, Delays, Episode, delays_of
from causelab.models.events.families import Family, family_of
from causelab.models.events.likelihood import Likelihood, log_background, shares_of
from causelab.models.events.priors import Priors
from causelab.models.events.quadrature import Array, Integral
from causelab.models.events.single_entry import single_entry_support

Parameter = Literal["background", "strength", "shape", "mean"]

PARAMETERS = get_args(Parameter)
MAX_OBJECTS = 6
DEFAULT_PRIORS = Priors()
NEGLIGIBLE = 1e-9


class Part(NamedTuple):
    """One term of the evidence: a set of causes and a delay family."""

    causes: frozenset[str]
    family: Family
    log_mass: float
    grids: Callable[[], Sequence[Integral]]


@dataclass(frozen=True)
class Posterior:
    """What to believe after the events."""

    delays: Delays
    priors: Priors
    parts: Sequence[Part]

    def __repr__(self) -> str:
        return f"<Posterior with support {self.support}>"

    @property
    def log_evidence(self) -> float:
        """The log density of the events and demonstrations, with everything integrated out."""
        return _log_mass(self.parts)

    @property
    def support(self) -> dict[str, float]:
        """Each object's log odds of having the power, in nats."""
        return {
            name: _log_mass(part for part in self.parts if name in part.causes)
            - _log_mass(part for part in self.parts if name not in part.causes)
            for name in self.delays.waits
        }

    @property
    def hypotheses(self) -> dict[frozenset[str], float]:
        """The probability that exactly these objects have the power."""
        return {
            causes: self._probability(part for part in self.parts if part.causes == causes)
            for causes in dict.fromkeys(part.causes for part in self.parts)
        }

    @property
    def families(self) -> dict[str, float]:
        """The probability of each delay family in the prior."""
        named = {name: family_of(name, self.priors.tolerance) for name in self.priors.families}
        return {
            name: self._probability(part for part in self.parts if part.family == family)
            for name, family in named.items()
        }

    def attribution(self, last: int | None = None) -> list[dict[str, float]]:
        """For each effect, or only the `last` few, the probability of each source."""
        effects = self.delays.effects
        effects = effects if last is None else effects[max(len(effects) - last, 0) :]
        found = {tuple(e.items()): dict.fromkeys(self.delays.waits, 0.0) for e in effects}
        for weight, part, grid in self._grids:
            active = {key: {n: d for n, d in key if n in part.causes} for key in found}
            active = {key: pending for key, pending in active.items() if pending}
            chances = shares_of(part.family, [tuple(p.values()) for p in active.values()], grid)
            for (key, names), row in zip(active.items(), chances, strict=True):
                for name, chance in zip(names, row, strict=True):
                    found[key][name] += weight * max(chance, 0)
        rows = (found[tuple(effect.items())] for effect in effects)
        return [{BACKGROUND: max(1 - sum(shares.values()), 0.0), **shares} for shares in rows]

    def marginal(self, parameter: Parameter) -> tuple[Array, Array]:
        """A parameter's posterior, as rising values and the probabilities that they stand for."""
        if parameter not in PARAMETERS:
            raise ValueError(
                f"There is no parameter {parameter!r}. Choose from {', '.join(PARAMETERS)}."
            )
        axis = PARAMETERS.index(parameter)
        values = np.concatenate([grid.nodes[axis] for *_, grid in self._grids])
        shares = np.concatenate([weight * grid.marginal(axis) for weight, _, grid in self._grids])
        values, places = np.unique(values, return_inverse=True)
        return values, np.bincount(places, shares).astype(float)

    def expected(self, parameter: Parameter) -> float:
        """A parameter's posterior mean."""
        return float(np.dot(*self.marginal(parameter)))

    def delay_density(self, delays: Iterable[float]) -> Array:
        """The density of the next caused delay, at each of these positive delays."""
        times = np.fromiter(delays, float)[:, None, None]
        density = np.zeros(len(times))
        for weight, part, grid in self._grids:
            *_, shape, mean = grid.nodes
            curves = np.exp(part.family.log_density(times, mean, shape[:, None]))
            density += weight * (curves * grid.shares.sum(axis=(0, 1))).sum(axis=(1, 2))
        return density

    def _probability(self, parts: Iterable[Part]) -> float:
        return math.exp(_log_mass(parts) - self.log_evidence)

    @cached_property
    def _grids(self) -> list[tuple[float, Part, Integral]]:
        """The grids that hold the posterior, each with its probability."""
        found = []
        for part in self.parts:
            if (probability := self._probability([part])) > NEGLIGIBLE:
                grids = part.grids()
                total = _log_total(grids)
                found += [(probability * math.exp(g.log_value - total), part, g) for g in grids]
        return [entry for entry in found if entry[0] > NEGLIGIBLE]


def infer(
    episodes: Sequence[Episode], priors: Priors = DEFAULT_PRIORS, demonstrated: Sequence[float] = ()
) -> Posterior:
    """The posterior after the episodes and any delays that were demonstrated as caused.

    >>> posterior = infer([Episode({"lure": [1, 9]}, effects=[], end=20)])
    >>> round(posterior.support["lure"], 2)
    -1.01
    """
    delays = delays_of(list(episodes), priors.floor, priors.count_unfinished)
    return _posterior(delays, priors, floored(demonstrated, priors), families_of(priors))


def families_of(priors: Priors) -> dict[Family, float]:
    """The prior's delay families, with their weights."""
    return {family_of(name, priors.tolerance): weight for name, weight in priors.families.items()}


def support_of(
    delays: Delays, priors: Priors, shown: tuple[float, ...], families: Mapping[Family, float]
) -> dict[str, float]:
    """Each object's support, without the rest of the posterior where that is quicker."""
    family, *others = families
    if not others and (found := single_entry_support(family, delays, shown, priors)) is not None:
        return dict.fromkeys(delays.waits, found)
    return _posterior(delays, priors, shown, families).support


def floored(demonstrated: Iterable[float], priors: Priors) -> tuple[float, ...]:
    """Demonstrated delays as the model counts them."""
    delays = list(demonstrated)
    if not all(0 <= delay < math.inf for delay in delays):
        raise ValueError("A demonstrated delay must be a number of seconds, from 0 up.")
    return tuple([max(delay, priors.floor) for delay in delays])


def _posterior(
    delays: Delays, priors: Priors, shown: tuple[float, ...], families: Mapping[Family, float]
) -> Posterior:
    """Integrate the likelihood under every set of causes and every family."""
    names = list(delays.waits)
    if len(names) > MAX_OBJECTS:
        raise ValueError(f"There are {len(names)} objects; the model takes at most {MAX_OBJECTS}.")
    distinct = set(shown).union(*delays.waits.values(), *(e.values() for e in delays.effects))
    for family in families:
        if len(distinct) > family.most_delays:
            raise ValueError(
                f"The {type(family).__name__.lower()} family takes at most {family.most_delays:,} "
                f"different delays, not {len(distinct):,}. Round the times, or choose another."
            )
    parts = []
    for size in range(len(names) + 1):
        # B(s + 1, N - s + 1): the rate at which objects have the power is uniform.
        prior = 1 / ((len(names) + 1) * math.comb(len(names), size) * sum(families.values()))
        for causes in map(frozenset, combinations(names, size)):
            for family, weight in families.items():
                log_evidence, grids = _evidence(family, causes, delays, shown, priors)
                parts.append(Part(causes, family, math.log(prior * weight) + log_evidence, grids))
    if _log_mass(parts) == -math.inf:
        raise ValueError("The priors rule out a demonstrated delay: widen the mean's range.")
    return Posterior(delays, priors, parts)


def _evidence(
    family: Family, causes: frozenset[str], delays: Delays, shown: tuple[float, ...], priors: Priors
) -> tuple[float, Callable[[], Sequence[Integral]]]:
    def integrals() -> list[Integral]:
        return Likelihood(family, causes, delays, shown).integrals(priors)

    if causes:
        grids = integrals()
        return _log_total(grids), lambda: grids
    # With no cause the evidence is a product of two small integrals, and the grid can wait.
    alone = Likelihood(family, (), Delays(0, [], {}), shown).integrals(priors) if shown else []
    return log_background(delays, priors) + (_log_total(alone) if alone else 0), integrals


def _log_total(grids: Iterable[Integral]) -> float:
    return _log_sum([grid.log_value for grid in grids])


def _log_mass(parts: Iterable[Part]) -> float:
    return _log_sum([part.log_mass for part in parts])


def _log_sum(logs: Sequence[float]) -> float:
    peak = max(logs)
    if len(logs) == 1 or peak == -math.inf:
        return peak
    return peak + math.log(sum(math.exp(log - peak) for log in logs))

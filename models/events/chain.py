"""The event-based model: which objects have the power, and what set off each effect."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal, NamedTuple, get_args

import numpy as np

from causelab.models.events.episodes import BACKGROUND, Delays, Episode, delays_of
from causelab.models.events.families import FAMILIES, Family
from causelab.models.events.likelihood import Likelihood, hazards
from causelab.models.events.priors import Priors
from causelab.models.events.quadrature import Array, Integral, integrate

Parameter = Literal["background", "strength", "shape", "mean"]

MAX_OBJECTS = 6
DEFAULT_PRIORS = Priors()
NEGLIGIBLE = 1e-9


class Part(NamedTuple):
    """One term of the evidence: a set of causes, a delay family and a box of parameters."""

    causes: frozenset[str]
    family: Family
    log_mass: float
    grid: Integral


@dataclass(frozen=True)
class Posterior:
    """What to believe after the events."""

    delays: Delays
    parts: Sequence[Part]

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
        found = dict.fromkeys((part.causes for part in self.parts), 0.0)
        for weight, part in self._weighted():
            found[part.causes] += weight
        return found

    @property
    def families(self) -> dict[str, float]:
        """The probability of each delay family in the prior."""
        return {
            name: math.exp(_log_mass(parts) - self.log_evidence)
            for name, family in FAMILIES.items()
            if (parts := [part for part in self.parts if part.family is family])
        }

    def attribution(self, last: int | None = None) -> list[dict[str, float]]:
        """For each effect, or only the `last` few, the probability of each source."""
        effects = self.delays.effects
        effects = effects if last is None else effects[max(len(effects) - last, 0) :]
        found = {tuple(e.items()): dict.fromkeys(self.delays.waits, 0.0) for e in effects}
        for weight, part in self._weighted():
            background, *others = part.grid.nodes
            for pending, shares in found.items():
                if active := {name: delay for name, delay in pending if name in part.causes}:
                    rates = hazards(part.family, list(active.values()), *others)
                    total = np.add.outer(background, rates.sum(axis=0))
                    per_rate = (part.grid.shares / total).sum(axis=0)
                    for name, rate in zip(active, rates, strict=True):
                        shares[name] += weight * float((per_rate * rate).sum())
        rows = (found[tuple(effect.items())] for effect in effects)
        return [{BACKGROUND: max(1 - sum(shares.values()), 0.0), **shares} for shares in rows]

    def marginal(self, parameter: Parameter) -> tuple[Array, Array]:
        """A parameter's posterior, as rising values and the probabilities that they stand for."""
        axis, parts = get_args(Parameter).index(parameter), self._weighted()
        values = np.concatenate([part.grid.nodes[axis] for _, part in parts])
        shares = np.concatenate([weight * part.grid.marginal(axis) for weight, part in parts])
        values, places = np.unique(values, return_inverse=True)
        return values, np.bincount(places, shares).astype(float)

    def expected(self, parameter: Parameter) -> float:
        """A parameter's posterior mean."""
        return float(np.dot(*self.marginal(parameter)))

    def delay_density(self, delays: Iterable[float]) -> Array:
        """The density of the next caused delay, at each of these positive delays."""
        times = np.fromiter(delays, float)[:, None, None]
        density = np.zeros(len(times))
        for weight, part in self._weighted():
            *_, shape, mean = part.grid.nodes
            curves = np.exp(part.family.log_density(times, mean, shape[:, None]))
            density += weight * (curves * part.grid.shares.sum(axis=(0, 1))).sum(axis=(1, 2))
        return density

    def _weighted(self) -> list[tuple[float, Part]]:
        total = self.log_evidence
        weighted = ((math.exp(part.log_mass - total), part) for part in self.parts)
        return [(weight, part) for weight, part in weighted if weight > NEGLIGIBLE]


def infer(
    episodes: Sequence[Episode], priors: Priors = DEFAULT_PRIORS, demonstrated: Sequence[float] = ()
) -> Posterior:
    """The posterior after the episodes and any delays that were demonstrated as caused.

    >>> posterior = infer([Episode({"lure": [1, 9]}, effects=[], end=20)])
    >>> round(posterior.support["lure"], 2)
    -1.01
    """
    families = {FAMILIES[name]: weight for name, weight in priors.families.items()}
    delays = delays_of(episodes, priors.floor, priors.count_unfinished)
    return posterior_of(delays, priors, demonstrated, families)


def posterior_of(
    delays: Delays, priors: Priors, demonstrated: Sequence[float], families: Mapping[Family, float]
) -> Posterior:
    """Integrate the likelihood under every set of causes and every family."""
    names = list(delays.waits)
    if len(names) > MAX_OBJECTS:
        raise ValueError(f"There are {len(names)} objects; the model takes at most {MAX_OBJECTS}.")
    if not all(0 <= delay < math.inf for delay in demonstrated):
        raise ValueError("A demonstrated delay must be a number of seconds, from 0 up.")
    shown = [max(delay, priors.floor) for delay in demonstrated]
    parts = []
    for size in range(len(names) + 1):
        # B(s + 1, N - s + 1): the rate at which objects have the power is uniform.
        prior = 1 / ((len(names) + 1) * math.comb(len(names), size) * sum(families.values()))
        for causes in map(frozenset, combinations(names, size)):
            for family, weight in families.items():
                likelihood = Likelihood(family, causes, delays, shown)
                for box in likelihood.boxes(priors):
                    grid = integrate(likelihood, box)
                    log_mass = math.log(prior * weight) + grid.log_value
                    parts.append(Part(causes, family, log_mass, grid))
    if _log_mass(parts) == -math.inf:
        raise ValueError("The priors rule out a demonstrated delay: widen the mean's range.")
    return Posterior(delays, parts)


def _log_mass(parts: Iterable[Part]) -> float:
    logs = [part.log_mass for part in parts]
    peak = max(logs)
    if peak == -math.inf:
        return peak
    return peak + math.log(sum(math.exp(log - peak) for log in logs))

"""Before recruiting: how often each claim would replicate, and each model be recognised."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from causelab.app.analysis.claims import Claim
from causelab.app.analysis.fits import fit_models
from causelab.app.analysis.populations import population
from causelab.app.analysis.summary import Summary
from causelab.app.analysis.variables import Variable
from causelab.app.analysis.verdicts import judge
from causelab.app.studies.simulated import Noise

ENOUGH_POWER = 0.8


@dataclass(frozen=True)
class Curve:
    """One claim's chance of the verdict `replicated`, at each number of people in a group."""

    name: str
    claim: str
    power: dict[int, float]
    """Empty if the population says nothing about the claim's measure."""
    enough: int | None
    """The smallest of those numbers from which the power stays at 80% or more."""
    too_few: int | None
    """The largest at which it is less. What is really needed lies between the two."""


@dataclass(frozen=True)
class Recovery:
    """How often each model ranks first on people who follow one. Ties share the place."""

    model: str
    label: str
    ranked_first: dict[str, float]


def power_curve(
    claim: Claim,
    origin: str,
    noise: Noise,
    sizes: Sequence[int],
    studies: int,
    seed: int,
    advance: Callable[[], None] = lambda: None,
) -> Curve:
    """Simulate `studies` studies of each size, and judge each by the report's own rule."""
    people, power = population(claim.variable, origin, noise), {}
    for n in sizes:
        if people:
            random, seats = np.random.default_rng([seed, n]), people.cast.seats(n)
            samples = (claim.sample(people.draw(*seats, random)) for _ in range(studies))
            power[n] = sum(judge(claim, s).verdict == "replicated" for s in samples) / studies
        advance()
    last_short = max((n for n in power if power[n] < ENOUGH_POWER), default=0)
    enough = min((n for n in power if n > last_short), default=None)
    return Curve(claim.test.name, claim.test.claim, power, enough, last_short or None)


def recovery(
    variable: Variable, model: str, noise: Noise, n: int, studies: int, seed: int
) -> Recovery | None:
    """Rank the models on simulated studies; None if this one makes no prediction."""
    people = population(variable, model, noise, linear=True)
    if not people:
        return None
    random, seats = np.random.default_rng([seed, n]), people.cast.seats(n)
    wins = dict.fromkeys(people.cast.answers.predictions, 0.0)
    tally: Counter[tuple[str, ...]] = Counter()
    for _ in range(studies):
        fits, _ = fit_models(Summary(people.draw(*seats, random)), None)
        tally[tuple(fit.model for fit in fits if fit.rank == 1)] += 1
    for firsts, times in tally.items():
        for first in firsts:
            wins[first] += times / len(firsts) / studies
    return Recovery(model, variable.models[model].label, wins)

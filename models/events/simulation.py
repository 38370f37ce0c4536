"""Running the event-based model forwards, to make episodes with known causes."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from causelab.models.events.episodes import BACKGROUND, Episode
from causelab.models.events.families import family_of
from causelab.models.events.priors import FamilyName, Priors


class World(NamedTuple):
    """The truth that a learner tries to find."""

    causes: Collection[str]
    mean: float
    shape: float
    strength: float
    background: float
    family: FamilyName = "gamma"
    tolerance: float = Priors.tolerance


def draw_world(objects: Sequence[str], priors: Priors, rng: np.random.Generator) -> World:
    """Draw the causes and the parameters from the prior."""
    share_with_power = rng.random()
    weights = np.array(list(priors.families.values()))
    if priors.mean_prior == "uniform":
        mean = rng.uniform(*priors.mean)
    else:
        mean = math.exp(rng.uniform(*np.log(priors.mean)))
    return World(
        causes={name for name in objects if rng.random() < share_with_power},
        mean=mean,
        shape=rng.uniform(*priors.shape),
        strength=rng.uniform(*priors.strength),
        background=rng.uniform(*priors.background),
        family=list(priors.families)[rng.choice(len(weights), p=weights / weights.sum())],
        tolerance=priors.tolerance,
    )


def simulate(
    world: World, entries: Mapping[str, Sequence[float]], end: float, rng: np.random.Generator
) -> tuple[Episode, list[str]]:
    """An episode with these entries, and the true source of each of its effects."""

    def next_background(now: float) -> float:
        return now + rng.exponential(1 / world.background) if world.background else math.inf

    family = family_of(world.family, world.tolerance)
    effects, sources = [], []
    due = {BACKGROUND: next_background(0)}
    arrivals = sorted((time, name) for name, times in entries.items() for time in times)
    for time, name in [*arrivals, (end, None)]:
        while due[source := min(due, key=due.__getitem__)] < time:
            effects.append(due[source])
            sources.append(source)
            due = {BACKGROUND: next_background(due[source])}
        if name is not None and name in world.causes:
            delay = family.draw(rng, world.mean, world.shape)
            due[name] = time + delay if rng.random() < world.strength else math.inf
    return Episode(entries, effects, end), sources

"""The event-based models: against Monte Carlo, as logs grow, and on a live trial."""

import math
import time
import tracemalloc
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

import numpy as np
from scipy.special import gammainc, gammaln

from benchmarks.figures import Row, alone, at_most, compare, in_turn
from benchmarks.rig import Rig
from causelab.models.events import Episode, Priors, draw_world, simulate, support

SAMPLES = 10_000
SIZES = 10, 100, 1000


def discovery(delay: float) -> Episode:
    """Five times, 30 s apart, a lure enters, an effect follows it, and another comes by itself."""
    entries = 2 + 30 * np.arange(5)
    effects = np.concatenate([entries + delay, entries + 20])
    return Episode({"lure": entries.tolist()}, effects.tolist(), 150)


def simulated(objects: int, rng: np.random.Generator) -> list[Episode]:
    """A world drawn from the prior, watched for each of `SIZES` effects. All delays differ."""
    names, end = "abc"[:objects], 25 * SIZES[-1]
    count = round(end / rng.uniform(8, 25))
    entries = {name: rng.uniform(0, end, count).tolist() for name in names}
    effects = simulate(draw_world(names, Priors(), rng), entries, end, rng)[0].effects
    return [
        Episode(
            {name: [at for at in entries[name] if at < effects[size]] for name in names},
            effects[:size],
            effects[size],
        )
        for size in SIZES
    ]


def monte_carlo(episode: Episode, rng: np.random.Generator, *, pooled: bool = False) -> float:
    """The baseline: the likelihood averaged over prior samples, vectorised over the samples.

    If `pooled`, it computes equal delays once, as Causelab does.
    """
    priors = Priors()
    ranges = priors.mean, priors.shape, priors.strength, priors.background
    mean, shape, strength, background = (rng.uniform(*bounds, SAMPLES) for bounds in ranges)
    rate, log_background = shape / mean, np.log(background)
    log_scale = shape * np.log(rate) - gammaln(shape)
    entries = episode.entries["lure"]
    delays = [round(min(at for at in episode.effects if at >= e) - e, 9) for e in entries]
    unlinked = len(episode.effects) * log_background - background * episode.duration
    linked = unlinked - len(entries) * log_background
    for delay, repeats in Counter(delays).items() if pooled else [(d, 1) for d in delays]:
        density = np.exp(log_scale + (shape - 1) * math.log(delay) - rate * delay)
        survival = 1 - strength * gammainc(shape, rate * delay)
        linked += repeats * np.log(survival * background + strength * density)
    return math.log(np.exp(linked).sum() / np.exp(unlinked).sum())


def milliseconds(rounds: int, *jobs: Callable[[], object], runs: int = 5) -> list[list[float]]:
    """Each job's CPU time on this thread in each round, as the median of some runs."""

    def once(job: Callable[[], object]) -> float:
        start = time.thread_time()
        job()
        return 1000 * (time.thread_time() - start)

    def usual(job: Callable[[], object]) -> float:
        return float(np.median([once(job) for _ in range(runs)]))

    return in_turn(rounds, [partial(usual, job) for job in jobs])


def peak_kilobytes(job: Callable[[], object]) -> float:
    """The most memory that a job holds at once."""
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1000


def against_monte_carlo(rounds: int) -> Iterator[Row]:
    """Ten effects, with no cache of any result."""
    rng = np.random.default_rng(0)
    for delay in 0.1, 1, 5, 10:
        episode, work = discovery(delay), f"Support, delay {delay} s"
        sample = partial(monte_carlo, episode, rng)
        jobs = partial(support, [episode]), sample, partial(sample, pooled=True)
        ours, plain, pooled = milliseconds(rounds, *jobs)
        errors = np.array([sample(pooled=True) for _ in range(50)]) - support([episode])["lure"]
        name = f"Monte Carlo, {math.sqrt(np.mean(errors**2)):.2f} nats off"
        yield compare(work, "ms", ours, name, plain, at_most(0.2))
        yield compare(work, "ms", ours, "The same, computing equal delays once", pooled)


def scaling(worlds: int) -> Iterator[Row]:
    """Ten times the effects, in each of some worlds with one, two and three objects in turn."""
    rng = np.random.default_rng(0)
    times, peaks, events = [], [], []
    for world in range(worlds):
        episodes = simulated(1 + world % 3, rng)
        events.append([len(e.effects) + sum(map(len, e.entries.values())) for e in episodes])
        jobs = [partial(support, [episode]) for episode in episodes]
        peaks.append([peak_kilobytes(job) for job in jobs])
        times.append([taken for (taken,) in milliseconds(1, *jobs, runs=3)])
    for cost, unit, figures in ("time", "ms", times), ("memory", "kB", peaks):
        by_size = zip(SIZES, np.transpose(figures), np.transpose(events), strict=True)
        for (few, costs, fewer), (many, dearer, more) in pairwise(by_size):
            # Ten times the effects come with 7 to 16 times the events, and the target is for ten.
            small, large = costs.tolist(), (dearer * 10 * fewer / more).tolist()
            work, beside = f"{many:,} effects: {cost}", f"{few} effects"
            yield compare(f"{work}, all {worlds} logs", unit, large, beside, small, at_most(15))
            worst = int(np.argmax(np.divide(large, small)))
            yield compare(
                f"{work}, worst log", unit, [large[worst]], beside, [small[worst]], at_most(15)
            )


def live_trials(rounds: int) -> Iterator[Row]:
    """A participant's six classification trials, with times that no one else was shown."""
    priors, rng = Priors(mean=(0.1, 6), background=(0.05, 0.1)), np.random.default_rng(0)

    def participant(model: str) -> None:
        shown = (rng.choice([0.1, 1, 5]) * rng.lognormal(0, 0.2, 3)).tolist()
        for delay in (rng.random(6) / 100 + [0.1, 1, 5, 6, 0.5, 2]).tolist():
            support([Episode({"lure": [6]}, [3, 6 + delay], 8 + delay)], priors, shown, model)

    for model in "chain", "fixed-delay", "rate", "contingency":
        (times,) = milliseconds(rounds, partial(participant, model))
        yield alone(f"Scoring a live trial, `{model}`", "ms", [time / 6 for time in times])


def measure(rig: Rig) -> Iterator[Row]:
    """All in this process, with no server."""
    yield from against_monte_carlo(5 * rig.repeats)
    yield from scaling(rig.size(24, quick=2))
    yield from live_trials(5 * rig.repeats)

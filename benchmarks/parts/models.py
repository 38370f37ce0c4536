"""The event-based models: against Monte Carlo, as logs grow, and on a live trial."""

import math
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy.special import gammainc, gammaln, logsumexp

from benchmarks.figures import Row, alone, at_most, compare, in_turn
from benchmarks.rig import Rig
from causelab.models.events import Episode, Priors, support

SAMPLES = 10_000


def discovery(delay: float, effects: int, jitter: float = 0) -> Episode:
    """Every 30 s a lure enters, an effect follows it, and another comes by itself."""
    entries = 2 + 30 * np.arange(effects // 2)
    delays = delay * np.random.default_rng(0).lognormal(0, jitter, len(entries))
    times = np.concatenate([entries + delays, entries + 20])
    return Episode({"lure": entries.tolist()}, times.tolist(), 15 * effects)


def monte_carlo(episode: Episode, rng: np.random.Generator) -> float:
    """The baseline: the likelihood averaged over prior samples, vectorised over the samples."""
    priors = Priors()
    ranges = priors.mean, priors.shape, priors.strength, priors.background
    mean, shape, strength, background = (rng.uniform(*bounds, SAMPLES) for bounds in ranges)
    rate, log_background = shape / mean, np.log(background)
    log_scale = shape * np.log(rate) - gammaln(shape)
    entries = episode.entries["lure"]
    linked = (len(episode.effects) - len(entries)) * log_background - background * episode.duration
    unlinked = len(episode.effects) * log_background - background * episode.duration
    for entry in entries:
        delay = min(effect for effect in episode.effects if effect >= entry) - entry
        density = np.exp(log_scale + (shape - 1) * math.log(delay) - rate * delay)
        survival = 1 - strength * gammainc(shape, rate * delay)
        linked += np.log(survival * background + strength * density)
    return float(logsumexp(linked) - logsumexp(unlinked))


def milliseconds(rounds: int, *jobs: Callable[[], object]) -> list[list[float]]:
    """Each job's CPU time on this thread in each round, as the median of five runs."""

    def once(job: Callable[[], object]) -> float:
        start = time.thread_time()
        job()
        return 1000 * (time.thread_time() - start)

    def usual(job: Callable[[], object]) -> float:
        return float(np.median([once(job) for _ in range(5)]))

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
        episode = discovery(delay, 10)
        jobs = partial(support, [episode]), partial(monte_carlo, episode, rng)
        ours, theirs = milliseconds(rounds, *jobs)
        errors = np.array([monte_carlo(episode, rng) for _ in range(50)])
        errors -= support([episode])["lure"]
        name = f"Monte Carlo, {math.sqrt(np.mean(errors**2)):.2f} nats off"
        yield compare(f"Support, delay {delay} s", "ms", ours, name, theirs, at_most(0.5))


def scaling(rounds: int) -> Iterator[Row]:
    """Ten times the events, with equal delays and with all delays different."""
    for label, jitter in ("equal", 0), ("different", 0.3):
        jobs = [partial(support, [discovery(1, n, jitter)]) for n in (1000, 100)]
        work, (slow, quick) = f"1,000 effects, {label} delays", milliseconds(rounds, *jobs)
        large, small = map(peak_kilobytes, jobs)
        yield compare(f"{work}: time", "ms", slow, "100 effects", quick)
        yield compare(f"{work}: memory", "kB", [large], "100 effects", [small])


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
    yield from scaling(rig.repeats)
    yield from live_trials(5 * rig.repeats)

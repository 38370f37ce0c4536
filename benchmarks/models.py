"""Times the event-based models: against Monte Carlo, as logs grow, and on a live trial.

python benchmarks/models.py
"""

import math
import time
import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.special import gammainc, gammaln, logsumexp

from causelab.models.events import Episode, Priors, support

SAMPLES = 10_000
ROUNDS = 15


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


def milliseconds(*jobs: Callable[[], object], rounds: int = ROUNDS) -> list[float]:
    """Each job's median CPU time on this thread. The jobs take turns, five runs at a time."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(rounds):
        for job, found in zip(jobs, times, strict=True):
            for _ in range(5):
                start = time.thread_time()
                job()
                found.append(time.thread_time() - start)
    return [1000 * float(np.median(found)) for found in times]


def peak_kilobytes(job: Callable[[], object]) -> float:
    """The most memory that a job holds at once."""
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1000


def against_monte_carlo() -> None:
    """Ten effects, with no cache of any result."""
    print("delay  causelab ms  Monte Carlo ms  times as fast  Monte Carlo's RMS error")
    rng = np.random.default_rng(0)
    for delay in 0.1, 1, 5, 10:
        episode = discovery(delay, 10)
        ours, theirs = milliseconds(partial(support, [episode]), partial(monte_carlo, episode, rng))
        errors = np.array([monte_carlo(episode, rng) for _ in range(50)])
        errors -= support([episode])["lure"]
        rms = math.sqrt(np.mean(errors**2))
        print(f"{delay:5}  {ours:11.2f}  {theirs:14.2f}  {theirs / ours:13.1f}  {rms:23.2f}")


def scaling() -> None:
    """Ten times the events, with equal delays and with all delays different."""
    print("\ndelays     effects       ms  growth  peak kB  growth")
    for label, jitter in ("equal", 0), ("different", 0.3):
        jobs = {n: partial(support, [discovery(1, n, jitter)]) for n in (10, 100, 1000)}
        times = milliseconds(*jobs.values(), rounds=3)
        peaks = [peak_kilobytes(job) for job in jobs.values()]
        for row, effects in enumerate(jobs):
            last = max(row - 1, 0)
            print(
                f"{label:9}  {effects:7}  {times[row]:7.2f}  {times[row] / times[last]:6.1f}"
                f"  {peaks[row]:7.0f}  {peaks[row] / peaks[last]:6.1f}"
            )


def live_trials() -> None:
    """A participant's six classification trials, with times that no one else was shown."""
    print("\nmodel        ms a trial")
    priors, rng = Priors(mean=(0.1, 6), background=(0.05, 0.1)), np.random.default_rng(0)

    def participant(model: str) -> None:
        shown = (rng.choice([0.1, 1, 5]) * rng.lognormal(0, 0.2, 3)).tolist()
        for delay in (rng.random(6) / 100 + [0.1, 1, 5, 6, 0.5, 2]).tolist():
            support([Episode({"lure": [6]}, [3, 6 + delay], 8 + delay)], priors, shown, model)

    for model in "chain", "fixed-delay", "rate", "contingency":
        print(f"{model:11}  {milliseconds(partial(participant, model))[0] / 6:10.2f}")


if __name__ == "__main__":
    against_monte_carlo()
    scaling()
    live_trials()

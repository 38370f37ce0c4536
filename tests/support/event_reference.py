"""A slow second implementation of the event-based model, and random logs to try it on.

It shares no arithmetic with the library: a fixed dense grid, scipy.stats, one event at a time.
"""

from itertools import pairwise, product

import numpy as np
from scipy import special, stats

from causelab.models.events import Episode, Priors, draw_world, simulate


def rule(bounds, panels, logarithmic=False, nodes_a_panel=8):
    """Composite Gauss-Legendre nodes, and their weights under a uniform prior."""
    low, high = bounds
    if low == high:
        return np.array([float(low)]), np.ones(1)
    edges = (np.geomspace if logarithmic else np.linspace)(low, high, panels + 1)
    nodes, weights = special.roots_legendre(nodes_a_panel)
    halves = np.diff(edges)[:, None] / 2
    return (edges[:-1, None] + halves * (nodes + 1)).ravel(), (halves * weights).ravel() / (
        high - low
    )


def factors(episodes, causes, floor):
    """(ended in an effect, {object: delay}) for each factor of the likelihood."""
    for episode in episodes:
        effects = sorted(episode.effects)
        left = {name: sorted(episode.entries.get(name, [])) for name in causes}
        for index, now in enumerate([*effects, episode.duration]):
            pending = {}
            for name in causes:
                since = [time for time in left[name] if time <= now]
                left[name] = left[name][len(since) :]
                for start, stop in pairwise(since):
                    yield False, {name: max(stop - start, floor)}
                if since:
                    pending[name] = max(now - since[-1], floor)
            yield index < len(effects), pending


def evidence(episodes, causes, priors, demonstrated, delay, log_weights, panels):
    """Log evidence and the last effect's attribution, for `delay`'s frozen distributions."""
    q, q_weights = rule(priors.strength, panels)
    wide = priors.background[1] > 20 * priors.background[0]
    rate, rate_weights = rule(priors.background, 3 * panels if wide else panels, wide)
    q, rate = q[:, None], rate[:, None, None]
    log = log_weights + np.log(q_weights[:, None] * rate_weights[:, None, None])
    log -= rate * sum(episode.duration for episode in episodes)
    for shown in demonstrated:
        log += np.log(q) + delay.logpdf(max(shown, priors.floor))
    last, last_total = {}, 1
    for is_effect, pending in factors(episodes, causes, priors.floor):
        survivals = {name: 1 - q + q * delay.sf(d) + 1e-300 for name, d in pending.items()}
        factor = sum(np.log(survival) for survival in survivals.values())
        if is_effect:
            last = {name: q * delay.pdf(d) / survivals[name] for name, d in pending.items()}
            last_total = rate + sum(last.values())
            factor = factor + np.log(last_total)
        log += factor
    peak = log.max()
    mass = np.exp(log - peak)
    shares = {name: (mass * term / last_total).sum() / mass.sum() for name, term in last.items()}
    return peak + np.log(mass.sum()), shares


def gamma_delays(priors, panels):
    """Gamma distributions over a grid of mean and shape, with their log prior weights."""
    decades = np.log10(priors.mean[1] / priors.mean[0])
    mean, weights = rule(priors.mean, int(panels * (2 + 3 * decades)), logarithmic=True)
    if priors.mean_prior == "log-uniform":
        weights = weights / mean / (weights / mean).sum()
    shape, shape_weights = rule(priors.shape, panels, logarithmic=True)
    mean, shape = (grid.ravel() for grid in np.meshgrid(mean, shape))
    return stats.gamma(shape, scale=mean / shape), np.log(np.outer(shape_weights, weights).ravel())


def reference(episodes, priors, demonstrated=(), panels=2, delays=None):
    """Each object's support, and its share of the last effect."""
    delay, log_weights = delays or gamma_delays(priors, panels)
    names = sorted({name for episode in episodes for name in episode.entries})
    powers = np.array(list(product([False, True], repeat=len(names))))
    logs, shares = [], []
    for power in powers:
        causes = [name for name, has in zip(names, power, strict=True) if has]
        log, share = evidence(episodes, causes, priors, demonstrated, delay, log_weights, panels)
        logs.append(log + special.betaln(len(causes) + 1, len(names) - len(causes) + 1))
        shares.append([share.get(name, 0) for name in names])
    logs = np.array(logs)
    support = [special.logsumexp(logs[has]) - special.logsumexp(logs[~has]) for has in powers.T]
    attribution = special.softmax(logs) @ np.array(shares)
    return dict(zip(names, support, strict=True)), dict(zip(names, attribution, strict=True))


def random_log(kind, effects, objects, rng):
    """(episodes, priors, demonstrated delays) with about that many effects."""
    names = "abc"[:objects]
    priors, shown = Priors(), []
    if kind == "wide priors":
        priors = Priors(
            mean=(0.01, 300),
            shape=(0.5, 60),
            strength=(0, 1),
            background=(0.001, 2),
            mean_prior=str(rng.choice(["uniform", "log-uniform"])),
        )
    elif kind == "certain":
        priors = Priors(strength=(1, 1))
    elif kind == "demonstrated":
        priors = Priors(mean=(0.1, 6), background=(0.05, 0.1))
        shown = list(
            rng.choice([0, 0.1, 1, 5]) * rng.lognormal(0, rng.random() / 2, rng.integers(1, 4))
        )
    if kind in DESIGNED_DELAYS:
        return [_designed(DESIGNED_DELAYS[kind](rng), names, effects, rng)], priors, shown
    world = draw_world(names, Priors(mean_prior="log-uniform"), rng)
    end = 20.0 * effects + 20
    entries = {name: list(rng.uniform(0, end, rng.integers(1, 2 * effects + 2))) for name in names}
    episode, _ = simulate(world, entries, end, rng)
    kept = episode.effects[:effects]
    end = episode.effects[effects] if len(episode.effects) > effects else end
    entries = {name: [time for time in times if time < end] for name, times in entries.items()}
    return [Episode(entries, kept, end)], priors, shown


DESIGNED_DELAYS = {
    "zero delays": lambda rng: [0, 0, rng.choice([0, 0.1])],
    "fixed long delay": lambda rng: rng.uniform(5, 14) + rng.normal(0, 0.02, 5),
    "two delays": lambda rng: [rng.uniform(0.1, 1), rng.uniform(3, 10)],
    "three delays": lambda rng: np.exp(rng.uniform(-2.5, 2.5, 3)),
}
KINDS = ("simulated", "wide priors", "certain", "demonstrated", *DESIGNED_DELAYS)


def _designed(delays, names, effects, rng):
    """The first object is followed by the delays in turn; the others enter at random."""
    gap = rng.uniform(15, 30)
    starts = gap * np.arange(effects)
    entries = {name: list(rng.uniform(0, gap * effects, effects)) for name in names}
    entries[names[0]] = list(starts)
    return Episode(entries, list(starts + np.resize(delays, effects)), gap * effects)

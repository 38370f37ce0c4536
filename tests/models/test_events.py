"""The chain model against known values, a second implementation, simulation and its symmetries."""

import doctest
import json
import math
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from causelab.models import contingency, events
from causelab.models.events import (
    Episode,
    Priors,
    World,
    chain,
    draw_world,
    episodes,
    infer,
    rivals,
    simulate,
    support,
)
from tests.support.event_reference import KINDS, random_log, reference, rule

TOLERANCE = 0.002
TWO_OBJECTS = Episode({"a": [1, 12, 14, 30], "b": [2, 25, 38]}, [2.5, 8, 15.2, 31.9], 40)


def regular(delay, pairs):
    entries = [2 + 30 * i for i in range(pairs)]
    return Episode({"lure": entries}, [t + d for t in entries for d in (delay, 20)], 30 * pairs)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("effects", "objects"), [(1, 1), (4, 3), (9, 2), (20, 1)])
def test_agrees_with_a_dense_grid(kind, effects, objects):
    log = random_log(kind, effects, objects, np.random.default_rng([KINDS.index(kind), effects]))
    expected, last = reference(*log, panels=2 if effects < 20 or kind == "wide priors" else 3)
    posterior = infer(*log)
    assert posterior.support == approx(expected, abs=TOLERANCE)
    assert support(*log) == approx(expected, abs=TOLERANCE)
    for shares in posterior.attribution(last=1):
        assert shares == approx({"background": 1 - sum(last.values()), **last}, abs=TOLERANCE)


def test_finds_both_of_two_sharp_modes():
    delays = np.resize([0.5, 6], 60)
    starts = 25.0 * np.arange(60)
    log = [Episode({"a": list(starts)}, list(starts + delays), 1500)]
    priors = Priors(shape=(15, 21), background=(0.05, 0.05))
    assert support(log, priors) == approx(reference(log, priors, panels=6)[0], abs=TOLERANCE)


def test_finds_a_spike_at_the_lowest_strength():
    log = [Episode({"a": range(0, 600, 5)}, range(1, 50, 5), 600)]
    priors = Priors(shape=(21, 21), background=(0.05, 0.05))
    assert support(log, priors) == approx(reference(log, priors, panels=6)[0], abs=5e-4)


def test_a_thousand_effects_recover_the_world():
    rng = np.random.default_rng(1)
    world = World({"a"}, mean=2, shape=8, strength=0.7, background=0.08)
    episode, _ = simulate(world, {"a": list(rng.uniform(0, 9000, 800))}, 9000, rng)
    assert len(episode.effects) > 1000
    posterior = infer([episode])
    assert 100 < posterior.support["a"] < math.inf
    for parameter in "mean", "shape", "strength", "background":
        assert posterior.expected(parameter) == approx(getattr(world, parameter), rel=0.25)


@pytest.mark.parametrize("model", ["chain", "rate", "fixed-delay", "scalar-expectancy"])
@pytest.mark.parametrize("shown", [[0.1, 0, 0.2], [5, 3.5, 7], [0.1, 2.6, 5.1], [1], [9, 9, 9]])
def test_the_single_entry_shortcut_changes_nothing(model, shown, monkeypatch):
    priors = Priors(mean=(0.1, 6), background=(0.05, 0.1))
    trials = [[Episode({"a": [6]}, [3, 6 + d], 8 + d)] for d in (0, 0.1, 1, 5, 40)]
    quick = [support(trial, priors, shown, model)["a"] for trial in trials]
    monkeypatch.setattr(chain, "single_entry_support", lambda *_: None)
    assert quick == approx([support(t, priors, shown, model)["a"] for t in trials], abs=1e-3)


@pytest.mark.parametrize("family", ["gamma", {"exponential": 1, "normal": 1, "uniform": 2}])
def test_posteriors_are_calibrated_against_simulation(family):
    rng, priors = np.random.default_rng(2), Priors(mean=(0.1, 5), family=family)
    powers, sources = [], []
    for _ in range(300):
        world = draw_world(["a", "b"], priors, rng)
        entries = {name: list(rng.uniform(0, 25, 3)) for name in "ab"}
        episode, truth = simulate(world, entries, 25, rng)
        posterior = infer([episode], priors)
        powers.append((1 / (1 + math.exp(-posterior.support["a"])), "a" in world.causes))
        if truth:
            sources.append((posterior.attribution()[0]["a"], truth[0] == "a"))
    for believed, true in (np.array(powers).T, np.array(sources).T):
        assert np.corrcoef(believed, true)[0, 1] > 0.3
        for chosen in believed < 0.2, (believed >= 0.2) & (believed < 0.6), believed >= 0.6:
            p = believed[chosen]
            assert abs((true[chosen] - p).sum()) <= 3 * math.sqrt((p * (1 - p)).sum())


@pytest.mark.parametrize("scale", [1e-4, 60, 3e7])
@pytest.mark.parametrize("family", ["gamma", "exponential", "normal", "uniform", "fixed"])
def test_scaling_times_and_priors_together_changes_nothing(scale, family):
    def posterior(by):
        entries = {name: [t * by for t in times] for name, times in TWO_OBJECTS.entries.items()}
        priors = Priors(
            mean=(0.1 * by, 10 * by),
            background=(0.05 / by, 0.2 / by),
            floor=by / 60,
            tolerance=0.05 * by,
            family=family,
        )
        episode = Episode(entries, [t * by for t in TWO_OBJECTS.effects], 40 * by)
        return infer([episode], priors, [1.4 * by])

    plain, scaled = posterior(1), posterior(scale)
    assert scaled.support == approx(plain.support, abs=1e-4)
    assert scaled.attribution()[0] == approx(plain.attribution()[0], abs=1e-4)


@pytest.mark.parametrize("model", events.MODELS)
def test_names_and_order_change_nothing(model):
    other = Episode({"a": [3]}, [4], 9)
    renamed = [
        Episode({"z": [3]}, [4], 9),
        Episode({"b": [38, 2, 25], "z": [30, 14, 12, 1]}, TWO_OBJECTS.effects[::-1], 40),
    ]
    found = support([TWO_OBJECTS, other], model=model)
    assert support(renamed, model=model) == approx({"z": found["a"], "b": found["b"]}, abs=1e-9)


@pytest.mark.parametrize("family", ["exponential", "normal", "uniform", "fixed"])
@pytest.mark.parametrize("shown", [[], [1.3]])
def test_each_family_agrees_with_a_dense_grid(family, shown):
    priors = Priors(mean=(0.5, 4), family=family, background=(0.1, 0.1))
    mean, weights = rule(priors.mean, 70)  # Its panels end at the uniform family's jumps.
    if family == "normal":
        shape, shape_weights = rule(priors.shape, 2, logarithmic=True)
        mean, shape = (grid.ravel() for grid in np.meshgrid(mean, shape))
        weights = np.outer(shape_weights, weights).ravel()
        delay = stats.truncnorm(-np.sqrt(shape), np.inf, mean, mean / np.sqrt(shape))
    else:
        delay = {
            "exponential": stats.expon(scale=mean),
            "uniform": stats.uniform(0, 2 * mean),
            "fixed": stats.norm(mean, 0.05),
        }[family]
    expected, _ = reference([TWO_OBJECTS], priors, shown, 1, (delay, np.log(weights)))
    assert support([TWO_OBJECTS], priors, shown) == approx(expected, abs=TOLERANCE)


@pytest.mark.parametrize("truth", ["exponential", "uniform", "fixed"])
def test_a_mixture_finds_the_family(truth):
    world = World({"a"}, mean=2, shape=1, strength=0.9, background=0.01, family=truth)
    episode, _ = simulate(world, {"a": range(0, 2400, 30)}, 2400, np.random.default_rng(0))
    mixture = {"exponential": 1, "uniform": 1, "fixed": 1}
    families = infer([episode], Priors(background=(0.005, 0.02), family=mixture)).families
    assert families[truth] > 0.9
    assert sum(families.values()) == approx(1)


@pytest.mark.parametrize("family", ["gamma", "fixed"])
def test_with_no_events_the_posterior_is_the_prior(family):
    posterior = infer([Episode({"a": [], "b": []}, [], 0)], Priors(family=family))
    assert posterior.support == approx({"a": 0, "b": 0}, abs=1e-6)
    assert list(posterior.hypotheses.values()) == approx([1 / 3, 1 / 6, 1 / 6, 1 / 3])
    assert posterior.expected("mean") == approx(5.05, abs=1e-4)
    assert np.ptp(posterior.delay_density([1, 1.1, 2.03])) < 0.005


def test_the_inferred_delay_is_a_density_around_the_delays_seen():
    delays = np.linspace(0.005, 8, 1600)
    density = infer([regular(1, 5)]).delay_density(delays)
    assert np.trapezoid(density, delays) == approx(1, abs=0.005)
    assert delays[density.argmax()] == approx(1, abs=0.1)


def test_a_single_delay_favours_short_ones_only_under_the_log_uniform_prior():
    def gain(prior):
        short, long = (
            support([Episode({"a": [1]}, [1 + d], 10)], Priors(mean_prior=prior))["a"]
            for d in (0.1, 1)
        )
        return short - long

    assert gain("uniform") < 0 < gain("log-uniform")


def test_an_entry_at_an_effects_instant_comes_first_and_waits_for_the_floor():
    at_once = support([Episode({"a": [1]}, [1], 5)])
    assert at_once == approx(support([Episode({"a": [1]}, [1 + 1 / 60], 5)]))
    assert at_once != approx(support([Episode({"a": [1.001]}, [1], 5)]), abs=0.1)


def test_episodes_and_demonstrations_may_come_from_generators():
    expected = approx(support([TWO_OBJECTS], demonstrated=[1.5]))
    assert infer(iter([TWO_OBJECTS]), demonstrated=iter([1.5])).support == expected
    assert support(iter([TWO_OBJECTS]), demonstrated=iter([1.5])) == expected


def test_unfinished_entries_can_be_left_out():
    log = [Episode({"a": [1]}, [], 30)]
    assert support(log)["a"] < -0.5
    assert support(log, Priors(count_unfinished=False))["a"] == approx(0, abs=1e-5)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Episode({"background": [1]}, []), "rename"),
        (lambda: Episode({"a": [5]}, [], 4), "outside its episode"),
        (lambda: Episode({"a": [1, math.nan]}, [], 4), "outside its episode"),
        (lambda: Priors(mean=(3, 1)), "lower and then an upper"),
        (lambda: Priors(strength=(0, 0)), "above 0"),
        (lambda: Priors(family="cauchy"), "no delay family"),
        (lambda: replace(Priors(), mean_prior="flat"), "log-uniform"),
        (lambda: support([TWO_OBJECTS], demonstrated=[-1]), "demonstrated delay"),
        (lambda: support([TWO_OBJECTS], Priors(family="uniform"), [50]), "rule out"),
        (lambda: infer([TWO_OBJECTS]).expected("delay"), "no parameter"),
        (
            lambda: infer([Episode({"a": np.arange(1002) ** 2}, [])], Priors(family="uniform")),
            "uniform family takes at most 1,000 different delays, not 1,002",
        ),
        (lambda: support([TWO_OBJECTS], model="magic"), "no model"),
        (lambda: infer([Episode({name: [1] for name in "abcdefg"}, [])]), "at most 6"),
    ],
)
def test_faulty_input_names_its_cause(make, message):
    with pytest.raises(ValueError, match=message):
        make()


@pytest.mark.parametrize("module", [events, chain, episodes, rivals, contingency])
def test_docstring_examples_run(module):
    failed, attempted = doctest.testmod(module)
    assert attempted and not failed


def test_the_manuals_examples_run():
    manual = Path(__file__).parents[2] / "docs" / "models.md"
    failed, attempted = doctest.testfile(str(manual), module_relative=False)
    assert attempted and not failed


def test_importing_the_models_loads_nothing_heavy():
    code = "import json, sys, causelab.models.events; print(json.dumps(list(sys.modules)))"
    loaded = set(json.loads(subprocess.check_output([sys.executable, "-c", code])))
    assert not loaded & {"causelab.app", "flask", "sqlalchemy", "pydantic", "scipy.stats"}

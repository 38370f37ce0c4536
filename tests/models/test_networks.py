import doctest
from itertools import combinations, product
from math import prod

import numpy as np
import pytest

from causelab.models import cues, detector, networks
from causelab.models.networks import (
    Network,
    NoisyOr,
    Problem,
    Table,
    base_rate_neglect,
    causal_bayes,
    classical_bayes,
    inverse,
)

CANCER, POSITIVE = {"cancer": "yes"}, {"positive": "yes"}


def child(parent, if_yes, if_no):
    return Table({"yes": if_yes, "no": if_no}, parents=[parent])


def near(value):
    return pytest.approx(value, abs=1e-6)


@pytest.mark.parametrize("module", [networks, detector, cues])
def test_the_docstring_examples_run(module):
    failed, attempted = doctest.testmod(module)
    assert attempted and not failed


@pytest.mark.parametrize(
    ("rate", "hits", "false_positives", "expected"),
    [
        (0.01, 0.8, 0.096, 0.077640),
        (0.02, 1, 0.06, 0.253807),
        (0.01, 0.8, 0.15, 0.051118),
        (0.15, 0.8, 0.2, 0.413793),
    ],
)
def test_the_two_variable_problems(rate, hits, false_positives, expected):
    network = Network({"cancer": Table(rate), "positive": child("cancer", hits, false_positives)})
    problem = Problem(network, CANCER, POSITIVE)
    assert causal_bayes(problem) == near(expected)
    assert classical_bayes(problem) == near(expected)
    assert base_rate_neglect(problem) == near(hits)
    assert inverse(problem) == near(1 - false_positives)


@pytest.mark.parametrize(
    ("scan", "expected"),
    [(child("cancer", 1, 0.06), 0.850051), (NoisyOr({"cancer": 1, "cyst": 1}), 0.253807)],
)
def test_a_second_scan_helps_only_if_errors_are_independent(scan, expected):
    network = Network({"cancer": Table(0.02), "cyst": Table(0.06), "one": scan, "two": scan})
    assert network.probability(CANCER, {"one": "yes", "two": "yes"}) == near(expected)


@pytest.mark.parametrize(
    ("scan", "expected"),
    [
        (
            Table(
                {"yes,yes": 0.8, "yes, no": 0.8, "no, yes": 0.5, "no, no": 0}, ["cancer", "cyst"]
            ),
            0.051118,
        ),
        (NoisyOr({"cancer": 0.8, "cyst": 0.5}), 0.052934),
    ],
)
def test_the_probabilistic_cyst(scan, expected):
    network = Network({"cancer": Table(0.01), "cyst": Table(0.3), "positive": scan})
    assert network.probability(CANCER, POSITIVE) == near(expected)


def test_finding_a_lump_is_bad_news_but_making_one_is_not():
    network = Network(
        {
            "cancer": Table(0.02),
            "lump": child("cancer", 0.75, 0.1),
            "survival": child("cancer", 0.5, 1),
        }
    )
    assert network.distribution("survival", given={"lump": "yes"})["yes"] == near(0.933628)
    assert network.distribution("survival", do={"lump": "yes"})["yes"] == near(0.99)


@pytest.mark.parametrize(("rate", "with_base_rate"), [(0.3, 0.631579), (0.7, 0.903226)])
@pytest.mark.parametrize("selected", ["male", "tall"])
@pytest.mark.parametrize(("judged", "seen"), [("tall", "male"), ("male", "tall")])
def test_the_base_rate_counts_only_where_it_is_not_screened_off(
    rate, with_base_rate, selected, judged, seen
):
    network = Network(
        {
            "male": Table(0.5),
            "tall": child("male", 0.8, 0.2),
            "member": child(selected, rate, 1 - rate),
        }
    )
    problem = Problem(network, {judged: "yes"}, {seen: "yes"}, {"member": "yes"}, rate)
    assert network.d_separated(judged, "member", [seen]) == (selected == seen)
    assert causal_bayes(problem) == near(0.8 if selected == seen else with_base_rate)
    assert classical_bayes(problem) == near(with_base_rate)
    assert causal_bayes(problem.without_context()) == near(0.8)


def random_variables(seed, size=5):
    rng = np.random.default_rng(seed)
    variables = {}
    for name in "abcdefgh"[:size]:
        parents = [parent for parent in variables if rng.random() < 0.4]
        states = "xyz"[: rng.integers(2, 4)]
        rows = {
            ", ".join(row): rng.dirichlet(np.ones(len(states))).tolist()
            for row in product(*(variables[parent].states for parent in parents))
        }
        variables[name] = Table(rows, parents, list(states))
    return variables


def brute_mass(variables, observed, cut=()):
    total = 0
    for states in product(*(variable.states for variable in variables.values())):
        world = dict(zip(variables, states, strict=True))
        if observed.items() <= world.items():
            total += prod(
                node.rows[", ".join(world[p] for p in node.parents)][node.states.index(world[name])]
                for name, node in variables.items()
                if name not in cut
            )
    return total


@pytest.mark.parametrize("seed", range(20))
def test_inference_agrees_with_summing_the_joint(seed):
    variables = random_variables(seed)
    asked, seen, done = np.random.default_rng(seed).permutation(list(variables)).tolist()[:3]
    known = {seen: "y", done: "x"}
    network = Network(dict(reversed(variables.items())))
    for cut, answer in [
        ((), network.probability({asked: "x"}, known)),
        ((done,), network.probability({asked: "x"}, {seen: "y"}, do={done: "x"})),
    ]:
        expected = brute_mass(variables, {asked: "x", **known}, cut)
        assert answer == pytest.approx(expected / brute_mass(variables, known, cut))


@pytest.mark.parametrize("seed", range(8))
def test_d_separation_is_independence_in_a_generic_network(seed):
    network = Network(random_variables(seed))
    for first, second in combinations(network.variables, 2):
        rest = [name for name in network.variables if name not in (first, second)]
        for given in ([], rest[:1], rest[1:]):
            known = dict.fromkeys(given, "x")
            one, other = (network.probability({first: "x"}, {second: s, **known}) for s in "xy")
            assert network.d_separated(first, second, given) == (abs(one - other) < 1e-12)


def test_a_long_chain_is_not_enumerated():
    links = {f"v{i}": child(f"v{i - 1}", 0.99, 0.01) for i in range(1, networks.MAX_VARIABLES)}
    network = Network({"v0": Table(0.5), **links})
    assert network.probability({"v0": "yes"}, {"v39": "yes"}) == near((1 + 0.98**39) / 2)


def test_a_network_too_large_to_solve_is_refused():
    causes = dict.fromkeys((f"c{i}" for i in range(20)), Table(0.5))
    with pytest.raises(ValueError, match="fewer parents"):
        Network({**causes, "effect": NoisyOr(dict.fromkeys(causes, 0.5))})
    rng = np.random.default_rng(0)
    names = [*causes, *(f"e{i}" for i in range(20))]
    effects = {
        name: NoisyOr(dict.fromkeys(rng.permutation(names[:n]).tolist()[:10], 0.5))
        for n, name in enumerate(names[20:], 20)
    }
    with pytest.raises(ValueError, match="too dense"):
        Network(causes | effects).probability({"c0": "yes"})


def test_an_outcome_that_contradicts_the_evidence_has_no_chance():
    assert Network({"a": Table(0.3)}).probability({"a": "yes"}, {"a": "no"}) == 0


@pytest.mark.parametrize(
    ("variable", "message"),
    [
        (Table([0.5, 0.6]), "'b': its table sums to 1.1"),
        (child("rain", [0.2, 0.7], 0.5), "the row 'yes' sums to 0.9"),
        (Table(80), "80 is not a probability"),
        (Table(float("nan")), "nan is not a probability"),
        (Table(0.5, states=["x", "y", "z"]), "one probability for each of 'x', 'y', 'z'"),
        (Table(0.5, states=["x", "x"]), "all different"),
        (Table(0.5, parents=["rain"]), "a row for each of 'yes', 'no'"),
        (Table({"yes": 0.5}), "rows but no parents"),
        (Table({"yes": 0.5}, ["rain"]), "Add 'no'"),
        (Table({"yse": 0.5}, ["rain"]), "no row 'yse'. Did you mean 'yes'"),
        (Table({}, ["rain", "rain"]), "each parent once"),
        (child("rian", 1, 0), "no variable 'rian'. Did you mean 'rain'"),
        (child("b", 1, 0), "cycle, b -> b"),
        (NoisyOr({"rain": 1.5}), "1.5 is not a probability"),
        (NoisyOr({"rain": 1}, states=["x", "y", "z"]), "two states"),
    ],
)
def test_a_faulty_network_is_explained(variable, message):
    with pytest.raises(ValueError, match=message):
        Network({"rain": Table(0.5), "b": variable})


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"rain": "no"}, "rain = no cannot happen"),
        ({"rain": "maybe"}, "Use one of 'yes', 'no'"),
        ({"rainn": "yes"}, "Did you mean 'rain'"),
    ],
)
def test_a_faulty_query_is_explained(given, message):
    with pytest.raises(ValueError, match=message):
        Network({"rain": Table(1)}).probability({"rain": "yes"}, given)

import json
import re
from collections import Counter
from itertools import product

import pytest

from causelab.app.errors import Refusal
from tests.support.plans import design_of, plans_of, predictions_of, trials_of

SAMPLES = {
    "negative": [3, 0, 5, 5, 5, 5, 0, 1],
    "zero": [6, 0, 3, 3, 3, 3, 1, 5],
    "positive": [8, 0, 1, 1, 1, 1, 3, 9],
}


@pytest.fixture(scope="module")
def people():
    """Each person's three domains, each a theory and then three samples."""
    everyone = map(trials_of, plans_of(design_of("correlated-cues"), rounds=20))
    return [[trials[:4], trials[4:8], trials[8:]] for trials in everyone]


def test_each_domain_has_its_theory_and_the_three_samples_in_any_order(people):
    orders = Counter()
    for theory, *samples in (domain for person in people for domain in person):
        assert theory.timeline.setting["cases"] == []
        orders[tuple(sample.condition for sample in samples)] += 1
        for sample in samples:
            setting = sample.timeline.setting
            cases = Counter(map(tuple, setting["cases"]))
            assert [cases[kind] for kind in product((0, 1), repeat=3)] == SAMPLES[sample.condition]
            assert setting | {"cases": []} == theory.timeline.setting
            assert setting["links"] == [0, 1]
    assert {frozenset(order) for order in orders} == {frozenset(SAMPLES)}
    assert len(orders) == 6 and min(orders.values()) > 40


def test_no_two_people_see_the_cases_in_one_order(people):
    assert len({str(person[0][1].timeline.setting["cases"]) for person in people}) == len(people)


def test_domains_and_senses_are_counterbalanced(people):
    cells = Counter()
    for person in people:
        theories = [theory for theory, *_ in person]
        senses = [{v["present"] for v in t.timeline.setting["variables"]} for t in theories]
        assert "-".join(sense.lower() for (sense,) in senses) == theories[0].levels["senses"]
        for place, (theory, (sense,)) in enumerate(zip(theories, senses, strict=True)):
            assert len(re.findall(f"{sense} [a-z ]+ causes? {sense.lower()} ", theory.html)) == 2
            cells[place, theory.levels["domain"], sense] += 1
    assert list(cells.values()) == [len(people) // 6] * 18


def test_nothing_that_is_sent_mentions_how_the_causes_go_together():
    for plan in plans_of(design_of("correlated-cues")):
        sent = json.dumps([step.screen() for step in plan])
        assert not re.search("correlat|together|independen|unrelated|positive|negative|zero", sent)


def test_a_screen_reader_gets_every_case(people):
    timeline = people[0][0][1].timeline
    effect = timeline.setting["variables"][2]
    present = sum(case[2] for case in timeline.setting["cases"])
    assert timeline.description.count(f"{effect['name']}: {effect['absent']}") == 24 - present


def likelihoods(model, *edits):
    made = predictions_of(design_of("correlated-cues", *edits))
    return [made[model, c, f"economics-{c}", "likelihood"].prediction for c in SAMPLES]


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("conditional-mean-log", (-15.644, -16.112, -16.307)),
        ("unconditional-mean-log", (-40.860, -35.644, -41.500)),
        ("conditional", (-6.268, -6.852, -6.217)),
        ("unconditional", (-19.382, -14.443, -18.826)),
        ("conditional-informed", (-10.602, -10.013, -10.253)),
        ("unconditional-informed", (-21.798, -15.618, -21.147)),
        ("sequence", (-17.327, -14.635, -12.997)),
        ("graph-posterior", (0.419, 0.724, 0.603)),
    ],
)
def test_each_model_scores_the_samples(model, expected):
    assert likelihoods(model) == pytest.approx(expected, abs=1e-3)


def test_the_file_sets_the_expected_correlation_and_the_priors():
    expecting = likelihoods("expected-correlation")
    assert expecting == sorted(expecting)
    informed = "log_odds = 0\nbase_rate = [10, 10]\nstrength = [18, 2]\nbackground = [2, 18]"
    changed = likelihoods("expected-correlation", ("log_odds = 2", informed))
    assert changed == pytest.approx(likelihoods("unconditional-informed"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[3, 0, 5, 5, 5, 5, 0, 1]", "[3, 0, 5]", "scene.counts: .*at least 8"),
        ("[3, 0, 5, 5, 5, 5, 0, 1]", "[30, 0, 5, 5, 5, 5, 0, 1]", "total 51; use up to 48"),
        ("[3, 0, 5, 5, 5, 5, 0, 1]", "[3, -1, 5, 5, 5, 5, 0, 1]", r"scene.counts\[2\]"),
        ("about = {}", "about = { graph = [3] }", r"about.graph\[1\]: .*2 or less"),
        ("log_odds = 2", "strength = [0, 1]", r"settings.samples.strength\[1\]"),
    ],
)
def test_a_mistake_is_explained(old, new, message):
    with pytest.raises(Refusal, match=message):
        predictions_of(design_of("correlated-cues", (old, new)))

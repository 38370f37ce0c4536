"""Each pond study's timelines keep to its design, whatever the seed."""

import json
from collections import Counter
from itertools import pairwise, permutations
from pathlib import Path
from statistics import mean

import pytest

from causelab.app.check import check_study_file
from causelab.app.studies.load import study_text
from causelab.app.studies.plan import build_plan
from tests.support.pond import design_of, explosions, plans, predictions, times, trials

CONDITIONS = {"classification": 12, "discovery": 12, "attribution": 3, "strength": 9}
DEMONSTRATED = {
    "fixed": {0.1: [0.1] * 3, 1: [1] * 3, 5: [5] * 3},
    "variable": {0.1: [0.1, 0, 0.2], 1: [1, 0.7, 1.4], 5: [5, 3.5, 7]},
    "inverse": {0.1: [0.1, 2.6, 5.1], 1: [1, 3, 5.1], 5: [5, 4.9, 5.1]},
    "single": {0.1: [0.1], 1: [1], 5: [5]},
}
OTHER_DELAYS = {0.1: [0, 1, 3], 1: [0.1, 3, 6], 3: [0.1, 1, 6]}


def look_of(step, name):
    actors = step.timeline.setting["actors"]
    return next(a["look"] for a in actors if step.facts["roles"][a["id"]] == name)


@pytest.mark.parametrize("study", CONDITIONS)
def test_the_file_is_valid_and_has_every_condition(study):
    check_study_file(study_text(f"pond-{study}"))
    assert len(design_of(study).conditions) == CONDITIONS[study]


@pytest.mark.parametrize("study", CONDITIONS)
def test_the_browser_is_told_no_role_or_condition(study):
    secrets = "suspect harmless trained trainer bystander variable inverse single fixed"
    for plan in plans(study, 2):
        for step in trials(plan):
            sent = json.dumps(step.screen())
            assert not [word for word in secrets.split() if word in sent]
            actors = step.timeline.setting["actors"]
            assert [actor["id"] for actor in actors] == sorted(actor["spot"] for actor in actors)


@pytest.mark.parametrize("study", CONDITIONS)
def test_a_seed_gives_one_plan(study):
    design = design_of(study)
    group = next(iter(design.groups))
    first, again, other = (build_plan(design, group, 0, seed) for seed in (1, 1, 2))
    assert first == again != other


def test_classification_shows_the_published_delays_in_every_order_equally():
    orders = Counter()
    for plan in plans("classification", 6):
        training, *tests = trials(plan)
        variability, level = training.levels["variability"], training.levels["training"]
        assert explosions(training) == [{"trainer": d} for d in DEMONSTRATED[variability][level]]
        assert training.timeline.setting["stopwatch"] == (variability == "fixed")
        assert ("precision" in plan[0].html) == (variability == "fixed")
        delays = [test.levels["test_delay"] for test in tests]
        assert [explosions(test) for test in tests] == [[{}, {"newcomer": d}] for d in delays]
        assert [test.levels["match"] == "yes" for test in tests] == [d == level for d in delays]
        assert delays[3:] == [6, 0.5, 2]
        orders[training.condition, *delays[:3]] += 1
    groups = design_of("classification").groups
    assert orders == {(g, *order): 1 for g in groups for order in permutations([0.1, 1, 5])}


def test_classification_tests_differ_only_in_the_delay_and_a_new_look():
    looks_by_delay, sent = set(), set()
    for plan in plans("classification", 12):
        _, *tests = trials(plan)
        old = {look_of(step, who) for step in trials(plan) for who in ("trainer", "bystander")}
        assert len(old) == 2
        assert len(old | {look_of(test, "newcomer") for test in tests}) == 8
        for number, test in enumerate(tests, 1):
            looks_by_delay.add((test.levels["test_delay"], look_of(test, "newcomer")))
            screen = test.screen()
            assert screen.pop("title") == f"New fisher {number} of 6"
            del screen["timeline"]["events"][-1]["time"]
            for actor in screen["timeline"]["setting"]["actors"]:
                del actor["look"]
            sent.add(json.dumps(screen))
    assert len(sent) == 1
    assert len(looks_by_delay) == 6 * 10


def test_discovery_keeps_its_rates_and_never_masks_the_lure():
    for plan in plans("discovery", 20):
        (step,) = trials(plan)
        timeline, levels = step.timeline, step.levels
        delays = [wet.get("suspect") for wet in explosions(step)]
        assert set(delays) == {levels["delay"], None}
        assert not times(step, "leave", "suspect")
        for start in (0, 150):
            this_round = zip(times(step, "effect"), delays, strict=True)
            inside = Counter(delay for time, delay in this_round if start < time < start + 150)
            assert inside == {levels["delay"]: 5, None: 5}
            for who in ("suspect", "harmless"):
                assert sum(start < time < start + 150 for time in times(step, "enter", who)) == 5
        assert (timeline.duration, timeline.game.count, timeline.game.not_before) == (360, 10, 150)
        assert timeline.setting["diver"] + timeline.setting["planes"] == levels["alternatives"]
        assert step.facts["roles"][f"near-{levels['side']}"] == "suspect"


def test_the_harmless_lure_is_independent_of_the_explosions():
    """It should come just before its own scene's explosions as often as another scene's."""
    steps = [trials(plan)[0] for plan in plans("discovery", 30)]

    def near_misses(lures, blasts):
        effects = times(blasts, "effect")
        return mean(any(abs(e - t) < 2 for e in effects) for t in times(lures, "enter", "harmless"))

    own = mean(near_misses(step, step) for step in steps)
    assert own == pytest.approx(mean(near_misses(*pair) for pair in pairwise(steps)), abs=0.03)


def test_discovery_has_any_look_on_either_side_explode():
    steps = [trials(plan)[0] for plan in plans("discovery", 16)]
    assert len({(step.levels["side"], look_of(step, "suspect")) for step in steps}) == 2 * 10


def test_attribution_trains_one_object_and_then_follows_the_published_table():
    orders = set()
    for plan in plans("attribution", 40):
        example, training, *tests = trials(plan)
        delay = training.levels["training"]
        assert explosions(example) == [{}]
        assert training.timeline.duration == 60
        assert [wet["trained"] for wet in explosions(training)] == [delay] * 4
        assert [wet["other"] for wet in explosions(training) if "other" in wet] == [12]
        _, last_throw = times(training, "enter", "other")
        assert last_throw > times(training, "effect")[-1]
        pairs = [(wet["trained"], wet["other"]) for test in tests for wet in explosions(test)]
        assert pairs == [(t.levels["trained_delay"], t.levels["other_delay"]) for t in tests]
        assert (pairs[0], pairs[7]) == ((delay, delay), (6, 0.1))
        assert sorted(pairs[1:4]) == [(delay, other) for other in OTHER_DELAYS[delay]]
        assert sorted(pairs[4:7]) == [(other, delay) for other in OTHER_DELAYS[delay]]
        assert len({test.timeline.duration for test in tests}) == 1
        orders.add(tuple(pairs[1:4]))
    assert len(orders) == 3 * 6


def test_attribution_asks_about_the_right_person_in_one_order():
    for plan in plans("attribution", 2):
        for step in trials(plan)[1:]:
            roles = {
                a["kind"]: step.facts["roles"][a["id"]] for a in step.timeline.setting["actors"]
            }
            assert (roles["fisher"] == "trained") == (step.levels["explosive"] == "lure")
            for question, kind in zip(step.questions[1:], ("fisher", "feeder"), strict=True):
                assert kind in question.prompt
                assert question.about["who"] == question.id.split("-")[0] == roles[kind]


def test_strength_equates_time_in_the_water_and_explosions_in_all_cells():
    for plan in plans("strength", 180):
        for step in trials(plan):
            delay, found = step.levels["delay"], explosions(step)
            waits = [wet["fisher"] for wet in found if wet]
            assert (step.timeline.duration, len(found), len(waits)) == (60, 7, 5)
            assert len(times(step, "enter", "fisher")) == 5
            assert sum(waits) == pytest.approx(36, abs=0.01)
            assert waits.count(delay) == step.levels["strength"] / 20
            assert all(wait == delay or wait > 6 for wait in waits)


def test_strength_has_each_cell_equally_often_in_each_position():
    places = Counter()
    for plan in plans("strength", len(design_of("strength").variants)):
        blocks = trials(plan)
        for factor in ("strength", "delay"):
            assert len({step.levels[factor] for step in blocks}) == 3
        assert len({look_of(step, "fisher") for step in blocks}) == 3
        places.update((step.condition, position) for position, step in enumerate(blocks))
    assert len(places) == 9 * 3
    assert len(set(places.values())) == 1


def test_the_example_is_valid_and_scored():
    path = Path(__file__).parents[2] / "examples" / "pond-timeline.toml"
    plan = build_plan(check_study_file(study_text(str(path))), "4", 0, 0)
    (step,) = trials(plan)
    assert explosions(step) == [{"lure": 4, "bread": 0.4}, {"lure": 4, "bread": 2.5}, {"lure": 4}]
    support = predictions(plan, step)
    assert support["lure"] > support["bread"]

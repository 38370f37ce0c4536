import json
from collections import Counter
from itertools import pairwise

import pytest

from causelab.app.analysis.scoring import predict
from causelab.app.errors import Refusal
from causelab.app.studies.records import Record, Viewing
from tests.support.plans import design_of, plans_of, predictions_of, trials_of

TASKS = {
    "one-cause": ("A+ B-", "AB+ AB+"),
    "two-cause": ("A+ A+ A+", "B- B+ B+"),
    "backward-blocking": ("AB+ AB+", "A+"),
    "screening-off": ("AB+ AB+", "A-"),
}


@pytest.fixture(scope="module")
def plans():
    return plans_of(design_of("blicket"), rounds=10)


def step_of(plan, name):
    return next(step for step in plan if step.id == name)


def watched(step):
    """The turns as someone watching the events would write them down."""
    turns, on, lit = [], [], False
    for event in step.timeline.events:
        if event.kind == "enter":
            on.append(step.facts["roles"][event.object])
        lit = lit or event.kind == "effect"
        if event.kind == "leave" and on:
            turns.append("".join(sorted(on)) + ("+" if lit else "-"))
            on, lit = [], False
    return " ".join(turns)


def test_each_task_shows_its_sequence(plans):
    for plan in plans:
        for task, (opening, ending) in TASKS.items():
            shown = [watched(step_of(plan, f"{task}-{p}")) for p in ("before", "midway", "after")]
            assert shown == ["", opening, ending]


def test_the_sorting_shows_the_base_rate_in_a_random_order(plans):
    orders = set()
    for sorting in (step_of(plan, "sorting") for plan in plans):
        outcomes = [turn[-1] for turn in watched(sorting).split()]
        trays = [event.detail for event in sorting.timeline.events if event.kind == "leave"]
        assert trays == ["0" if outcome == "+" else "1" for outcome in outcomes]
        assert Counter(outcomes)["+"] == {"rare": 2, "common": 10}[sorting.condition]
        assert len(outcomes) == 12
        orders.add(tuple(outcomes))
    assert len(orders) > 60


def test_tasks_come_in_each_place_and_after_each_other_equally_often(plans):
    orders = [[s.levels["task"] for s in plan if s.id.endswith("-after")] for plan in plans]
    places = Counter(pair for order in orders for pair in enumerate(order))
    neighbours = Counter(pair for order in orders for pair in pairwise(order))
    assert list(places.values()) == [len(plans) // 4] * 16
    assert list(neighbours.values()) == [len(plans) // 4] * 12


def test_blocks_are_new_in_each_task_and_stay_put_within_it(plans):
    for plan in plans:
        rows = {}
        for step in trials_of(plan):
            row = (step.timeline.setting["blocks"], step.facts["roles"])
            assert rows.setdefault(step.levels.get("task"), row) == row
        blocks = [block for row, _ in rows.values() for block in row]
        assert len({b["look"] for b in blocks}) == len({b["label"] for b in blocks}) == 20


def test_each_question_names_its_own_block(plans):
    for step in (step for plan in plans for step in trials_of(plan)):
        labels = {step.facts["roles"][b["id"]]: b["label"] for b in step.timeline.setting["blocks"]}
        for question in step.questions:
            assert question.about == {"block": question.id}
            assert f"block {labels[question.id]} is" in question.prompt


def test_no_side_look_or_order_gives_away_a_blocks_role(plans):
    steps = [step for plan in plans for step in plan if step.id.endswith("blocking-midway")]
    left = [step.facts["roles"][step.timeline.setting["blocks"][0]["id"]] for step in steps]
    assert 0.4 < left.count("A") / len(steps) < 0.6
    assert [step.facts["roles"][step.timeline.events[0].object] for step in steps] == left
    assert Counter(step.questions[0].id for step in steps) == {"A": 80, "B": 80}
    assert len({name for s in steps for name, role in s.facts["roles"].items() if role == "A"}) > 20
    sent = json.dumps([step.screen() for step in plans[0]])
    assert [word for word in [*TASKS, "rare", "common", "roles"] if word in sent] == []


@pytest.mark.parametrize("study", ["blicket", "examples/blicket-timing.toml"])
def test_every_scene_can_be_played(study):
    for step in (s for plan in plans_of(design_of(study), rounds=5) for s in trials_of(plan)):
        events = step.timeline.events
        times = [event.time for event in events]
        assert times == sorted(times)
        assert all(0.8 <= time <= step.timeline.duration - 0.8 for time in times)
        lights = [event.kind for event in events if event.kind in ("effect", "rest")]
        assert lights == ["effect", "rest"] * (len(lights) // 2)
        for one, following in pairwise(e for e in events if e.kind in ("enter", "leave")):
            if (one.kind, following.kind) == ("leave", "enter"):
                assert following.time - one.time >= 1.599


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        ("one-cause", (100, 10.7939)),
        ("two-cause", (100, 100)),
        ("backward-blocking", (100, 54.7511)),
        ("screening-off", (18.0999, 91.8100)),
    ],
)
def test_the_final_predictions_at_an_even_base_rate(task, expected):
    made = predictions_of(design_of("blicket", ("strength = 0.9", "base_rate = 0.5")))
    final = [made["noisy-or", f"rare_{task}", f"{task}-after", block] for block in "AB"]
    assert [p.prediction for p in final] == pytest.approx(expected, abs=1e-4)


def test_only_the_trial_based_model_follows_the_base_rate_that_was_shown():
    made = predictions_of(design_of("blicket"))

    def b(model, rate, phase, task="backward-blocking"):
        return made[model, f"{rate}_{task}", f"{task}-{phase}", "B"].prediction

    for rate, share in [("rare", 2 / 12), ("common", 10 / 12)]:
        assert b("noisy-or", rate, "before") == pytest.approx(100 * share)
        assert b("noisy-or", rate, "after") == pytest.approx(100 * share, abs=3)
        assert b("noisy-or", rate, "after") < b("noisy-or", rate, "midway")
        assert b("noisy-or", rate, "after") < b("noisy-or", rate, "after", "screening-off")
    assert b("chain", "rare", "after") == pytest.approx(b("chain", "common", "after"))
    assert [b("delta-p", "rare", phase) for phase in ("midway", "after")] == [1, 0.5]


def test_the_chain_model_scores_the_times_that_were_shown(plans):
    plan = plans[0]
    position = plan.index(step_of(plan, "two-cause-midway"))
    timeline = plan[position].timeline
    late = Viewing(
        shown=[event.time + (event.kind == "effect") for event in timeline.events],
        frame_gaps_ms=[17] * len(timeline.events),
        ended=timeline.duration,
        refresh_hz=60,
        longest_gap_ms=17,
    )
    for model, changes in [("chain", True), ("noisy-or", False)]:
        planned = list(predict([model], plan, position, {}))
        shown = list(predict([model], plan, position, {position: Record(viewing=late)}))
        assert (planned != shown) == changes


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"A+ B-"', '"A+ B"', "scene: 'B' in the sequence is no turn"),
        ('"A+ B-"', '"A+ C-"', "uses C; add it to `blocks`"),
        ('"A+ B-"', '"AA+"', "each once"),
        ('"A+ B-"', '"A+3"', "'A\\+3' cannot fit; make `hold` 3.4 or more"),
        ('"A+ B-"', f'"{"A+ " * 61}"', "61 turns; use up to 60"),
        ('"A+ B-"', '"+ A+"', "Trial 1 cannot happen.*background above 0"),
        ("first_block = 19", "first_block = 24", "make first_block 23 or less"),
        ("K- L-", "K-", "each block once, alone"),
        ('block = "{first}"', 'block = "C"', "about.block: unknown block 'C'"),
        ("background = 0", "chain = { mean = [3, 1] }", "settings.detector.chain: The mean"),
    ],
)
def test_a_mistake_is_explained(old, new, message):
    with pytest.raises(Refusal, match=message):
        predictions_of(design_of("blicket", (old, new)))


def test_a_typeset_minus_is_a_minus():
    plan = plans_of(design_of("blicket", ('"A+ B-"', '"A+ B−"')))[0]
    assert watched(step_of(plan, "one-cause-midway")) == "A+ B-"

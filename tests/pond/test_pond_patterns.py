"""On the timelines that people see, the models show the patterns that the thesis reports."""

from collections import defaultdict
from itertools import pairwise
from statistics import mean

import pytest

from causelab.app.studies.records import Record, Viewing
from tests.support.pond import plans, predictions, trials

WIDELY_SPREAD = [("inverse", 0.1), ("inverse", 1)]


def falls(values):
    return all(first > second for first, second in pairwise(values))


def test_discovery_support_falls_with_delay_and_with_alternatives():
    supports = defaultdict(list)
    for plan in plans("discovery", 6):
        (step,) = trials(plan)
        cell = step.levels["delay"], step.levels["alternatives"]
        supports[cell].append(predictions(plan, step)["cause"])
    delays, alternatives = (0.1, 1, 5, 10), (0, 1, 2)
    assert all(falls(mean(supports[d, a]) for d in delays) for a in alternatives)
    assert all(falls(mean(supports[d, a]) for a in alternatives) for d in delays)


@pytest.mark.parametrize("model", ["fixed-delay", "rate", "contingency"])
def test_rivals_are_silent_where_there_are_alternatives(model):
    for plan in plans("discovery", 1):
        (step,) = trials(plan)
        assert bool(predictions(plan, step, model)) == (step.levels["alternatives"] == 0)


def classification_curves(model):
    curves = defaultdict(dict)
    for plan in plans("classification", 1):
        for step in trials(plan, "test"):
            curve = curves[step.levels["variability"], step.levels["training"]]
            curve[step.levels["test_delay"]] = predictions(plan, step, model)["explosive"]
    return curves


def test_classification_peaks_at_the_trained_delay_and_higher_when_it_is_short():
    curves = classification_curves("chain")
    missed = [cell for cell, curve in curves.items() if max(curve, key=curve.get) != cell[1]]
    assert missed == WIDELY_SPREAD
    for variability in ("variable", "single"):
        assert falls(curves[variability, delay][delay] for delay in (0.1, 1, 5))


@pytest.mark.parametrize("model", ["rate", "contingency"])
def test_rate_and_contingency_prefer_short_delays_whatever_the_training(model):
    for curve in classification_curves(model).values():
        assert falls(curve[delay] for delay in sorted(curve))


def test_the_fixed_delay_model_supports_only_the_trained_delay():
    curves = classification_curves("fixed-delay")
    for trained in (0.1, 1, 5):
        curve = curves["single", trained]
        assert [delay for delay, support in curve.items() if support > 0.1] == [trained]


def test_attribution_favours_the_trained_object_when_it_is_on_time():
    learned, last = [], []
    for plan in plans("attribution", 1):
        _, training, *tests = trials(plan)
        support = predictions(plan, training)
        assert support["trained-uses"] > 0 > support["other-uses"]
        learned.append(support["trained-uses"])
        for step in tests:
            logs = predictions(plan, step)
            advantage = logs["trained-caused"] - logs["other-caused"]
            assert (advantage > 0) == (step.levels["phase"] != "other-on-time") or step is tests[-1]
            assert not predictions(plan, step, "rate")
        last.append(advantage)
    assert falls(learned)
    assert falls(reversed(last))
    assert last[0] < 0


def test_strength_raises_support_at_each_delay_while_the_rate_model_stays_flat():
    chain, rate = defaultdict(list), []
    for plan in plans("strength", 12):
        for step in trials(plan):
            cell = step.levels["strength"], step.levels["delay"]
            chain[cell].append(predictions(plan, step)["explosive"])
            rate.append(predictions(plan, step, "rate")["explosive"])
    strengths, delays = (80, 60, 40), (0.1, 1, 3)
    assert all(falls(mean(chain[s, d]) for s in strengths) for d in delays)
    assert all(falls(mean(chain[s, d]) for d in delays) for s in strengths)
    assert max(rate) - min(rate) < 0.001


def watched(step, shown, ended):
    gaps = [None if time is None else 17 for time in shown]
    return Record(
        viewing=Viewing(
            shown=shown, frame_gaps_ms=gaps, ended=ended, refresh_hz=60, longest_gap_ms=17
        )
    )


def test_a_trial_is_scored_on_the_delay_that_was_shown():
    plan = next(plans("classification", 1))
    by_delay = {step.levels["test_delay"]: step for step in trials(plan, "test")}
    planned, late = by_delay[0.1], by_delay[0.5]
    record = watched(planned, [event.time for event in late.timeline.events], 14)
    stalled = predictions(plan, planned, records={plan.index(planned): record})
    assert stalled == predictions(plan, late) != predictions(plan, planned)


def test_discovery_is_scored_alike_however_long_the_game_went_on():
    plan = next(plans("discovery", 1))
    (step,) = trials(plan)
    shown = [event.time if event.time <= 150 else None for event in step.timeline.events]
    records = {plan.index(step): watched(step, shown, 150)}
    assert predictions(plan, step, records=records) == predictions(plan, step)

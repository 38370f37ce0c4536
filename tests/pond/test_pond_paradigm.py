"""The pond's schedules, anchors, settings and refusals."""

import math
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causelab.app.errors import Refusal
from causelab.app.studies.mistakes import validated
from causelab.app.studies.paradigms.base import Context, Seen
from causelab.app.studies.paradigms.pond import paradigm
from causelab.models.events import MODELS, Episode, Priors, infer, support

PEOPLE = [{"name": "a", "spot": "near-right"}, {"name": "b", "spot": "near-left"}]


def enter(who="a", **when):
    return {"kind": "enter", "who": who, **when}


def effect(**when):
    return {"kind": "effect", **when}


def built(seed=0, **scene):
    pond = validated(paradigm.parameters, {"people": PEOPLE} | scene)
    return paradigm.build(pond, Context(Random(seed), seed))


def seen(stimulus, *earlier, **priors):
    return Seen(stimulus.timeline, stimulus.facts, validated(paradigm.settings, priors), earlier)


def ask(trial, model="chain", **about):
    predict = next(each.predict for each in paradigm.models if each.id == model)
    return predict(trial, [validated(paradigm.about, {"who": "a"} | about)])[0]


def outline(stimulus):
    return [(e.kind, e.object, e.time, e.anchor) for e in stimulus.timeline.events]


def test_both_delays_before_one_explosion_are_timed_against_it():
    stimulus = built(events=[effect(time=8), enter("b", before=0), enter("a", before=3)])
    assert outline(stimulus) == [
        ("enter", "near-right", 5, None),
        ("enter", "near-left", 8, 2),
        ("effect", None, 8, 0),
    ]
    assert stimulus.timeline.duration == 10
    assert stimulus.facts["roles"] == {"near-right": "a", "near-left": "b"}


def test_entries_together_share_a_frame_and_hide_their_order_in_the_file():
    one, other = (
        built(events=[effect(time=8), *(enter(who, before=1) for who in order)])
        for order in ("ab", "ba")
    )
    assert one.timeline == other.timeline
    assert [event.anchor for event in one.timeline.events] == [None, 0, 0]


@pytest.mark.parametrize("seed", range(10))
def test_a_shuffled_scene_is_sent_exactly_as_if_it_had_been_listed(seed):
    """A list of events knows no causes, so neither can the ids, order or anchors."""
    sorts = [{"count": 3, "delays": {"a": 2}}, {"count": 3}]
    drawn = built(seed, shuffled={"seconds": 60, "explosions": sorts, "strays": {"b": 6}})
    roles = drawn.facts["roles"]
    events = [
        {"kind": e.kind, "time": e.time, "who": roles.get(e.object)} for e in drawn.timeline.events
    ]
    assert built(seed, events=events[::-1], duration=60).timeline == drawn.timeline


def test_an_object_is_taken_out_in_time_for_its_next_entry():
    stimulus = built(events=[enter(time=1), enter(time=6), effect(after=1)])
    assert outline(stimulus)[1] == ("leave", "near-right", 4.4, None)
    assert outline(stimulus)[3] == ("effect", None, 7, 2)


def test_looks_can_be_fixed_and_named():
    people = [PEOPLE[0] | {"look": 3}, PEOPLE[1] | {"kind": "feeder"}]
    assert built(people=people, shuffle_looks=False).names == {"a": "purple diamond", "b": "bread"}


delays = st.dictionaries(st.sampled_from("ab"), st.sampled_from([0, 0.1, 1, 7, "long"]))
rounds = st.fixed_dictionaries(
    {
        "start": st.just(5),
        "seconds": st.integers(10, 60),
        "explosions": st.lists(
            st.fixed_dictionaries({"count": st.integers(0, 3), "delays": delays}),
            min_size=1,
            max_size=2,
        ),
        "time_in_water": st.integers(5, 30),
        "strays": st.fixed_dictionaries({"c": st.integers(0, 8)}),
        "repeat": st.booleans(),
    }
)


@settings(max_examples=150)
@given(rounds)
def test_a_schedule_fits_for_every_seed_or_for_none_and_can_be_drawn(shuffled):
    people = [*PEOPLE, {"name": "c", "spot": "far-left"}]
    events = [enter("a", time=5), enter("c", time=5)]
    timelines = []
    for seed in range(5):
        try:
            stimulus = built(seed, people=people, events=events, shuffled=shuffled, duration=100)
        except Refusal:
            continue
        timelines.append(stimulus.timeline)
    assert len(timelines) in (0, 5)
    for timeline in timelines:
        wet, ended, flash = set(), {}, -1
        for event in timeline.events:
            assert 0.8 <= event.time <= timeline.duration - 1
            if event.kind == "enter":
                assert event.object not in wet
                assert event.time - ended.get(event.object, -2) > 1.599
                wet.add(event.object)
                continue
            gone = {event.object} if event.kind == "leave" else set(wet)
            assert gone <= wet
            wet, ended = wet - gone, ended | dict.fromkeys(gone, event.time)
            if event.kind == "effect":
                assert event.time - flash > 1 / 3
                flash = event.time


def shuffle(**changes):
    return {"shuffled": {"seconds": 20, "explosions": [{"delays": {"a": 1}}]} | changes}


REFUSED = [
    ({"events": [enter("c", time=2)]}, r"events\[1\]: unknown person 'c'; use one of a, b"),
    ({"events": [enter()]}, r"events\[1\]: .*exactly one of `time`"),
    ({"events": [effect(time=1, who="a")]}, "to no effect"),
    ({"events": [enter(before=1)]}, "give it a `time`"),
    ({"events": [effect(time=2), enter(before=3)]}, r"events\[2\]: it comes 1 s before"),
    ({"events": [enter(time=0.2)]}, "make it 0.8 s or later"),
    ({"events": [effect(time=9.5)], "duration": 10}, "raise `duration` to at least 10.5"),
    ({"events": [effect(time=1), effect(after=0.2)]}, r"events\[2\]: .*flash.*1.34 s or later"),
    ({"events": [enter(time=1), effect(after=1), enter(after=1)]}, r"\[3\]: .*3.6 s or later"),
    ({"events": [enter(time=1), enter(after=1)]}, "3 s or later"),
    ({"events": [{"kind": "leave", "who": "a", "time": 1}]}, "nothing in the water"),
    ({"events": [effect(time=1000), effect(after=1000)]}, "the most is 1,200"),
    ({"people": [PEOPLE[0] | {"arrives": 3}], "events": [enter(time=4)]}, "5.8 s or later"),
    ({"people": [{"name": "a", "spot": "far-left"}], "cloud": 9, **shuffle()}, "cloud hides 'a'"),
    ({"people": [PEOPLE[0], PEOPLE[0] | {"name": "b"}]}, r"people\[2\].spot: .*taken"),
    ({"people": [PEOPLE[0] | {"name": "background"}]}, r"people\[1\].name: .*taken"),
    ({"people": [PEOPLE[0] | {"look": 2}, PEOPLE[1]]}, r"people\[2\].look: .*taken"),
    ({"game": {"not_before": 30}, **shuffle()}, "game.not_before: the scene ends at 20 s"),
    ({"events": [effect(time=5)], **shuffle()}, "keep it out of 0 to 20 s"),
    ({"duration": 10, **shuffle()}, "shuffled: .*raise `duration` to at least 20"),
    (shuffle(explosions=[{"count": 3, "delays": {"a": 5}}]), "need 23 s and have 20"),
    (shuffle(explosions=[{"count": 0}]), "no explosion"),
    (shuffle(explosions=[{"delays": {"a": "long"}}]), "set `time_in_water`"),
    (shuffle(explosions=[{"delays": {"a": "long", "b": 1}}]), "its explosion's only one"),
    (shuffle(strays={"a": 1}), "in both"),
    (shuffle(strays={"b": 6}), "need 24 s"),
    (shuffle(repeat=True), "give the scene a `duration`"),
    (
        {"duration": 1200, **shuffle(seconds=4, repeat=True, explosions=[{"delays": {"a": 0}}])},
        "600 events",
    ),
    ({"divers": True}, "did you mean 'diver'"),
]


@pytest.mark.parametrize(("scene", "message"), REFUSED)
def test_a_refusal_names_the_place_and_the_mend(scene, message):
    with pytest.raises(Refusal, match=message):
        built(**scene)


EVENTS = [enter(time=1), effect(after=1), enter("b", time=9), enter(time=11), effect(after=1)]
EPISODE = Episode({"a": [1, 11], "b": [9]}, [2, 12], 30)


@pytest.mark.parametrize("model", MODELS)
def test_every_model_gets_the_scene_the_demonstrations_and_the_priors(model):
    shown = seen(built(events=[enter(time=1), effect(after=0.75)], demonstration=True))
    trial = seen(built(events=EVENTS, duration=30), shown, mean=[0.5, 3], strength=[0.5, 0.5])
    expected = support([EPISODE], Priors(mean=(0.5, 3), strength=(0.5, 0.5)), [0.75], model)
    prediction = ask(trial, model)
    assert prediction.value == pytest.approx(expected["a"])
    assert 0 < prediction.belief <= 1


def test_attribution_is_the_log_share_of_the_last_explosion():
    trial = seen(built(events=EVENTS, duration=30), alternatives=1)
    shares = infer([EPISODE], Priors(background=(0.1, 0.4))).attribution()[-1]
    for who, share in shares.items():
        assert ask(trial, who=who, judgment="attribution").value == pytest.approx(math.log(share))


def test_pairings_cut_the_evidence_short():
    expected = support([Episode({"a": [1]}, [2], 2)])["a"]
    assert ask(seen(built(events=EVENTS)), pairings=1).value == pytest.approx(expected)


def test_a_scene_with_no_evidence_gives_even_odds_and_no_attribution():
    trial = seen(built())
    assert ask(trial).belief == pytest.approx(0.5)
    assert ask(trial, judgment="attribution") is None
    assert ask(trial, who="background") is None


def test_bad_settings_and_names_are_refused():
    with pytest.raises(Refusal, match="mean needs a lower and then an upper bound"):
        seen(built(), mean=[6, 1])
    with pytest.raises(Refusal, match=r"about\.who: unknown person 'c'"):
        ask(seen(built()), who="c")

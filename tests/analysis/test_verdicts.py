"""The rule that turns a test into a verdict, and the checks on a study's planned tests."""

from dataclasses import replace

import numpy as np
import pytest

from causelab.app.analysis.claims import Claim, claims_of
from causelab.app.analysis.verdicts import judge
from causelab.app.errors import Refusal
from causelab.app.studies.analysis_plan import PlannedTest
from tests.support.results import design_of, drawn, shifted


def claim_on(answers, **test):
    return Claim(PlannedTest(name="t", claim="c", measure="m", **test), answers.variable)


def judged(answers, **test):
    claim = claim_on(answers, **test)
    return judge(claim, claim.sample(answers))


RISING = {
    "kind": "anova",
    "factors": ["correlation"],
    "higher": [{"correlation": "positive"}],
    "lower": [{"correlation": "negative"}],
}
NO_EFFECT = {"kind": "anova", "factors": ["correlation"], "expect": "no-effect", "margin": 5}


@pytest.mark.parametrize(
    ("raised", "verdict"),
    [("positive", "replicated"), ("negative", "opposite"), ("zero", "not detected")],
)
def test_direction_counts(raised, verdict):
    found = judged(shifted(drawn("correlated-cues", 20), 15, correlation=raised), **RISING)
    assert (found.result.p < 0.001, found.verdict) == (True, verdict)


@pytest.mark.parametrize("kind", ["t", "mann-whitney"])
@pytest.mark.parametrize(("high", "low"), [("rare", "common"), ("common", "rare")])
def test_a_positive_effect_size_is_the_claimed_direction(kind, high, low):
    test = {
        "higher": [{"base_rate": high}],
        "lower": [{"base_rate": low}],
        "factors": ["base_rate"],
    }
    for raised, verdict, sign in [(high, "replicated", 1), (low, "opposite", -1)]:
        found = judged(shifted(drawn("blicket", 20), 30, base_rate=raised), kind=kind, **test)
        assert (found.verdict, np.sign(found.result.effect.value)) == (verdict, sign)


@pytest.mark.parametrize(
    ("n", "shift", "verdict"),
    [(6, 0, "not detected"), (100, 0, "replicated"), (100, 10, "opposite"), (900, 2, "replicated")],
)
def test_no_effect_needs_equivalence_and_not_just_a_large_p(n, shift, verdict):
    answers = shifted(drawn("correlated-cues", n), shift, correlation="zero")
    assert judged(answers, **NO_EFFECT).verdict == verdict


def test_an_effect_at_the_margin_is_called_none_no_more_often_than_the_level():
    studies = (drawn("correlated-cues", 40, seed=seed) for seed in range(300))
    verdicts = [judged(shifted(a, 5, correlation="zero"), **NO_EFFECT).verdict for a in studies]
    assert verdicts.count("replicated") / 300 <= 0.05


def test_no_interaction_is_judged_on_differences_of_differences():
    answers = shifted(drawn("blicket", 400), 30, base_rate="rare")
    test = {"kind": "anova", "factors": ["base_rate", "task"], "expect": "no-effect"}
    assert judged(answers, **test).verdict == "replicated"
    found = judged(shifted(answers, 20, base_rate="rare", task="one-cause"), **test)
    assert (found.verdict, abs(found.difference.value)) == ("opposite", pytest.approx(20, abs=3))


def test_a_huge_effect_in_four_people_is_too_few_data():
    found = judged(shifted(drawn("correlated-cues", 4), 90, correlation="positive"), **RISING)
    assert (found.verdict, found.result.p < 0.05) == ("too few data", True)


def test_a_level_with_no_data_is_not_silently_dropped():
    answers = drawn("correlated-cues", 20)
    found = judged(
        answers.take(~answers.variable.where({"correlation": "zero"})[answers.asking]), **RISING
    )
    assert (found.verdict, found.result) == ("too few data", None)


@pytest.mark.parametrize(
    ("counts", "verdict"),
    [((30, 8, 8), "replicated"), ((20, 2, 18), "not detected"), ((8, 30, 2), "opposite")],
)
def test_a_modal_answer_must_beat_its_strongest_rival(counts, verdict):
    answers = drawn("cab", sum(counts) // 2)
    answers = replace(answers, category=np.repeat(range(3), counts))
    assert judged(answers, kind="modal", category="correct").verdict == verdict


def test_pooled_categories_count_as_one():
    answers = drawn("mammogram-cyst", 50)
    test = {"kind": "chi-square", "factors": ["scenario"]}
    assert judged(answers, **test).result.df == (4,)
    assert judged(answers, **test, pool={"other": ["odds", "base-rate", "other"]}).result.df == (2,)


def test_the_test_as_published_has_the_degrees_of_freedom_of_independent_answers():
    answers = drawn("pond-strength", 50)
    claim = claims_of(design_of("pond-strength"))[0]
    sample = claim.sample(answers)
    assert claim.run_as_independent(sample).df == (2, 150 - 9)
    assert claim.run(sample).df == (2, 150 - 50 - 8)


@pytest.mark.parametrize(
    ("test", "words"),
    [
        ({"kind": "anova", "factors": ["tsk"]}, "did you mean 'task'"),
        ({"kind": "anova", "factors": ["task"], "where": {"base_rate": "rar"}}, "'rare'"),
        ({"kind": "anova"}, "needs `factors`"),
        ({"kind": "t", "factors": ["task"]}, "two cells"),
        ({"kind": "fisher", "factors": ["task"]}, "one answer a person"),
        ({"kind": "anova", "factors": ["task"], "effect": ["base_rate"]}, "`effect`"),
        ({"kind": "anova", "factors": ["task"], "higher": [{"phase": "before"}]}, "none of"),
    ],
)
def test_an_unsound_test_is_refused(test, words):
    with pytest.raises(Refusal, match=words):
        claim_on(drawn("blicket", 2), **test)

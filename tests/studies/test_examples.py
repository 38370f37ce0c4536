import re
from pathlib import Path

import pytest

from causelab.app.analysis.scoring import predict
from causelab.app.check import check_study_file
from causelab.app.studies.load import study_text
from causelab.app.studies.messages import Messages
from tests.support.plans import design_of, plans_of, predictions_of, trials_of

ROOT = Path(__file__).parents[2]
EXAMPLES = {path.stem: path for path in sorted(ROOT.glob("examples/*.toml"))}


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_sound_and_documented(name):
    assert check_study_file(study_text(str(EXAMPLES[name]))).study.id == name
    assert f"examples/{name}.toml" in (ROOT / "docs/examples.md").read_text()


@pytest.mark.parametrize(
    ("name", "model", "question", "expected"),
    [
        ("classic-mammogram", "causal-bayes", "chance", {"all": 7.7640}),
        ("classic-cab", "causal-bayes", "chance", {"original": 41.3793, "causal": 41.3793}),
        ("classic-cab", "classical-bayes", "chance", {"original": 41.3793, "causal": 41.3793}),
        ("lawyers-engineers", "causal-bayes", "chance", {"30": 80, "70": 80}),
        ("lawyers-engineers", "classical-bayes", "chance", {"30": 63.1579, "70": 90.3226}),
        (
            "second-mammogram",
            "causal-bayes",
            "once",
            {"false-positive": 25.3807, "benign-cyst": 25.3807},
        ),
        (
            "second-mammogram",
            "causal-bayes",
            "twice",
            {"false-positive": 85.0051, "benign-cyst": 25.3807},
        ),
        (
            "four-graphs",
            "graph-posterior",
            "both",
            {"negative": 41.94, "zero": 72.43, "positive": 60.31},
        ),
    ],
)
def test_an_example_scores_to_the_known_values(name, model, question, expected):
    made = predictions_of(design_of(EXAMPLES[name]))
    found = {c: p.prediction for (m, c, _, q), p in made.items() if (m, q) == (model, question)}
    assert found == pytest.approx(expected, abs=0.005)


def test_the_four_graphs_share_all_the_probability():
    made = predictions_of(design_of(EXAMPLES["four-graphs"]))
    assert sum(p.prediction for (_, c, *_), p in made.items() if c == "zero") == pytest.approx(100)


def test_timing_parts_the_chain_model_from_the_trial_based_ones():
    for plan in plans_of(design_of(EXAMPLES["blicket-timing"]), rounds=3):
        trials = sorted(trials_of(plan), key=lambda step: step.levels["delay"])
        short, middle, long = (
            {
                p.model: p.prediction
                for p in predict(["chain", "noisy-or", "delta-p"], plan, plan.index(step), {})
                if p.question == "A"
            }
            for step in trials
        )
        assert short["chain"] > middle["chain"] > long["chain"]
        for model in ("noisy-or", "delta-p"):
            assert [middle[model], long[model]] == pytest.approx([short[model]] * 2)


def test_the_timed_detector_keeps_its_delay_and_goes_off_by_itself():
    for plan in plans_of(design_of(EXAMPLES["blicket-timing"]), rounds=5):
        for step in trials_of(plan):
            on, delays = None, {"A": [], "B": [], None: []}
            for event in step.timeline.events:
                if event.kind in ("enter", "leave"):
                    on = event if event.kind == "enter" else None
                elif event.kind == "effect":
                    delays[on and step.facts["roles"][on.object]].append(
                        on and event.time - on.time
                    )
            assert delays["A"] == pytest.approx([step.levels["delay"]] * 3)
            assert (len(delays["B"]), len(delays[None])) == (1, 2)


def test_the_arabic_study_is_the_cab_study():
    arabic, english = design_of(EXAMPLES["cab-arabic"]), design_of("cab")
    assert predictions_of(arabic) == predictions_of(english)
    assert (arabic.study.measures, arabic.study.tests) == (
        english.study.measures,
        english.study.tests,
    )


def test_the_arabic_study_leaves_nothing_in_english():
    design = design_of(EXAMPLES["cab-arabic"])
    study = design.study
    assert (study.language, study.direction) == ("ar", "rtl")
    assert study.messages.model_fields_set == set(Messages.model_fields)
    texts = [study.public_title, study.debrief, *study.messages.model_dump().values()]
    for step in (step for plan in plans_of(design) for step in plan):
        texts += [step.title, step.html, *(question.prompt for question in step.questions)]
        texts += [label for q in step.questions for label in q.shown().get("options", [])]
        if step.timeline:
            texts += [step.timeline.description, *(e.caption for e in step.timeline.events)]
    assert [t for t in texts if re.search("[A-Za-z]", re.sub(r"<\S+?>|\{\w+\}", "", t))] == []

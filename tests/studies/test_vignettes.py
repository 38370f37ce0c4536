import json
import re
from importlib.resources import files

import pytest

from causelab.app.analysis.scoring import History, modelled
from causelab.app.errors import Refusal
from causelab.app.studies.design import Design
from causelab.app.studies.paradigms import vignette
from causelab.app.studies.plan import build_plan
from tests.support.plans import design_of, plans_of, predictions_of, trials_of

MAMMOGRAMS = ["mammogram-cyst", "mammogram-probabilistic", "mammogram-believability"]
TYPED = ["cab", *MAMMOGRAMS]
STUDIES = [*TYPED, "class-team", "secret-mission"]


def stories(study):
    return {t.condition: t for plan in plans_of(design_of(study)) for t in trials_of(plan)}


def words(story):
    return " ".join(event.caption for event in story.timeline.events)


def answers(design, model):
    made = predictions_of(design)
    return {condition: p for (by, condition, *_), p in made.items() if by == model}


def explanation(study, group):
    plan = build_plan(design_of(study), group, 0, 0)
    position = [step.id for step in plan].index("story")
    return vignette.paradigm.explain(
        History(plan, {}).seen(position), modelled(plan[position])[1]
    ).setting


@pytest.mark.parametrize(
    ("study", "correct", "neglect", "inverse"),
    [
        ("cab", 41.3793, 80, 80),
        ("mammogram-cyst", 25.3807, 100, 94),
        ("mammogram-believability", 25.3807, 100, 94),
        ("mammogram-probabilistic", 5.1118, 80, 85),
    ],
)
def test_both_conditions_have_the_same_answers(study, correct, neglect, inverse):
    for model, value, category in [
        ("causal-bayes", correct, "correct"),
        ("classical-bayes", correct, "correct"),
        ("base-rate-neglect", neglect, "neglect"),
        ("inverse", inverse, "neglect"),
    ]:
        made = answers(design_of(study), model).values()
        assert [p.prediction for p in made] == pytest.approx([value] * 2, abs=1e-4)
        assert {p.category for p in made} == {category}


@pytest.mark.parametrize(
    ("study", "coded"),
    [
        ("cab", {"12/29": "correct", "41": "correct", "40": "other", "80%": "neglect"}),
        ("mammogram-cyst", {"20": "correct", "1 in 3": "odds", "2": "base-rate", "69": "neglect"}),
        ("mammogram-probabilistic", {"5,1": "correct", "5.4": "other", "65": "neglect"}),
        ("mammogram-believability", {"1/4": "correct", "80": "other", "80.5": "neglect"}),
    ],
)
def test_answers_are_coded_as_published(study, coded):
    for story in stories(study).values():
        assert {typed: story.questions[0].read(typed).category for typed in coded} == coded


def test_classes_and_teams_use_the_base_rate_in_opposite_judgments():
    design = design_of("class-team")
    causal, classical = answers(design, "causal-bayes"), answers(design, "classical-bayes")
    for condition, levels in design.conditions.items():
        used = {30: 63.1579, 70: 90.3226}[levels["base_rate"]]
        ignored = (levels["scenario"] == "class") == (levels["judgment"] == "height")
        assert causal[condition].prediction == pytest.approx(80 if ignored else used, abs=1e-4)
        assert classical[condition].prediction == pytest.approx(used, abs=1e-4)


def test_the_missions_norm_is_what_its_tests_expect():
    design = design_of("secret-mission")
    norm = {c: p.category for c, p in answers(design, "causal-bayes").items()}
    assert norm == {
        "gender_height": "same",
        "gender_gender": "follows",
        "height_height": "follows",
        "height_gender": "same",
    }
    modal = [test for test in design.study.tests if test.kind == "modal"]
    assert {design.condition_of(test.where): test.category for test in modal} == norm
    for condition, story in stories("secret-mission").items():
        assert (story.levels["norm"] == "ignore") == (norm[condition] == "same")
    assert {p.category for p in answers(design, "classical-bayes").values()} == {"follows"}
    assert {p.category for p in answers(design, "base-rate-neglect").values()} == {"same"}


@pytest.mark.parametrize(
    ("study", "condition", "percentages"),
    [
        ("cab", "perceptual-error", [85, 15, 80, 80, 20, 20]),
        ("cab", "faded-paint", [85, 15, 80, 80, 20, 20]),
        ("mammogram-cyst", "false-positive", [2, 6]),
        ("mammogram-cyst", "benign-cyst", [2, 6]),
        ("mammogram-believability", "false-positive", [2, 6]),
        ("mammogram-believability", "benign-cyst", [2, 6]),
        ("mammogram-probabilistic", "false-positive", [1, 80, 15]),
        ("mammogram-probabilistic", "benign-cyst", [1, 80, 30, 50]),
    ],
)
def test_the_numbers_come_in_the_published_order(study, condition, percentages):
    assert [int(n) for n in re.findall(r"(\d+)%", words(stories(study)[condition]))] == percentages


def test_a_class_or_team_has_one_number_which_is_about_the_judged_variable():
    for story in stories("class-team").values():
        (stated,) = re.findall(r"\d+% of [^.]*", words(story))
        assert stated.startswith("70%")
        assert ("5 ft 7" in stated) == (story.levels["judgment"] == "height")
        assert bool(re.search("women|under", stated)) == (story.levels["base_rate"] == 30)


@pytest.mark.parametrize("study", STUDIES)
def test_every_condition_gets_as_many_pictures_for_as_long(study):
    shapes = {
        (t.duration, t.description, len({e.object for e in t.events}), *(e.time for e in t.events))
        for t in (story.timeline for story in stories(study).values())
    }
    assert len(shapes) == 1


@pytest.mark.parametrize("study", STUDIES)
def test_no_sentence_is_hurried(study):
    for story in stories(study).values():
        events = story.timeline.events
        ends = [*(event.time for event in events[1:]), story.timeline.duration]
        for event, end in zip(events, ends, strict=True):
            assert len(event.caption.split()) / (end - event.time) <= 3.5


def test_the_probabilistic_study_shows_no_mechanism():
    for story in stories("mammogram-probabilistic").values():
        assert {event.object for event in story.timeline.events} == {"clinic", "result"}


@pytest.mark.parametrize("study", STUDIES)
def test_the_browser_gets_no_condition_network_or_coding(study):
    design = design_of(study)
    for plan in plans_of(design):
        sent = json.dumps([step.screen() for step in plan])
        secrets = [*design.conditions, "network", "hypothesis", "neglect", "correct", "follows"]
        assert [secret for secret in secrets if secret in sent] == []


@pytest.mark.parametrize("study", STUDIES)
def test_text_alone_has_the_whole_story(study):
    animated = stories(study)
    for plan in plans_of(Design(design_of(study).study, "text")):
        (story,) = trials_of(plan)
        assert "timeline" not in story.screen()
        assert story.html == "".join(e.caption for e in animated[story.condition].timeline.events)


@pytest.mark.parametrize("stage", vignette.SHOTS)
def test_every_shot_is_drawn(stage):
    script = files("causelab").joinpath(f"static/scenes/{stage}.js").read_text()
    table = script.partition("const SHOTS")[2]
    drawn = re.findall(r'^  "?([a-z][a-z-]*)"?[:(,]', table, re.MULTILINE)
    assert sorted(drawn) == sorted(vignette.SHOTS[stage].split())


def test_the_debrief_draws_the_graph_and_the_frequencies():
    picture = explanation("cab", "faded-paint")
    assert picture["nodes"] == ["Cab's company", "Faded paint", "Colour seen"]
    assert picture["links"] == [[0, 2], [1, 2]]
    counts = {group["role"]: group["count"] for group in picture["groups"]}
    assert counts == {"hit": 12, "false-alarm": 17, "rest": 71}
    assert explanation("class-team", "team_30_height")["links"] == [[0, 1], [1, 2]]


def test_the_file_alone_changes_the_answer():
    design = design_of("cab", ("[0.15, 0.85]", "[0.5, 0.5]"))
    made = answers(design, "causal-bayes").values()
    assert [p.prediction for p in made] == pytest.approx([80, 80])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[0.15, 0.85]", "[0.15, 0.8]", r"steps\[2\].scene.network: .*'company'.* sums to 0.95"),
        ("table = 0.2", "table = 20", "'faded': 20 is not a probability"),
        ('["company"]', '["compny"]', "no variable 'compny'. Did you mean 'company'"),
        ("table = 0.2", "causes = { says = 0.2 }", "network: .*cycle, .*says -> faded"),
        ("table = 0.2", "table = 0.2, causes = { company = 1 }", "network.faded: give it `table`"),
        ("table = 0.2", "table = 0.2, background = 0.1", "network.faded: give it `table`"),
        (', "green, yes" = 1', "", "lacks a row. Add 'green, yes'"),
        ('"court-test"', '"court"', r"sentences\[4\].shot: .*did you mean 'court-test'"),
        ("{ says = ", "{ say = ", "about.evidence: .*Did you mean 'says'"),
        ('company = "blue"', 'company = "bleu"', "about.hypothesis: .*Did you mean 'blue'"),
        ("{ says = ", "{ company = ", "only one of hypothesis, evidence and group"),
        ("blue = [0.8, 0.2], green = [0.2, 0.8]", "blue = 0, green = 0", "cannot happen"),
    ],
)
def test_a_mistake_is_explained(old, new, message):
    with pytest.raises(Refusal, match=message):
        predictions_of(design_of("cab", (old, new)))

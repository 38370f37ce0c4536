"""From stored answers to the report."""

import json
import re
from datetime import timedelta
from functools import partial

import pytest
from click.testing import CliRunner
from sqlalchemy import delete

from causelab.app import coding
from causelab.app.charts.render import render
from causelab.app.charts.results import figures_of
from causelab.app.cli import main
from causelab.app.participation import standing
from causelab.app.participation.enrol import Arrival, digest, enrol
from causelab.app.participation.score import catch_up
from causelab.app.results.reading import Reader
from causelab.app.results.report import report, report_on
from causelab.app.results.text import as_text
from causelab.app.results.words import better_as_answers
from causelab.app.runs import Selection, set_state
from causelab.app.simulate import simulate
from causelab.app.store import participants, records, results
from causelab.app.store.tables import Responses
from causelab.app.studies.load import built_in_ids
from causelab.app.studies.simulated import Noise
from tests.support.results import CAB_COUNTS, answer_live, counts_csv, import_counts
from tests.support.runs import open_run

MAMMOGRAM_COUNTS = {
    "false-positive": {"5.1": 4, "80": 7, "15": 18},
    "benign-cyst": {"5.1": 11, "80": 1, "15": 18},
}


@pytest.fixture
def lite(app):
    return app.extensions["database"]


@pytest.mark.parametrize(
    ("study", "counts", "field", "value"),
    [
        ("cab", CAB_COUNTS, "statistic", 11.548054),
        ("mammogram-probabilistic", MAMMOGRAM_COUNTS, "p", 0.024212),
    ],
)
def test_the_thesis_counts_give_its_results(database_url, tmp_path, study, counts, field, value):
    run = partial(
        CliRunner(env={"DATABASE_URL": database_url}).invoke, main, catch_exceptions=False
    )
    (file := tmp_path / "answers.csv").write_text(counts_csv(counts))
    run(["import", study, str(file)])

    made = json.loads(run(["report", study, "--json"]).stdout)

    (test,) = made["tests"]
    assert test[field] == pytest.approx(value, abs=1e-6)
    assert (made["source"], test["verdict"], test["interim"]) == ("imported", "replicated", False)
    assert (made["fits"][0]["model"], made["notes"]) == ("causal-bayes", [])
    assert all(p["mean"] == pytest.approx(p["published"]) for p in made["measures"][0]["points"])
    assert "The claim replicated." in run(["report", study]).stdout


def test_the_conditions_swapped_give_the_opposite(lite):
    run = open_run(lite, "cab")
    import_counts(lite, run, dict(zip(reversed(CAB_COUNTS), CAB_COUNTS.values(), strict=True)))
    assert report(lite, Selection(run, "imported")).tests[0].verdict == "opposite"


@pytest.mark.parametrize("study", built_in_ids())
def test_every_study_reports_on_nobody_one_person_and_many(lite, study):
    run = open_run(lite, study)
    reader = Reader(lite, run.id, "simulated")
    for added in (0, 1, max(11, 2 * len(run.design.groups) - 1)):
        if added:
            simulate(lite, run, added, seed=added)
        made = report_on(reader.read())
        json.dumps(made.as_json(), allow_nan=False)
        assert not re.search(r"\b(nan|inf)\b", as_text(made))
        assert all(fit.r2 is not None or fit.note for fit in made.fits)
        assert added > 1 or {test.verdict for test in made.tests} == {"too few data"}
    assert made == report(lite, Selection(run, "simulated"))
    assert all(point.n for point in made.measures[0].points)
    drawn = render(next(iter(figures_of(made).values())), "svg").decode()
    assert f"{made.people} simulated participants" in drawn
    assert "NaN" not in drawn


def test_the_command_waits_for_records_that_another_scorer_holds(database, database_url):
    run = open_run(database, "cab")
    simulate(database, run, 5, seed=1)
    command = partial(CliRunner(env={"DATABASE_URL": database_url}).invoke, main, ["report", "cab"])
    whole = command().stdout
    with database.single() as connection:
        connection.execute(delete(Responses))
        records.requeue_run(connection, run.id)
        records.claim(connection, 100, timedelta(seconds=1))
    assert command().stdout == whole != ""


def test_a_figure_says_what_its_axes_and_panels_are(lite):
    run = open_run(lite, "blicket")
    simulate(lite, run, 12, seed=1)
    figures = figures_of(report(lite, Selection(run, "simulated")))
    drawn = render(next(spec for name, spec in figures.items() if name.endswith("-models")), "svg")
    labels = set(re.findall(r">([^<>]+)<", drawn.decode()))
    assert {"People", "Mean answer", "Predicted answer"} <= labels


def test_sources_are_kept_apart_and_a_departure_is_named(lite):
    run, faithful = open_run(lite, "cab"), open_run(lite, "cab", "text")
    import_counts(lite, run, CAB_COUNTS)
    simulate(lite, run, 4, seed=0)
    simulated = report(lite, Selection(run, "simulated"))
    assert (simulated.people, simulated.measures[0].answers) == (4, 4)
    assert "no evidence" in simulated.notes[0]
    assert "departs from the original" in simulated.notes[1]
    assert report(lite, Selection(faithful, "live")).notes == []


def test_verdicts_are_interim_until_every_group_has_its_target(lite):
    def interim(run, source):
        return report(lite, Selection(run, source)).tests[0].interim

    for target, expected in [(24, True), (23, False)]:
        import_counts(lite, run := open_run(lite, "cab", target=target), CAB_COUNTS)
        assert interim(run, "imported") is expected
    endless = open_run(lite, "cab")
    assert interim(endless, "live")
    set_state(lite, endless, "closed", "test")
    assert not interim(endless, "live")


def test_a_reader_follows_answers_exclusions_and_erasure_and_refetches_nobody(
    database, monkeypatch
):
    run = open_run(database, "cab")
    reader = Reader(database, run.id, "live")

    def seen():
        catch_up(database)
        made = report_on(reader.read())
        return made.people, made.working, made.left_out, made.measures[0].answers

    first, second = (answer_live(database, run, finish=True) for _ in range(2))
    enrol(database, run, Arrival("live", consent_hash=digest(run.consent)))
    assert seen() == (2, 1, 0, 2)

    fetched, answers = [], results.answers
    monkeypatch.setattr(results, "answers", lambda *a: fetched.extend(a[1]) or answers(*a))
    third = answer_live(database, run, finish=False)
    assert (seen(), fetched) == ((2, 2, 0, 3), [third.id])
    standing.exclude(database, first, "A test.", "test")
    assert seen() == (1, 2, 1, 2)
    standing.restore(database, first, "A test.", "test")
    assert seen() == (2, 2, 0, 3)
    standing.erase(database, second, "test")
    assert seen() == (1, 2, 1, 2)


def test_an_answer_is_uncoded_until_its_raters_agree(lite):
    run = open_run(lite, "pond-discovery")
    person, selection = answer_live(lite, run, finish=True), Selection(run, "live")
    catch_up(lite)
    with lite.single() as connection:
        plan = participants.plans_of(connection, [person.id])[person.id]
    key = person.id, [step.id for step in plan].index("prediction"), "cause"
    reader = Reader(lite, run.id, "live")

    def coded():
        measure = report_on(reader.read()).measures[0]
        return measure.uncoded, [point.mean for point in measure.points if point.n]

    assert "Uncoded answers: 1 of 1" in as_text(report_on(reader.read()))
    coding.give_code(lite, selection, key, "one", "lure")
    coding.give_code(lite, selection, key, "two", "other")
    assert coded() == (1, [])
    coding.adjudicate(lite, selection, key, "three", "lure")
    assert coded() == (0, [100])


def test_a_measure_with_minus_subtracts_the_same_trials_answer_and_prediction(lite):
    run = open_run(lite, "pond-attribution")
    simulate(lite, run, 2, seed=0)
    measure = run.study.measures[0]
    with lite.single() as connection:
        ids = [person.id for person in results.people(connection, run.id, "simulated")]
        asked = measure.question, measure.minus
        numbers = {
            (*row[:2], row.question): row.number for row in results.answers(connection, ids, asked)
        }
        scores = results.scores(connection, ids)
        chain = {
            (who, step, s.question): s.prediction for who, step, s in scores if s.model == "chain"
        }
    steps = sorted({key[:2] for key in numbers})
    given, made = (
        [of[*at, asked[0]] - of[*at, asked[1]] for at in steps] for of in (numbers, chain)
    )
    answers = Reader(lite, run.id, "simulated").read().answers[measure.name]
    assert len(given) == 16
    assert (answers.number, answers.predictions["chain"].value) == (
        pytest.approx(given),
        pytest.approx(made),
    )


def test_a_ranking_that_hangs_on_the_straight_line_is_pointed_out(lite):
    run = open_run(lite, "pond-strength")
    simulate(lite, run, 12, seed=1, noise=Noise(sd=1))
    made = report(lite, Selection(run, "simulated"))
    first, *others = fits = made.fits_of(made.measures[0])

    assert first.model != "chain"
    assert "they follow the model “Chain”" in made.notes[0]
    assert "Chain fits best as answers" in as_text(made)
    assert better_as_answers(fits) and not better_as_answers(others)

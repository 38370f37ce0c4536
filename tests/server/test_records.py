import copy
import json
import logging
from dataclasses import replace
from datetime import timedelta

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import update

from causelab.app.participation import enrol, score
from causelab.app.participation.record import person_with
from causelab.app.participation.score import catch_up
from causelab.app.store import records
from causelab.app.store.lines import rows_in
from causelab.app.store.tables import Records, now
from causelab.app.studies.load import study_text
from causelab.app.studies.paradigms import paradigm_named
from causelab.app.studies.score import Score
from tests.support.runs import open_run
from tests.support.visitor import Visitor, through_client

TABLES = ("plans", "records", "trials", "responses", "codes")


def scores(site):
    stored = site.rows("SELECT scores FROM trials ORDER BY participant_id, step")
    return [score for (lines,) in stored for score in rows_in(lines, Score)]


@pytest.fixture
def visitor(site):
    joined = site.visitor(open_run(site.database, "pond-classification"))
    joined.enrol()
    return joined


def rated(visitor):
    """The position of the first trial with a question."""
    return next(n for n, s in enumerate(visitor.steps) if s["kind"] == "trial" and s["questions"])


def test_a_repeat_gets_the_same_reply_and_a_conflict_is_refused(site, visitor):
    step = rated(visitor)
    assert visitor.save(step) == visitor.save(step) == (200, {"stored": step})
    stored = site.rows("SELECT * FROM records")
    assert visitor.save(step, visitor.records[step] | {"duration_ms": 1})[0] == 409
    assert site.rows("SELECT * FROM records") == stored
    assert len(stored) == 1


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda r: r["answers"][0].update(typed="101"), "from 0 to 100"),
        (lambda r: r["answers"][0].update(typed="nan"), "from 0 to 100"),
        (lambda r: r["answers"][0].update(typed="x" * 10_001), "at most 10000"),
        (lambda r: r.update(answers=[None]), "needs an answer"),
        (lambda r: r.update(answers=[]), "1 questions"),
        (lambda r: r.pop("viewing"), "lacks the viewing"),
        (lambda r: r["viewing"]["shown"].pop(), "one entry for each"),
        (lambda r: r["viewing"].update(ended=0), "after its end"),
        (lambda r: r.update(surprise=1), "surprise"),
    ],
)
def test_a_bad_record_is_refused_clearly_and_blocks_nothing(app, spoil, cause):
    visitor = Visitor(
        through_client(app), open_run(app.extensions["database"], "pond-classification")
    )
    visitor.enrol()
    bad = copy.deepcopy(visitor.records[rated(visitor)])
    spoil(bad)
    status, reply = visitor.save(rated(visitor), bad)
    assert status == 422
    assert cause in reply["error"]
    assert visitor.finish()["ending"] == "completed"


def test_limits_are_refused_quickly(app):
    visitor = Visitor(through_client(app), open_run(app.extensions["database"], "cab"))
    visitor.enrol()
    assert visitor.save(len(visitor.steps), {"answers": []})[0] == 422
    assert visitor.save(0, {"answers": ["x" * 1_000_000]})[0] == 413
    headers = {"Authorization": f"Bearer {visitor.token}"}
    for body in ("[" * 100_000, '{"answers": [{"typed": "\\ud800"}]}', b"\xff", ""):
        assert (
            app.test_client().put("/api/records/0", data=body, headers=headers).status_code == 422
        )


def test_no_code_or_model_output_comes_before_every_record(site, visitor):
    replies = [visitor.enrol(), *(visitor.save(n) for n in range(1, len(visitor.steps)))]
    assert visitor.ask("GET", "/api/ending") == (200, {"missing": [0]})
    visitor.save(0)
    code = visitor.ending()["exit"]["code"]
    assert len(code) == 8
    assert code not in str(replies)
    assert len(visitor.ending()["debrief"]["comparisons"]) == 6


def test_scores_do_not_depend_on_the_order_of_arrival(site, visitor):
    for step in reversed(range(len(visitor.steps))):
        visitor.save(step)
        catch_up(site.database)
    backwards = scores(site)
    with site.database.write() as connection:
        records.requeue_run(connection, visitor.run.id)
    catch_up(site.database)
    assert len(backwards) == 6 * len(visitor.run.study.models)
    assert scores(site) == backwards
    assert person_with(site.database, visitor.token).state == "finished"


@pytest.mark.parametrize("scored", [0, 6, 10])
def test_the_debrief_is_the_same_however_much_is_scored(site, visitor, scored):
    visitor.enrol()
    # Backwards, so that the first scores lack the training that they carry on from.
    for count, step in enumerate(reversed(range(len(visitor.steps))), 1):
        visitor.save(step)
        if count == scored:
            catch_up(site.database)
    debrief = visitor.ending()["debrief"]
    catch_up(site.database)
    assert visitor.ending()["debrief"] == debrief
    assert len({row["model"] for row in debrief["comparisons"]}) > 1


def test_a_score_is_for_the_timeline_as_it_was_shown(site, visitor):
    step = rated(visitor)
    late = copy.deepcopy(visitor.records[step])
    effects = [
        n for n, e in enumerate(visitor.steps[step]["timeline"]["events"]) if e["kind"] == "effect"
    ]
    late["viewing"]["shown"][effects[-1]] += 0.5
    visitor.save(step, late)
    catch_up(site.database)
    with site.database.write() as connection:
        on_time = json.dumps(visitor.records[step])
        shown = [score for score in scores(site) if score.model == "chain"]
        assert site.rows("SELECT flags FROM trials") == [("timing",)]
        connection.execute(update(Records).values(body=on_time, due=now()))
    catch_up(site.database)
    assert site.rows("SELECT flags FROM trials") == [("",)]
    assert [score for score in scores(site) if score.model == "chain"] != shown


def test_a_faulty_model_costs_only_its_own_scores_and_logs_no_answer(
    site, visitor, monkeypatch, caplog
):
    def broken(*_):
        raise ValueError("a private" + " answer")

    pond = paradigm_named("pond")
    models = [replace(m, predict=broken) if m.id == "chain" else m for m in pond.models]
    monkeypatch.setitem(vars(pond), "models", models)
    with caplog.at_level(logging.ERROR):
        ending = visitor.finish()
        catch_up(site.database)
    assert ending["exit"]["code"]
    assert "No answer was right or wrong" in ending["debrief"]["html"]
    scored = {score.model for score in scores(site)}
    assert scored == set(visitor.run.study.models) - {"chain"}
    assert person_with(site.database, visitor.token).state == "finished"
    assert "ValueError while scoring" in caplog.text
    assert "private answer" not in caplog.text


def test_failing_the_check_ends_the_study_and_frees_the_place(site, visitor):
    check = next(n for n, step in enumerate(visitor.steps) if step["kind"] == "check")
    wrong = [{"typed": str(int(right == 0))} for right in visitor.steps[check]["key"]]
    visitor.save(check, {"answers": wrong, "earlier_tries": [wrong]})
    assert visitor.ending() == {"missing": list(range(check))}
    for step in range(check):
        visitor.save(step)
    assert visitor.ending()["ending"] == "failed-check"
    assert visitor.ending()["exit"]["code"] is None
    catch_up(site.database)
    assert person_with(site.database, visitor.token).state == "failed-check"
    assert site.rows("SELECT sum(taken) FROM cells") == [(0,)]


def test_a_declared_rule_excludes_at_the_end(site, tmp_path):
    path = tmp_path / "strict.toml"
    path.write_text(study_text("cab") + '\n[[exclusions]]\nflag = "pasted"\n')
    visitor = site.visitor(open_run(site.database, path))
    visitor.enrol()
    visitor.records[rated(visitor)]["answers"][0]["pasted"] = True
    assert visitor.finish()["exit"]["code"]
    catch_up(site.database)
    person = person_with(site.database, visitor.token)
    assert (person.state, person.exclusion) == ("finished", "rule: pasted")


def test_withdrawal_erases_everything_and_late_records_stay_out(site, visitor):
    for step in range(len(visitor.steps) - 1):
        visitor.save(step)
    catch_up(site.database)
    assert scores(site)
    assert visitor.ask("POST", "/api/withdraw") == visitor.ask("POST", "/api/withdraw")
    assert visitor.save(len(visitor.steps) - 1)[0] == visitor.enrol()[0] == 410
    catch_up(site.database)
    assert [site.rows(f"SELECT * FROM {table}") for table in TABLES] == [[]] * len(TABLES)
    assert site.rows("SELECT state FROM participants") == [("withdrawn",)]
    assert site.rows("SELECT sum(taken) FROM cells") == [(0,)]


@pytest.mark.parametrize("resuming", [False, True])
def test_withdrawal_while_the_plan_is_being_built_leaves_no_plan(site, monkeypatch, resuming):
    visitor, build = site.visitor(open_run(site.database, "cab")), enrol.build_plan
    if resuming:
        visitor.enrol()

    def overtaken(*arguments):
        assert visitor.ask("POST", "/api/withdraw")[0] == 200
        return build(*arguments)

    monkeypatch.setattr(enrol, "build_plan", overtaken)
    assert visitor.enrol()[0] == 410
    assert site.rows("SELECT * FROM plans") == []


def test_a_batch_too_slow_for_its_claim_is_scored_in_parts(site, monkeypatch):
    run, derive = open_run(site.database, "cab"), score._derive_person
    for _ in range(4):
        site.visitor(run).finish()

    def slowly(*arguments):
        """Each person takes 5 s, and another scorer takes over whatever claim has lapsed."""
        clock[0] += timedelta(seconds=5)
        with site.database.single() as connection:
            records.claim(connection, score.BATCH, score.PATIENCE)
        return derive(*arguments)

    clock = [now()]
    monkeypatch.setattr(score, "_derive_person", slowly)
    for module in (score, records):
        monkeypatch.setattr(module, "now", lambda: clock[0])
    score.score_batch(site.database)
    assert site.rows("SELECT count(*) FROM participants WHERE state = 'finished'") == [(2,)]
    catch_up(site.database)
    assert site.rows("SELECT DISTINCT state FROM participants") == [("finished",)]


def test_one_participant_can_neither_read_nor_write_anothers_data(site, visitor):
    visitor.finish()
    stored = site.rows("SELECT * FROM records")
    hashed = site.rows("SELECT token_hash FROM participants")[0][0]
    other = site.visitor(visitor.run)
    for token in ("a" * 40, hashed, visitor.reference, ""):
        other.token = token
        assert other.save(0, visitor.records[0])[0] == 401
        for method, path in (("GET", "ending"), ("POST", "withdraw")):
            assert other.ask(method, f"/api/{path}")[0] == 401
    enrolled = site.visitor(visitor.run)
    assert enrolled.enrol()[1]["stored"] == []
    enrolled.ask("POST", "/api/withdraw")
    assert site.rows("SELECT * FROM records") == stored


AWKWARD = st.sampled_from(
    ["", "\0", "\ud800", "NaN", "-1", "0", "1e400", "٣", "1_0", 1e308, 2**70, 0]
)
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(max_size=8) | AWKWARD,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3)
    ),
    max_leaves=5,
)


def mutate(data, value):
    """The value with one part of it replaced."""
    if isinstance(value, dict | list) and value and data.draw(st.integers(0, 9)):
        key = data.draw(
            st.sampled_from(list(value if isinstance(value, dict) else range(len(value))))
        )
        changed = copy.copy(value)
        changed[key] = mutate(data, value[key])
        return changed
    return data.draw(AWKWARD | st.floats(0, 30) | JSON)


def test_fuzzed_requests_cause_no_fault(site, caplog):
    runs = [open_run(site.database, study) for study in ("pond-classification", "cab")]

    @settings(max_examples=60, suppress_health_check=list(HealthCheck))
    @given(st.data())
    def fuzz(data):
        visitor = site.visitor(data.draw(st.sampled_from(runs)))
        visitor.enrol()
        replies = [
            visitor.ask("PUT", f"/api/records/{step}", mutate(data, record))
            for step, record in enumerate(visitor.records)
        ]
        for path in (f"/s/{visitor.run.slug}/enrol", f"/s/{visitor.run.slug}/leave", "/api/read"):
            body = data.draw(st.sampled_from([{"typed": "1"}, {"ending": "no-consent"}]))
            replies.append(visitor.ask("POST", path, mutate(data, body)))
        for step in range(len(visitor.steps)):
            replies.append(visitor.save(step))
        replies.append(visitor.ask("GET", "/api/ending"))
        replies.append(
            visitor.ask("GET", f"/s/{data.draw(st.sampled_from(['%00', 'é', 'a' * 999]))}")
        )
        assert max(status for status, _ in replies) < 500

    fuzz()
    catch_up(site.database)
    assert caplog.text == ""
    assert site.rows("SELECT * FROM records WHERE due IS NOT NULL") == []

"""Making a run, changing it and paying its people."""

import html
import re

import pytest

from causelab.app.participation import standing
from causelab.app.participation.record import person_with
from causelab.app.participation.score import catch_up
from causelab.app.runs import run_named
from causelab.app.store import runs
from causelab.app.studies.load import study_text
from tests.support.admin import audited, rows_of, signed_in_client, text_of
from tests.support.runs import open_run
from tests.support.visitor import Visitor, through_client

SONA = "/services/SonaAPI.svc/WebstudyCredit?experiment_id=1&credit_token=t"
FORM = {
    "name": "Spring <b>run</b>",
    "target": "2",
    "lease_minutes": "30",
    "consent": "First line.\r\n\r\nSecond line.",
    "contact": "lab@example.org",
    "link.kind": "link",
    "prolific.kind": "prolific",
    "prolific.completed": "DONE42",
    "sona.kind": "sona",
    "sona.credit_url": f"https://lab.sona-systems.com{SONA}",
    "connect.completed": "typed, but Connect is not ticked",
}


def test_a_run_is_made_with_a_link_for_each_recruiter(db, client):
    form = FORM | {"presentation": "crossed", "slug": "spring"}
    page = client.post("/admin/new-run/cab", data=form, follow_redirects=True)
    run = run_named(db, "spring")
    assert (run.state, run.target, run.presentation) == ("draft", 2, "crossed")
    assert run.consent == "First line.\n\nSecond line."
    assert [recruiter["kind"] for recruiter in run.recruiters] == ["link", "prolific", "sona"]
    assert "http://localhost/s/spring?PROLIFIC_PID={{%PROLIFIC_PID%}}&" in text_of(page)
    assert "http://localhost/s/spring?survey_code=%SURVEY_CODE%" in text_of(page)
    assert "<b>run" not in page.text + client.get("/admin/").text
    assert client.post("/admin/new-run/cab", data=form).status_code == 409


@pytest.mark.parametrize(
    ("field", "typed", "said"),
    [
        ("name", " ", "Fill this in"),
        ("target", "a dozen", "valid integer"),
        ("target", "0", "greater than 0"),
        ("lease_minutes", "nan", "finite"),
        ("prolific.completed", "", "Fill this in"),
        ("sona.credit_url", "https://lab.sona-systems.com/webstudy_credit.aspx", "server-side"),
        ("sona.credit_url", f"https://example.org{SONA}", "CAUSELAB_CREDIT_HOSTS"),
    ],
)
def test_an_error_stands_at_its_field_and_nothing_typed_is_lost(db, client, field, typed, said):
    form = FORM | {field: typed}
    reply = client.post("/admin/new-run/cab", data=form)
    assert reply.status_code == 422
    ((at, message),) = re.findall(r'<p id="(.+?)-note" class="error">(.*?)</p>', reply.text)
    assert (at, said in message) == (field, True)
    assert all(value in html.unescape(reply.text) for value in form.values())
    with db.single() as connection:
        assert not runs.listed(connection)


def test_built_in_and_saved_studies_are_offered_but_never_a_file(db, client, tmp_path, monkeypatch):
    own = study_text("cab").replace('id = "cab"', 'id = "our-cab"')
    with db.write() as connection:
        runs.freeze(connection, "our-cab", own)
    offered = re.findall(r'href="(/admin/new-run/[^"]+)"', client.get("/admin/new-run").text)
    assert {"/admin/new-run/saved:our-cab", "/admin/new-run/blicket"} <= set(offered)
    client.post("/admin/new-run/saved:our-cab", data=FORM)
    assert run_named(db, "our-cab-1").study_text == own
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file.toml").write_text(own)
    assert client.get("/admin/new-run/file.toml").status_code == 404


def test_a_run_opens_only_on_real_consent_then_pauses_and_closes(db, client):
    client.post("/admin/new-run/cab", data=FORM | {"consent": "Run by [[whom]]."})
    refused = client.post("/admin/runs/cab-1/state/open", follow_redirects=True)
    assert "placeholder [[whom]]" in refused.text
    assert run_named(db, "cab-1").state == "draft"
    client.post("/admin/runs/cab-1/settings", data=FORM)
    for state in ("open", "paused", "closed"):
        before = client.get("/admin/runs/cab-1/revision").json
        page = client.post(f"/admin/runs/cab-1/state/{state}", follow_redirects=True)
        assert f"This run is {state}" in page.text
        after = client.get("/admin/runs/cab-1/revision").json
        assert after != before
        assert f'data-revision="{after["revision"]}"' in page.text
    assert audited(db)[0] == (client.name, "create run", "cab-1", "cab, version 1")
    assert audited(db)[-1][:3] == (client.name, "set run closed", "cab-1")


def test_previews_and_simulated_people_stay_apart_from_live_ones(app, db, client):
    run = open_run(db, "cab")
    root = f"/admin/runs/{run.slug}"
    previews = re.findall(r'href="/s/[\w-]+\?(preview=[^"]+)"', client.get(f"{root}/settings").text)
    visitors = [Visitor(through_client(app), run, query) for query in previews]
    for visitor in visitors:
        visitor.finish()
    assert [person_with(db, each.token).group for each in visitors] == list(run.design.groups)
    assert "Preview data" in text_of(client.get(f"{root}/participants"))

    assert client.post(f"{root}/simulate", data={"people": 10**6}).status_code == 422
    assert client.post(f"{root}/simulate", data={"people": 3}).location.endswith("=simulated")
    assert "Simulated data" in text_of(client.get(f"{root}/participants"))

    Visitor(through_client(app), run).finish()
    page = text_of(client.get(f"{root}/participants"))
    assert "Live data" in page
    assert "Live 1 Imported 0 Simulated 3 Preview 2" in page
    assert "Started 1 " in page
    assert visitors[0].reference not in page
    assert client.get(f"{root}/participants?source=all").status_code == 404


def test_someone_who_withdraws_after_finishing_is_still_owed(app, db, client):
    run = open_run(db, "cab")
    done, quitter = (Visitor(through_client(app), run) for _ in range(2))
    done.finish()
    quitter.enrol()
    catch_up(db)
    for visitor in (done, quitter):
        visitor.ask("POST", "/api/withdraw")
    rows = rows_of(client.get(f"/admin/runs/{run.slug}/payments.csv"))
    assert [(r["finished"], r["included"]) for r in rows] == [("TRUE", "FALSE"), ("FALSE", "FALSE")]


def test_finished_included_and_paid_are_separate_facts(on_both):
    db, client = on_both.extensions["database"], signed_in_client(on_both, "researcher")
    sona = {"kind": "sona", "credit_url": FORM["sona.credit_url"]}
    run = open_run(db, "cab", recruiters=[{"kind": "prolific", "completed": "C"}, sona])
    root = f"/admin/runs/{run.slug}/payments"
    queries = ["PROLIFIC_PID=-1-2", "PROLIFIC_PID=out", "survey_code=123", "PROLIFIC_PID=slow"]
    *done, slow = (Visitor(through_client(on_both), run, query) for query in queries)
    for visitor in done:
        visitor.finish()
    slow.enrol()
    catch_up(db)
    standing.exclude(db, person_with(db, done[1].token), "distracted", "test")

    def facts():
        columns = ("recruiter_id", "finished", "included", "paid", "credit")
        return [tuple(map(row.get, columns)) for row in rows_of(client.get(f"{root}.csv"))]

    def mark(recruiter, people, **more):
        return client.post(root, data={"recruiter": recruiter, "people": people, **more})

    assert "\n-1-2\nout</textarea>" in client.get(root).text
    refused = mark("prolific", "out\r\nnobody")
    assert "nobody. Nobody was marked" in refused.text
    assert "out\r\nnobody</textarea>" in refused.text
    assert {row[3] for row in facts()} == {"FALSE"}
    mark("prolific", "out")
    assert facts() == [
        ("'-1-2", "TRUE", "TRUE", "FALSE", ""),
        ("out", "TRUE", "FALSE", "TRUE", ""),
        ("123", "TRUE", "TRUE", "FALSE", "waiting"),
        ("slow", "FALSE", "FALSE", "FALSE", ""),
    ]
    assert (client.name, "mark paid", run.slug, done[1].reference) in audited(db)
    assert audited(db)[-1][:2] == (client.name, "export")
    mark("sona", "123")
    mark("prolific", "out", undo="")
    assert [row[3:] for row in facts()[1:3]] == [("FALSE", ""), ("TRUE", "granted")]
    assert client.get(f"{root}.csv").headers["Cache-Control"] == "no-store"

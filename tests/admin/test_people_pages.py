"""The count of a run's people, their list, and one person's pages."""

import html
import json
import re

from causelab.app.participation.record import person_with
from causelab.app.participation.score import catch_up
from causelab.app.simulate import simulate
from causelab.app.studies.analysis_plan import Flag
from causelab.app.studies.load import built_in_ids
from causelab.app.web.admin import _words
from causelab.app.web.admin._pages import Paging
from tests.support.admin import audited, signed_in_client, text_of
from tests.support.runs import open_run
from tests.support.visitor import Visitor, through_client


def listed(client, path, **query):
    return re.findall(r'<tr id="([A-Z-]+)"', client.get(path, query_string=query).text)


def test_everyone_is_counted_once_and_can_be_found(on_both, monkeypatch):
    db, client = on_both.extensions["database"], signed_in_client(on_both, "researcher")
    run = open_run(db, "cab", target=5, recruiters=[{"kind": "prolific", "completed": "C"}])
    path = f"/admin/runs/{run.slug}/participants"
    people = [Visitor(through_client(on_both), run, f"PROLIFIC_PID=Id_{n}") for n in range(6)]
    for visitor in people[:4]:
        visitor.finish()
    people[4].enrol()
    people[5].ask("POST", f"/s/{run.slug}/leave?{people[5].query}", {"ending": "no-consent"})
    catch_up(db)
    people[0].ask("POST", "/api/withdraw")
    references = [visitor.reference for visitor in people[:5]]
    client.post(f"{path}/{references[1]}/exclude", data={"reason": "Asked to be"})

    page = text_of(client.get(path))
    assert "Arrived 6 1 left before starting" in page
    assert "1 did not consent" in page
    assert "All 5 1 0 0 1 1 2 " in page
    assert "Included 2 of 10 wanted" in page
    assert "2 of 10 live, 1 in progress" in text_of(client.get("/admin/"))

    assert listed(client, path, q=f" {references[2].lower()} ") == [references[2]]
    assert listed(client, path, q="id_3") == [references[3]]
    assert listed(client, path, q="%") == []
    assert listed(client, path, status="excluded") == [references[1]]
    by_group = [listed(client, path, group=group) for group in run.design.groups]
    assert sorted(by_group[0] + by_group[1]) == sorted(references)
    assert client.get(path, query_string={"q": "\0"}).status_code == 422

    monkeypatch.setattr(Paging, "size", 2)
    pages = [listed(client, path, page=number) for number in (1, 2, 3, 10**30)]
    assert pages == [references[:2:-1], references[2:0:-1], references[:1], []]
    assert 'href="?q=id&amp;page=2"' in client.get(f"{path}?q=id").text


def test_excluding_restoring_and_erasing_are_audited(app, db, client):
    run = open_run(db, "cab", recruiters=[{"kind": "prolific", "completed": "C"}])
    visitor = Visitor(through_client(app), run, "PROLIFIC_PID=known-id")
    visitor.finish()
    catch_up(db)
    path = f"/admin/runs/{run.slug}/participants/{visitor.reference}"

    def act(action, reason=""):
        return client.post(f"{path}/{action}", data={"reason": reason}, follow_redirects=True)

    assert act("exclude", " ").status_code == 422
    assert "Excluded: &lt;i&gt;asleep" in act("exclude", "<i>asleep").text
    assert not person_with(db, visitor.token).usable
    restored = act("restore", "awake after all").text
    assert person_with(db, visitor.token).usable
    erased = act("erase").text
    for gone in ("known-id", "Answers beside predictions"):
        assert (gone in restored, gone in erased) == (True, False)
    assert client.get(f"{path}/steps/0").status_code == 404
    assert act("exclude", "again").status_code == 422
    assert audited(db)[-3:] == [
        (client.name, "exclude", visitor.reference, "<i>asleep"),
        (client.name, "restore", visitor.reference, "awake after all"),
        (client.name, "erase", visitor.reference, ""),
    ]
    assert client.get(path.replace(run.slug, open_run(db, "cab").slug)).status_code == 404


def test_a_trial_is_replayed_and_flagged_as_it_was_shown(app, db, client):
    run = open_run(db, "pond-classification")
    visitor = Visitor(through_client(app), run)
    visitor.enrol()
    step = next(n for n, record in enumerate(visitor.records) if "viewing" in record)
    viewing = visitor.records[step]["viewing"]
    viewing["shown"] = [time + 0.25 * n for n, time in enumerate(viewing["shown"])]
    viewing["ended"] += 0.25 * len(viewing["shown"])
    visitor.save(step)
    catch_up(db)
    path = f"/admin/runs/{run.slug}/participants/{visitor.reference}"
    assert "A delay was not shown as planned" in text_of(client.get(path))
    page = client.get(f"{path}/steps/{step}").text
    timeline = json.loads(html.unescape(re.search(r"data-timeline='(.*?)'", page)[1]))
    assert [event["time"] for event in timeline["events"]] == viewing["shown"]
    assert "Mistimed" in page


def test_every_studys_people_have_their_pages(db, client):
    for study in built_in_ids():
        run = open_run(db, study, "crossed")
        simulate(db, run, 1, seed=0)
        root = f"/admin/runs/{run.slug}"
        (reference,) = listed(client, f"{root}/participants")
        page = client.get(f"{root}/participants/{reference}").text
        assert re.search(r'<td class="number model nowrap">\s*[\w-]', page), study
        steps = re.findall(r'href="([^"]+/steps/\d+)[^>]+>(?:Replay|View)', page)
        for path in (*steps[1:4], steps[-1], f"{root}/settings", f"/admin/new-run/{study}"):
            assert client.get(path).status_code == 200, path


def test_every_flag_has_plain_words():
    assert set(_words.FLAGS) == {*Flag.__args__, "late"}

import codecs
import io
import zipfile

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from causelab.app.store import audit
from tests.files.studies import AWKWARD, awkward_run, rows
from tests.support.admin import sign_in, signed_in_client
from tests.support.runs import open_run


def test_downloads_are_marked_private_and_audited(app):
    database, client = app.extensions["database"], signed_in_client(app, "researcher")
    data = f"/admin/runs/{awkward_run(database).slug}/data"
    plain = client.get(f"{data}/participants.csv")
    assert plain.data.startswith(codecs.BOM_UTF8) and len(rows(plain.data)) == len(AWKWARD)
    assert "live-participants.csv" in plain.headers["Content-Disposition"]
    assert b"secret-id" not in plain.data
    assert b"secret-id" in client.get(f"{data}/participants.csv?recruiter_ids=yes").data
    with client.get(f"{data}/archive.zip") as archive:
        assert zipfile.ZipFile(io.BytesIO(archive.data)).testzip() is None
    assert plain.headers["Cache-Control"] == archive.headers["Cache-Control"] == "no-store"
    with database.single() as connection:
        assert [(entry.actor, entry.detail) for entry in audit.entries(connection, 0, 3)] == [
            (client.name, "live: the archive"),
            (client.name, "live: participants.csv, with recruiters' ids"),
            (client.name, "live: participants.csv"),
        ]


def test_a_run_with_nobody_still_downloads_and_a_missing_upload_is_refused(app):
    client = signed_in_client(app)
    data = f"/admin/runs/{open_run(app.extensions['database'], 'cab').slug}/data"
    assert rows(client.get(f"{data}/scores.csv").data) == []
    with client.get(f"{data}/archive.zip") as archive:
        assert archive.status_code == 200
    assert "Choose a CSV" in client.post(data).text


def test_a_researcher_fills_in_the_blank_sheet_mends_it_and_downloads_it(page, server):
    run = open_run(server.database, "cab")
    sign_in(page, server, "researcher")
    page.goto(f"{server.url}/admin/runs/{run.slug}/data")

    def download(control):
        with page.expect_download() as started:
            control.click()
        return started.value.path().read_bytes()

    def upload(content):
        file = {"name": "paper.csv", "mimeType": "text/csv", "buffer": content}
        page.get_by_label("CSV or xlsx file").set_input_files(file)
        page.get_by_role("button", name="Import").click()

    blank = download(page.get_by_role("link", name="blank sheet"))
    upload(blank.replace(b"chance,", b"chance,<b>41</b>"))
    expect(page.get_by_role("alert")).to_contain_text(
        "paper.csv, row 3: '<b>41</b>' is not a chance"
    )
    assert not Axe().run(page).violations_count
    upload(blank.replace(b"chance,", b"chance,41"))
    expect(page.get_by_text("Added 2 people")).to_be_visible()
    page.get_by_label("Include recruiters").check()
    people = rows(download(page.get_by_role("button", name="Download participants.csv")))
    assert [(p["recruiter_id"], p["source"]) for p in people] == [
        ("p1", "imported"),
        ("p2", "imported"),
    ]

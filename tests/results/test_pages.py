"""The Results and Power tabs."""

import base64
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from causelab.app.simulate import simulate
from causelab.app.studies.load import study_text
from tests.support.admin import sign_in, signed_in_client
from tests.support.results import CAB_COUNTS, answer_live, import_counts
from tests.support.runs import open_run

PATIENCE = 120_000
"""Milliseconds. The helper gives way to everything else on a busy machine."""


def picture(page, section):
    source = page.locator(f"#{section} img").get_attribute("src")
    return base64.b64decode(source.partition(",")[2]).decode()


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=name).click()
    return download.value.suggested_filename, Path(download.value.path()).read_bytes()


def assert_usable(page):
    found = Axe().run(page)
    assert not found.violations_count, found.generate_report()
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


@pytest.fixture
def signed_in(page, server):
    page.set_default_timeout(PATIENCE)
    sign_in(page, server)
    return page


def test_answers_appear_without_a_reload(signed_in, server):
    page, run = signed_in, open_run(server.database, "blicket", target=10)
    page.goto(f"{server.url}/admin/runs/{run.slug}/")
    expect(page.get_by_role("heading", name="No answers to show yet")).to_be_visible()
    page.evaluate("window.sameDocument = true")

    answer_live(server.database, run, finish=False)
    expect(page.locator("#answers")).to_have_text("4 answers.", timeout=PATIENCE)
    page.get_by_text("The numbers", exact=True).click()
    answer_live(server.database, run, finish=True)
    expect(page.locator("#included")).to_contain_text("1 of 20 live", timeout=PATIENCE)

    assert page.evaluate("window.sameDocument")
    expect(page.get_by_role("cell", name="needs two people", exact=True).first).to_be_visible()
    expect(page.locator("#headline")).to_have_text("Too few data to tell")
    expect(page.locator("#interim")).to_contain_text("19 short")
    assert "1 live participant, and 1 under way" in picture(page, "conditions")

    page.get_by_role("link", name="Every model").click()
    assert "every model" in picture(page, "conditions")
    page.get_by_role("link", name=run.study.measures[1].label).click()
    assert run.study.measures[1].label in picture(page, "conditions")


def test_the_verdict_the_tests_and_the_downloads(signed_in, server):
    page, run = signed_in, open_run(server.database, "cab")
    import_counts(server.database, run, CAB_COUNTS)
    page.goto(f"{server.url}/admin/runs/{run.slug}/")

    expect(page.locator("#headline")).to_have_text("The claim replicated")
    expect(page.locator("#tests tbody")).to_contain_text("χ²(2) = 11.55, p = .003")
    expect(page.locator("#models tbody tr").first).to_contain_text("Causal Bayes")
    assert page.locator("#conditions img").evaluate("image => image.naturalWidth") > 0
    name, svg = downloaded(page, "Download the conditions as SVG")
    assert name == f"{run.slug}-imported-answers-conditions.svg"
    assert b"47 imported participants" in svg
    assert downloaded(page, "Download the scatter plots as PDF")[1].startswith(b"%PDF")
    assert b'"statistic":11.54805' in downloaded(page, "Report as JSON")[1]
    assert_usable(page)


def test_power(signed_in, server):
    page, run = signed_in, open_run(server.database, "cab", target=48)
    page.goto(f"{server.url}/admin/runs/{run.slug}/power")
    page.get_by_label("Simulated studies").fill("20")
    page.get_by_role("button", name="Simulate").click()

    expect(page.locator("#power thead")).to_contain_text("With 48 in each", timeout=PATIENCE)
    expect(page.locator("#power tbody")).to_contain_text("100%")
    assert page.locator("body").get_attribute("data-revision") is None  # A refresh would rerun it.
    assert "Simulated people" in picture(page, "power")
    assert downloaded(page, "Download model recovery as PDF")[1].startswith(b"%PDF")
    assert_usable(page)


def test_bad_requests_get_words_and_a_studys_markup_stays_text(app, tmp_path):
    client, database = signed_in_client(app), app.extensions["database"]
    text = study_text("cab").replace('label = "Kind of answer"', 'label = "<b>it\'s</b> & more"')
    (file := tmp_path / "cab.toml").write_text(text.replace("More people", "<b>More</b> people"))
    run = open_run(database, file)
    simulate(database, run, 2, seed=0)
    base = f"/admin/runs/{run.slug}"

    assert "&lt;b&gt;More" in client.get(f"{base}/").text
    assert "&lt;b&gt;it" in client.get(f"{base}/figures/answers-conditions.svg").text
    for path, status, words in [
        ("/?measure=answer", 404, "did you mean"),
        ("/figures/answers-pie.svg", 404, "no such figure"),
        ("/figures/answers-conditions.svg?source=live", 404, "no data yet"),
        ("/power?origin=published&n=many", 422, "whole numbers"),
        ("/power?origin=published&n=1000000", 422, "causelab power"),
        ("/power?origin=published&sd=-1", 422, "SD must be"),
    ]:
        response = client.get(base + path)
        assert (response.status_code, words in response.text) == (status, True), path

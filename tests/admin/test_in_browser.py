"""The dashboard in Chromium, against gunicorn and Postgres."""

import csv
import re
from contextlib import closing

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from causelab.app.settings import Settings
from causelab.app.web import create_app
from tests.support.admin import sign_in, writers
from tests.support.player import take_part
from tests.support.runs import open_run
from tests.support.visitor import Visitor, over_http

expect.set_options(timeout=30_000)


@pytest.fixture
def dashboard(page, server):
    """A signed-in page. A script's error or a breach of the security policy fails the test."""
    problems = []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda said: "Security Policy" in said.text and problems.append(said.text))
    sign_in(page, server)
    yield page
    assert not problems


@pytest.fixture
def written(server):
    """A run with two written answers, and their writers."""
    app = create_app(Settings(server.database_url))
    with closing(app.extensions["database"]):
        return writers(app, server.database, ["The red lure", "A diver"])


def downloaded(page, file):
    with page.expect_download() as download:
        page.locator(f'[href*="/{file}.csv"], [formaction*="/{file}.csv"]').click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as saved:
        return list(csv.DictReader(saved))


@pytest.mark.parametrize("study", ["pond-classification", "cab"])
def test_a_participants_timings_answers_and_scores_reach_the_dashboard_and_the_csv(
    dashboard, browser, server, study
):
    page = dashboard
    page.get_by_role("link", name="New run").click()
    page.locator(".study", has=page.get_by_text(study, exact=True)).click()
    page.get_by_label("Consent text").fill("I agree to take part.")
    page.get_by_label("Contact").fill("lab@example.org")
    page.get_by_role("button", name="Create the run").click()
    page.get_by_role("button", name="Open the run").click()
    expect(page.get_by_text("This run is open")).to_be_visible()
    link = page.locator(".copyable code").inner_text()
    page.get_by_role("link", name="Participants").click()

    with browser.new_context() as own:
        tab, sent = own.new_page(), {}
        tab.on("request", lambda r: r.method == "PUT" and sent.update({r.url: r.post_data_json}))
        person = take_part(tab, link)
    watched = [record for record in sent.values() if record.get("viewing") and record["answers"]]
    typed = [record["answers"][0]["typed"] for record in watched]
    shown = [t for r in sent.values() if r.get("viewing") for t in r["viewing"]["shown"]]

    expect(page.locator(f"#{person.reference}")).to_contain_text("Included")
    page.get_by_role("link", name=person.reference).click()
    scored = page.locator("#answers tbody tr", has=page.locator("td.model:not(:empty)"))
    expect(scored.locator(".answer")).to_have_text(typed)
    predictions = scored.first.locator("td.model").all_inner_texts()
    first_scored = scored.first.locator("th").inner_text()
    scored.first.get_by_role("link").click()
    expect(page.locator("[data-seek]")).to_have_text(
        [f"{time:.3f}" for time in sorted(watched[0]["viewing"]["shown"])]
    )
    page.get_by_role("link", name="Results").click()
    expect(page.locator("#live img").first).to_be_visible()

    page.get_by_role("link", name="Data", exact=True).click()
    files = {
        name: downloaded(page, name) for name in ("participants", "responses", "events", "scores")
    }
    assert {row["participant"] for rows in files.values() for row in rows} == {person.reference}
    assert [float(row["shown"]) for row in files["events"]] == pytest.approx(shown)
    trials = {row["trial"] for row in files["scores"]}
    responses = [row for row in files["responses"] if row["trial"] in trials]
    assert [row["answer"] for row in responses] == typed
    assert [float(row["rt_ms"]) for row in responses] == pytest.approx(
        [record["answers"][0]["rt_ms"] for record in watched]
    )
    on_page = [float(re.findall(r"-?[\d.]+", cell)[-1]) for cell in predictions]
    in_file = [float(row["prediction"]) for row in files["scores"] if row["trial"] == first_scored]
    assert sorted(on_page) == pytest.approx(sorted(in_file), abs=0.05)


def test_a_page_follows_its_run_and_keeps_focus_typing_and_scroll(dashboard, server):
    page, run = dashboard, open_run(server.database, "pond-classification")
    first, second = (Visitor(over_http(server.url), run) for _ in range(2))
    first.enrol()
    page.goto(f"{server.url}/admin/runs/{run.slug}/participants")
    search = page.get_by_role("searchbox")
    search.fill("half typed")
    page.mouse.wheel(0, 200)
    page.wait_for_function("() => scrollY > 0")
    top = search.bounding_box()["y"]
    first.finish()
    expect(page.locator(f"#{first.reference}")).to_contain_text("Included")
    expect(search).to_be_focused()
    expect(search).to_have_value("half typed")
    assert page.evaluate("scrollY") > 0
    assert search.bounding_box()["y"] == pytest.approx(top, abs=1)

    page.get_by_role("link", name=first.reference).focus()
    second.enrol()
    expect(page.locator("#people tbody th")).to_have_text([second.reference, first.reference])
    expect(page.get_by_role("link", name=first.reference)).to_be_focused()

    page.context.set_offline(True)
    expect(page.locator("#stale")).to_contain_text("not answering")
    page.context.clear_cookies()
    page.context.set_offline(False)
    expect(page.locator("#stale")).to_contain_text("signed out")


def test_a_replay_scrubs_and_plays_and_erasing_asks_first(dashboard, server):
    page, run = dashboard, open_run(server.database, "pond-classification")
    visitor = Visitor(over_http(server.url), run)
    visitor.finish()
    page.goto(f"{server.url}/admin/runs/{run.slug}/participants/{visitor.reference}")
    page.get_by_role("link", name="Replay").first.click()
    canvas = page.locator("canvas")

    def exploding():
        middle = "c => c.getContext('2d').getImageData(c.width / 2, c.height * .528, 1, 1).data[2]"
        return canvas.evaluate(middle) < 120

    assert not exploding()
    effect = page.get_by_role("row", name="effect").first.get_by_role("button")
    effect.click()
    assert exploding()
    just_before = float(effect.get_attribute("data-seek")) - 0.001
    page.get_by_role("slider").fill(f"{just_before:.4f}".rstrip("0"))
    assert not exploding()
    page.get_by_role("button", name="Play").click()
    page.wait_for_function(
        "t => document.querySelector('[type=range]').value > t", arg=just_before + 0.1
    )

    page.get_by_role("link", name=visitor.reference).click()
    page.get_by_role("button", name="Erase").click()
    assert visitor.ending()["ending"] == "completed"
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Erase").click()
    expect(page.get_by_text("Withdrawn")).to_be_visible()


def test_a_rater_codes_by_keyboard(page, server, written):
    sign_in(page, server, "rater")
    expect(page.get_by_role("navigation", name="Main").get_by_role("link")).to_have_text(["Coding"])
    page.locator(f'a[href*="/{written[0].slug}?"]').click()

    def press(key):
        page.wait_for_load_state()
        with page.expect_navigation():
            page.keyboard.press(key)

    first = page.locator("blockquote").inner_text()
    press("1")
    expect(page.get_by_text("1 coded, 1 left")).to_be_visible()
    press("u")
    expect(page.locator("blockquote")).to_have_text(first)
    expect(page.get_by_text("Names the lure (your code)")).to_be_visible()
    press("2")
    press("2")
    expect(page.get_by_text("Nothing left to code")).to_be_visible()


def test_the_pages_are_accessible_and_fit_a_phone(dashboard, server, written):
    page, (run, visitors) = dashboard, written
    page.set_viewport_size({"width": 360, "height": 740})
    root = f"runs/{run.slug}"
    person = f"{root}/participants/{visitors[0].reference}"
    for path in (
        *("", "new-run", "accounts", "audit", "sign-in", f"coding/{run.slug}"),
        *(f"{root}/{tab}" for tab in ("settings", "payments", "coding")),
        *(f"{root}/participants?source=simulated", f"{root}/participants"),
        *(person, f"{person}/steps/2"),
    ):
        assert page.goto(f"{server.url}/admin/{path}").ok
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        found = Axe().run(page)
        assert not found.violations_count, f"{path}: {found.generate_report()}"

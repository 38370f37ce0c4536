"""A researcher at the editor, and a study whose every word tries to run."""

import json
import re
import secrets
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from causelab.app.authoring import library
from causelab.app.runs import run_to_fill
from causelab.app.simulate import simulate
from causelab.app.studies.messages import Messages
from tests.support.admin import sign_in
from tests.support.player import Participant, install_display

expect.set_options(timeout=30_000)


@pytest.fixture
def name():
    return f"own-{secrets.token_hex(4)}"


def replace(page, old, new):
    editor = page.get_by_role("textbox", name="The study file")
    editor.fill(editor.input_value().replace(old, new))


def preview(page, **condition):
    if condition:
        page.get_by_label("Condition").select_option(**condition)
    with page.context.expect_page() as opened:
        page.get_by_role("button", name="Preview").click()
    person = Participant(opened.value)
    return person.enrol_by(person.page.locator("main .actions .first").click)


def test_copy_edit_mend_save_preview_and_start_a_run(page, server, name):
    sign_in(page, server, "researcher")
    page.get_by_role("link", name="Studies").click()
    assert not Axe().run(page).violations_count
    page.get_by_role("link", name="Copy cab", exact=True).click()
    page.get_by_label("Id of your study").fill(name)
    page.get_by_role("button", name="Copy and edit").click()
    expect(page.get_by_role("heading", name="No mistakes")).to_be_visible()

    replace(page, "Because their paint had faded", "After years of sun")
    replace(page, "table = 0.2", "table = 20")
    page.get_by_role("button", name="Line 47").click()
    expect(page.locator(".faulty")).to_contain_text("table = 20")
    expect(page.locator(".faulty")).to_be_in_viewport()
    assert not Axe().run(page).violations_count
    page.keyboard.type(" # typed at the mistake")
    expect(page.locator(".faulty")).to_contain_text("table = 20 } # typed at the mistake")
    # The textarea wraps as the numbered lines under it do, so it never scrolls by itself.
    assert page.locator("#text").evaluate("area => area.scrollHeight == area.clientHeight")
    page.keyboard.press("Control+s")
    expect(page.get_by_role("alert")).to_contain_text("Not saved")

    replace(page, "table = 20", "table = 0.25")
    page.get_by_role("button", name="Save as a new version").click()
    expect(page.get_by_role("status")).to_contain_text("Saved as version 2")
    expect(page.get_by_role("row", name="Faded paint")).to_contain_text("34.62")
    assert page.get_by_alt_text("predictions").evaluate("image => image.naturalWidth")
    assert not Axe().run(page).violations_count
    assert "After years of sun" in json.dumps(preview(page, label="Faded paint").steps)

    page.get_by_role("link", name="Start a run").click()
    page.get_by_role("button", name="Create the run").click()
    page.wait_for_url(re.compile(f"/runs/{name}-2/"))


def test_nothing_typed_is_lost(page, server, name):
    sign_in(page, server)
    page.goto(f"{server.url}/admin/studies/cab/copy")
    page.get_by_label("Id of your study").fill(name)
    page.get_by_role("button", name="Copy and edit").click()
    expect(page.get_by_role("heading", name="No mistakes")).to_be_visible()
    replace(page, "minutes = 3", "minutes = 4")
    save, alert = page.get_by_role("button", name="Save as"), page.get_by_role("alert")

    page.context.set_offline(True)
    save.click()
    expect(alert).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    cookies = page.context.cookies()
    page.context.clear_cookies()
    save.click()
    expect(alert).to_contain_text("signed out")
    page.context.add_cookies(cookies)

    theirs = library.version_of(server.database, name).text + "# a colleague's\n"
    library.save(server.database, theirs, (name, 1), "a colleague")
    page.reload()
    expect(page.get_by_text("Your unsaved changes")).to_be_visible()
    save.click()
    expect(alert).to_contain_text("already has a version 2")
    save.click()
    expect(page.get_by_role("status")).to_contain_text("Saved as version 3")
    assert "minutes = 4" in library.version_of(server.database, name).text
    page.get_by_role("link", name="Edit", exact=True).click()
    expect(page.get_by_role("heading", name="No mistakes")).to_be_visible()
    expect(page.get_by_text("Your unsaved changes")).to_be_hidden()


LONG = (
    "\"'></textarea></title></script><img src=x onerror=ran=1 class=ran><script>ran=1</script> "
    "{{ 191*7 }} ${191*7} {% if %} [a](javascript:ran=1) ![b](x)"
)
MEDIUM, SHORT = "\"'><img src=x onerror=ran=1 class=ran>{{ 191*7 }}", '"><i class=ran>'
WATCH = """new MutationObserver(() => {
  if (document.querySelector(".ran, [onerror], [href^=javascript], img[src=x]")) window.ran = 1;
}).observe(document, { subtree: true, childList: true });"""


def hostile_study(name):
    text = Path(__file__).with_name("hostile.toml").read_text().replace("hostile", name, 1)
    text += "[messages]\n" + "".join(f'{key} = "LONG"\n' for key in Messages.model_fields)
    for mark, words in {"LONG": LONG, "MEDIUM": MEDIUM, "SHORT": SHORT}.items():
        text = text.replace(mark, json.dumps(words)[1:-1])
    return text


def shown(page):
    """The page's text, none of which has run."""
    assert page.evaluate("window.ran") is None, page.url
    text = page.locator("body").inner_text()
    assert "1337" not in text, page.url
    return text


def test_a_study_file_runs_nothing_on_any_page(browser, server, name):
    text = hostile_study(name)
    # With the content security policy off, only the escaping stands in the way.
    with browser.new_context(bypass_csp=True) as context:
        context.add_init_script(WATCH)
        page = context.new_page()
        sign_in(page, server)
        page.goto(f"{server.url}/admin/studies")
        file = {"name": f"{SHORT}.toml", "mimeType": "text/plain", "buffer": text.encode()}
        page.get_by_label("Upload a study file").set_input_files(file)
        page.get_by_role("button", name="Open in the editor").click()
        expect(page.get_by_role("heading", name="No mistakes")).to_be_visible()
        assert page.locator("#text").input_value() == text
        page.locator("#text").fill(f"{json.dumps(LONG)} = 1\n{text}")
        expect(page.get_by_role("button", name="Line 1")).to_contain_text(LONG)
        shown(page)
        page.locator("#text").fill(text)
        page.get_by_role("button", name="Save as").click()
        expect(page.get_by_role("heading", level=1)).to_have_text(LONG)

        install_display(context, hz=10, paint=True)
        person = preview(page)
        for position in range(len(person.steps)):
            assert person.position == position
            assert LONG in shown(person.page)
            person.do_step(position)
        person.page.wait_for_selector("#completed ~ div .debrief", state="attached")
        assert LONG in shown(person.page)
        assert not person.errors

    run = run_to_fill(server.database, text)
    simulate(server.database, run, 12, seed=1)
    tabs = ["", "participants", "coding", "power", "data", "settings"]
    paths = [
        *("", "studies", f"studies/{name}", f"studies/{name}/copy", f"studies/{name}/edit"),
        *("new-run", f"new-run/saved:{name}", "audit"),
        *(f"runs/{run.slug}/{tab}?source=simulated" for tab in tabs),
        f"runs/{run.slug}/participants/{person.reference}",
    ]
    with browser.new_context(bypass_csp=True) as context:
        context.add_init_script(WATCH)
        sign_in(page := context.new_page(), server)
        for path in paths:
            assert page.goto(f"{server.url}/admin/{path}").ok, path
            assert LONG in shown(page) or path == "audit", path

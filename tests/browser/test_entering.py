"""The way in: devices, consent, links and shared computers."""

import pytest
from playwright.sync_api import expect

from causelab.app.participation.recruiters import Connect, Prolific, Sona
from causelab.app.runs import RunOptions, change_run, set_state
from causelab.app.settings import Settings
from causelab.app.store import runs
from causelab.app.web import create_app
from causelab.app.web.preview import preview_url
from tests.support.postgres import free_port
from tests.support.server import Server, eventually

PROLIFIC = Prolific(
    completed="DONE", no_consent="NO", incompatible_device="DEVICE", screened_out="FULL"
)
BLOCKED_STORAGE = "Object.defineProperty(window, 'localStorage', {get() { throw new Error() }})"
OLD_BROWSER = """delete CanvasRenderingContext2D.prototype.roundRect;
delete Element.prototype.replaceChildren;"""


@pytest.fixture
def prolific(link):
    return lambda **options: link(recruiters=[PROLIFIC], **options) + "?PROLIFIC_PID=p1"


@pytest.fixture
def nobody_enrolled(link, server):
    def check():
        with server.database.single() as connection:
            return not runs.has_people(connection, link.run.id, "live")

    return check


def test_looking_and_declining_take_no_place(prolific, page, nobody_enrolled):
    page.goto(prolific())
    page.get_by_text("I do not agree").click()
    expect(page.locator("code")).to_have_text("NO")
    assert nobody_enrolled()


@pytest.mark.parametrize("fault", [BLOCKED_STORAGE, OLD_BROWSER], ids=["storage", "old"])
def test_an_unfit_browser_leaves_before_assignment(fault, prolific, page, nobody_enrolled):
    page.add_init_script(fault)
    page.goto(prolific())
    expect(page.locator("main")).to_contain_text("needs a recent browser")
    page.get_by_text("Leave the study").click()
    expect(page.locator("code")).to_have_text("DEVICE")
    assert nobody_enrolled()


def test_without_javascript_the_page_says_so(link, person):
    page = person(java_script_enabled=False).page
    page.goto(link())
    expect(page.get_by_text("needs a recent browser")).to_be_visible()
    expect(page.get_by_text("lab@example.org")).to_be_visible()


def test_a_narrow_window_can_leave_or_be_widened(prolific, person, nobody_enrolled):
    page = person(viewport={"width": 360, "height": 640}).page
    page.goto(prolific(top="quality.min_width = 600"))
    page.get_by_text("Leave the study").click()
    expect(page.locator("code")).to_have_text("DEVICE")
    assert nobody_enrolled()

    page.reload()
    expect(page.locator("main")).to_contain_text("too narrow")
    page.set_viewport_size({"width": 640, "height": 360})
    expect(page.get_by_role("button", name="I agree to take part")).to_be_visible()


def test_no_scene_starts_in_a_window_that_has_since_narrowed(link, person):
    someone = person(viewport={"width": 844, "height": 390})
    someone.join(link(top="quality.min_width = 600")).play_until(lambda step: "timeline" in step)
    curtain = someone.page.locator(".curtain")
    someone.page.set_viewport_size({"width": 390, "height": 844})
    expect(curtain).to_contain_text("too narrow")
    expect(curtain.get_by_role("button")).to_have_count(0)
    someone.page.set_viewport_size({"width": 844, "height": 390})
    expect(curtain).to_have_text("Start")
    expect(someone.finish().page.locator("code")).to_be_visible()


def test_a_paused_run_turns_newcomers_away_and_lets_others_finish(prolific, link, person, server):
    url = prolific()
    early, reading, late = person().join(url), person().page, person().page
    reading.goto(f"{url}b")
    set_state(server.database, link.run, "paused", "test")
    reading.click("main .first")
    late.goto(f"{url}c")
    for page in (reading, late):
        expect(page.locator("code")).to_have_text("FULL")
    assert early.reload().finish().page.inner_text("code") == "DONE"


def test_the_same_id_in_another_browser_gets_a_clear_page(prolific, person):
    url = prolific()
    person().join(url)
    page = person().join(url).page
    expect(page.locator("main")).to_contain_text("started this study in another browser")


def test_consent_that_changed_while_it_was_read_is_asked_again(link, page, server, nobody_enrolled):
    page.goto(link())
    changed = RunOptions(name="Run", consent="New terms.", contact="lab@example.org")
    change_run(server.database, link.run, changed, "test")
    page.click("main .first")
    expect(page.locator("main")).to_contain_text("New terms.")
    assert nobody_enrolled()


def test_an_unfilled_placeholder_gets_the_mend(link, page):
    page.goto(PROLIFIC.link(link(recruiters=[PROLIFIC])))
    expect(page.locator("main")).to_contain_text("Open the study from its page on Prolific")


def test_each_recruiter_has_its_exit_and_only_a_plain_link_restarts(link, person):
    back = "https://example.org/back"
    credit = "http://127.0.0.1/services/SonaAPI.svc/WebstudyCredit?experiment_id=1&credit_token=t"
    url = link(recruiters=[Connect(completed=back), Sona(credit_url=credit)])
    someone = person()
    page = someone.join(f"{url}?participantId=c1").finish().page
    assert page.locator("main a").first.get_attribute("href") == back
    someone.join(f"{url}?survey_code=123").finish()
    expect(page.locator("main")).to_contain_text("credit will be granted")
    assert page.locator(".next-person").count() == 0


def test_a_shared_computer_starts_the_next_person(link, person, row):
    someone = person().join(link()).finish()
    first = eventually(lambda: row(someone).state == "finished" and row(someone))
    someone.page.click(".next-person button")
    someone.enrol_by(someone.page.locator("main .actions .first").click)
    assert someone.position == 0
    assert row(someone).id != first.id


@pytest.mark.parametrize("ending", ["failed-check", "withdrawn"])
def test_only_a_shared_link_offers_a_restart_after_an_early_end(ending, link, person):
    someone, url = person(), link()
    page = someone.join(url).page
    check = someone.play_until(lambda step: step["kind"] == "check")
    if ending == "withdrawn":
        page.click("#withdraw")
        page.click("#erase")
    else:
        for _ in range(2):
            someone.answer(check, wrongly=True)
    expect(page.locator(f"#{ending}")).to_be_visible()
    assert page.locator(".next-person").count() == 0

    page.goto(f"{url}?shared")
    page.click(".next-person button")
    expect(page.get_by_role("button", name="I agree to take part")).to_be_visible()
    assert page.url.endswith("?shared")


def test_a_preview_is_labelled_and_starts_afresh(link, person, server, row, nobody_enrolled):
    link()
    app = create_app(Settings(server.database_url))
    with app.test_request_context():
        url = server.url + preview_url(link.run, next(iter(link.run.design.groups)))
    app.extensions["database"].close()
    someone = person().join(url)
    first = someone.reference
    someone.do_step(0)
    assert (someone.reload().reference, someone.position) == (first, 1)
    expect(someone.page.locator("header")).to_contain_text("Preview")
    assert someone.join(url).reference != first
    assert row(someone).source == "preview"
    assert nobody_enrolled()


def test_every_request_stays_under_a_path_prefix(link, person, server):
    link()
    someone, asked, port = person(), [], free_port()
    public = f"http://127.0.0.1:{port}/lab"
    prefixed = Server(server.database_url, CAUSELAB_PUBLIC_URL=public)
    prefixed.port = port
    someone.page.on("request", lambda request: asked.append(request.url))
    with prefixed:
        someone.join(f"{public}/s/{link.run.slug}").finish()
    assert [url for url in asked if not url.startswith(f"{public}/")] == []


def test_the_first_pond_trial_comes_in_under_39_kb_from_one_host(link, person, server):
    someone = person()
    someone.page.context.new_cdp_session(someone.page).send("Network.clearBrowserCache")
    someone.join(link("pond-classification")).play_until(lambda step: "timeline" in step)
    loaded = someone.page.evaluate(
        """["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type))
        .map(({ name, encodedBodySize }) => [name, encodedBodySize])"""
    )
    assert all(name.startswith(server.url) for name, _ in loaded)
    assert 20_000 < sum(size for _, size in loaded) < 39_000

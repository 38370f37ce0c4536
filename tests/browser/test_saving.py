"""Nothing is lost or doubled, whatever the network, the server or the person does."""

import pytest
from playwright.sync_api import expect

from causelab.app.participation.recruiters import Prolific
from tests.support.server import eventually

CHECK, POND, LAST = 1, 2, 3
RECORDS = "**/api/records/*"
PROLIFIC = Prolific(completed="DONE", failed_check="FAILED")


def drop(route):
    route.abort()


def refuse(route):
    route.fulfill(status=422, json={"error": "No.", "kind": "Refusal"})


def test_no_code_comes_until_the_last_record_is_stored(link, person, stored):
    someone = person()
    page, replies = someone.page, []
    someone.join(link(recruiters=[Prolific(completed="SECRET42")]) + "?PROLIFIC_PID=p1")
    page.on("response", lambda reply: replies.append(reply))
    page.route(f"**/api/records/{LAST}", lambda route: route.fulfill(status=502, body="Gateway"))
    someone.play_steps()

    expect(page.locator("#trouble")).to_contain_text("will keep trying")
    expect(page.locator("h1")).to_have_text("Saving your answers…")
    expect(page.locator("footer")).to_contain_text("lab@example.org")
    expect(page.locator("footer")).to_contain_text(someone.reference)
    assert "SECRET42" not in page.content() + "".join(reply.text() for reply in replies)

    page.unroute_all()
    expect(page.locator("code")).to_have_text("SECRET42")
    expect(page.locator("#trouble")).to_be_hidden()
    expect(page.locator(".debrief")).to_contain_text("The lure did it.")
    assert page.locator("main a").first.get_attribute("href").endswith("?cc=SECRET42")
    assert len(stored(someone).records) == 4


def test_records_outlive_a_dropped_network_and_a_closed_tab(link, person, stored):
    someone, url = person(), link()
    context = someone.join(url).page.context
    assert someone.position == 0
    context.set_offline(True)
    someone.play_until(lambda step: step["title"] == "Last questions")
    # Chromium lets a closing tab back online, and a retry could then slip out.
    someone.page.evaluate("() => void (window.fetch = () => new Promise(() => {}))")
    someone.page.close()
    assert stored(someone).records == {}

    context.set_offline(False)
    again = someone.in_new_tab(url)
    assert (again.reference, again.steps, again.position) == (someone.reference, someone.steps, 3)
    records = stored(again.finish()).records
    assert [records[step].viewings for step in range(4)] == [1, 1, 1, 2]


def test_a_whole_study_can_be_done_offline(link, person, stored):
    someone = person().join(link())
    assert someone.position == 0
    someone.page.context.set_offline(True)
    someone.play_steps()
    expect(someone.page.locator("h1")).to_have_text("Saving your answers…")
    someone.page.context.set_offline(False)
    expect(someone.page.locator("code")).to_be_visible()
    assert stored(someone).records[LAST].answers[0].typed == "25"


def test_lost_replies_give_one_place_and_one_record_each(link, person, stored):
    lost = set()

    def lose_first_reply(route):
        if route.request.url in lost:
            return route.continue_()
        lost.add(route.request.url)
        lost_replies.append(route.fetch().json())
        return route.abort()

    someone, lost_replies = person(), []
    for requests in (RECORDS, "**/enrol"):
        someone.page.route(requests, lose_first_reply)
    someone.join(link()).finish()
    assert len(lost) == 5
    assert lost_replies[0]["reference"] == someone.reference
    assert [record.viewings for record in stored(someone).records.values()] == [1] * 4


def test_a_reload_resumes_the_same_step_and_is_logged(link, person, stored):
    someone = person().join(link())
    steps = someone.steps
    someone.play_until(lambda step: "timeline" in step)
    assert someone.reload().position == POND
    someone.start(pause_after=3)
    assert (someone.reload().position, someone.steps) == (POND, steps)
    record = stored(someone.finish()).records[POND]
    assert record.viewings == 2
    assert record.gap_ms > 0

    code = someone.page.inner_text("code")
    someone.reload()
    expect(someone.page.locator("code")).to_have_text(code)


def test_a_reload_gives_no_new_tries_at_a_check(link, person, stored, row):
    someone = person().join(link(recruiters=[PROLIFIC]) + "?PROLIFIC_PID=p1")
    page = someone.page
    someone.do_step(0)
    someone.answer(CHECK, wrongly=True)
    expect(page.locator("h1 + .notice")).to_be_focused()
    someone.reload()
    expect(page.locator("main")).to_contain_text("Tries left: 1")
    expect(page.locator("main")).to_contain_text("You will watch a pond.")
    someone.answer(CHECK, wrongly=True)
    expect(page.locator("code")).to_have_text("FAILED")
    someone.reload()
    expect(page.locator("code")).to_have_text("FAILED")
    assert len(stored(someone).records[CHECK].earlier_tries) == 1
    eventually(lambda: row(someone).state == "failed-check")


@pytest.mark.parametrize("refusals", [1, None], ids=["once", "always"])
def test_a_refused_record_blocks_nothing_and_is_played_once_more(refusals, link, person, stored):
    someone = person()
    page = someone.page
    page.route(f"**/api/records/{POND}", refuse, times=refusals)
    someone.join(link()).play_steps()
    assert someone.position == POND
    assert sorted(stored(someone).records) == [0, CHECK, LAST]

    someone.do_step(POND)
    if refusals:
        expect(page.locator("code")).to_be_visible()
        assert stored(someone).records[POND].viewings == 2
    else:
        expect(page.locator("main")).to_contain_text("could not be saved")
        expect(page.locator("footer")).to_contain_text(someone.reference)


def test_a_second_tab_takes_over_and_the_first_can_take_it_back(link, person, stored):
    first, url = person(), link()
    first.join(url).play_until(lambda step: "timeline" in step)
    second = first.in_new_tab(url)
    expect(first.page.locator("h1")).to_have_text("The study is open in another tab")
    assert (second.reference, second.position) == (first.reference, POND)
    second.do_step(POND)

    first.enrol_by(first.page.get_by_text("Continue here").click)
    expect(second.page.locator("h1")).to_have_text("The study is open in another tab")
    assert first.position == LAST
    assert len(stored(first.finish()).records) == 4


def test_six_clicks_give_one_record_and_skip_no_page(link, person):
    twin = 'kind = "page"\ntitle = "Twin"\ntext = "Read this."'
    someone = person().join(link(end="".join(f'[[steps]]\nid = "p{n}"\n{twin}\n' for n in (1, 2))))
    page, sent = someone.page, []
    position = someone.play_until(lambda step: step["title"] == "Twin")
    page.on("request", lambda request: sent.append(request.url.rpartition("/api/")[2]))
    page.locator("form button").click(click_count=6, delay=20)
    assert someone.position == position + 1
    someone.finish()
    assert sent.count(f"records/{position}") == sent.count("ending") == 1


def test_withdrawing_needs_confirming_and_outlasts_a_lost_network(link, person, row):
    someone = person().join(link())
    page = someone.page
    someone.play_until(lambda step: "timeline" in step)
    page.click("#withdraw")
    page.click("#stay")
    page.route("**/api/**", drop)
    someone.do_step(POND)
    page.click("#withdraw")
    page.click("#erase")
    expect(page.locator("h1")).to_have_text("One moment…")
    assert row(someone).state == "working"

    page.unroute_all()
    page.reload()
    expect(page.locator("#withdrawn")).to_be_visible()
    assert row(someone).state == "withdrawn"
    kept = page.evaluate("Object.values(localStorage)")
    assert ["answers" in state for state in kept if someone.reference in state] == [False]


def test_withdrawing_during_a_scene_or_after_the_end_takes_the_page(link, person, row):
    url = link()
    midway, finished = person().join(url), person().join(url).finish()
    midway.play_until(lambda step: "timeline" in step)
    midway.start(pause_after=3)
    for someone in (midway, finished):
        someone.page.click("#withdraw")
        someone.page.click("#erase")
        someone.page.evaluate("display.runUntil(Infinity)")
        expect(someone.page.locator("#withdrawn")).to_be_visible()
        assert someone.page.locator("code, canvas").count() == 0
        assert (row(someone).state, someone.errors) == ("withdrawn", [])


def test_a_scene_that_fails_to_load_gives_a_way_on(link, person):
    someone = person()
    someone.page.route("**/scenes/pond.js", drop, times=1)
    someone.join(link())
    someone.enrol_by(someone.page.get_by_role("button", name="Try again").click)
    assert someone.position == 0

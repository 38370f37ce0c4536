"""Keyboards, fingers, small and zoomed screens, other scripts and screen readers."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from causelab.app.studies.messages import Messages

PHONE = {
    "viewport": {"width": 360, "height": 640},
    "device_scale_factor": 3,
    "is_mobile": True,
    "has_touch": True,
}
ZOOMED = {"viewport": {"width": 640, "height": 360}, "device_scale_factor": 2}
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


def test_axe_finds_nothing_serious_on_any_kind_of_page(link, person, server):
    someone = person()
    page, axe = someone.page, Axe()

    def check(selector):
        page.wait_for_selector(selector)
        found = axe.run(page).response["violations"]
        assert [v for v in found if v["impact"] in ("serious", "critical")] == []

    page.goto(f"{server.url}/s/nowhere")
    check("h1")
    page.goto(url := link())
    check("main .actions")
    someone.join(url).do_step(0)
    someone.answer(1, wrongly=True)
    check("h1 + .notice")
    someone.answer(1)
    check(".curtain")
    someone.do_step(2)
    page.get_by_role("textbox", name="rain").fill("0.5")
    page.click("form .actions button")
    check("fieldset fieldset")
    someone.finish()
    check(".debrief")
    page.click("#withdraw")
    check("dialog[open]")
    for study in ("pond-discovery", "cab"):
        someone.join(link(study)).play_until(lambda step: "timeline" in step)
        someone.start(pause_after=8)
        check(".playing")


def test_the_keyboard_alone_is_enough(link, person, stored):
    someone = person()
    page = someone.page

    def press(heading, *keys):
        expect(page.get_by_role("heading", name=heading)).to_be_focused()
        for key in keys:
            page.keyboard.press(key)

    page.goto(link())
    someone.enrol_by(lambda: press("Before you begin", "Tab", "Enter"))
    press("What you will do", "Tab", "Enter")
    press("A quick check", "Tab", "ArrowDown", "Tab", "Space")
    press("The pond", "Tab", "Space")
    expect(page.locator("form")).to_be_focused()
    for key in ("Tab", "End", "ArrowLeft", "Tab", "Enter"):
        page.keyboard.press(key)
    press("Last questions", "Tab", "9", "Enter")
    press("Thank you")
    records = stored(someone).records
    assert [records[step].answers[0].typed for step in (1, 2, 3)] == ["1", "99", "9"]


@pytest.mark.parametrize(("direction", "low", "high"), [("ltr", 65, 85), ("rtl", 15, 35)])
def test_a_finger_is_enough_in_either_direction(direction, low, high, link, person, stored):
    someone = person(**PHONE)
    page = someone.page
    page.goto(link(top=f'direction = "{direction}"'))
    someone.enrol_by(page.locator("main .first").tap)
    page.tap("form button")
    page.get_by_text("A pond", exact=True).tap()
    page.tap("form button")
    page.tap(".curtain button")
    slider = page.get_by_role("slider")
    slider.tap(position={"x": 0.75 * slider.bounding_box()["width"], "y": 15})
    assert page.locator("canvas").evaluate("(canvas) => canvas.width / canvas.clientWidth") == 3
    page.tap("form button")
    assert low < int(stored(someone.finish()).records[2].answers[0].typed) < high


@pytest.mark.parametrize(
    ("study", "device"),
    [("cab", PHONE), ("cab", ZOOMED), ("pond-discovery", ZOOMED)],
    ids=["phone", "zoomed story", "zoomed game"],
)
def test_a_scene_plays_fully_in_view_and_nothing_overflows(study, device, link, person):
    someone = person(5, **device).join(link(study))
    page = someone.page
    position = someone.play_until(lambda step: "timeline" in step)
    someone.start(pause_after=42)
    for part in page.locator("canvas, .game button, .captions > :last-child").all():
        expect(part).to_be_in_viewport(ratio=0.99)
    assert page.evaluate(OVERFLOW) <= 0
    page.evaluate("display.runUntil(Infinity)")
    someone.answer(position)
    someone.finish()
    assert page.evaluate(OVERFLOW) <= 0


def test_a_study_can_reword_everything_and_is_kept_from_translation(link, person):
    reworded = "\n".join(f'messages.{name} = "מילה"' for name in Messages.model_fields)
    someone = person()
    url = link(top=f'language = "he"\ndirection = "rtl"\n{reworded}', consent="כן")
    page, words = someone.page, set()
    someone.join(url)
    for position in range(4):
        assert someone.position == position
        words |= set(re.findall("[A-Za-z]+", page.inner_text("body")))
        someone.do_step(position)
    page.wait_for_selector(".debrief")
    page.click("#withdraw")
    words |= set(re.findall("[A-Za-z]+", page.inner_text("body")))

    own = " ".join([link.run.study_text, link.run.study.public_title, page.inner_text("code")])
    assert words <= set(re.findall("[A-Za-z]+", own))
    root = page.evaluate(
        "(({lang, dir, translate}) => [lang, dir, translate])(document.firstElementChild)"
    )
    assert root == ["he", "rtl", False]

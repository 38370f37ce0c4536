"""Each kind of question, and what is logged about the answering."""

import pytest
from playwright.sync_api import expect

from tests.support.server import eventually

LAST = 3


@pytest.fixture
def asked(link, person):
    """Someone at the last page, with its percent, text, number and slider."""
    someone = person().join(link())
    someone.play_until(lambda step: step["title"] == "Last questions")
    return someone


@pytest.fixture
def answers(asked, stored):
    def submitted():
        asked.submit()
        expect(asked.page.locator("code")).to_be_visible()
        return stored(asked).records[LAST].answers

    return submitted


def test_blank_and_unclear_answers_are_asked_again_on_the_spot(asked, answers):
    page = asked.page
    chance, age = page.get_by_role("textbox", name="rain"), page.get_by_role("spinbutton")
    for typed, complaint in [("", "Please answer"), ("dunno", "could not read"), ("140", "0 to")]:
        chance.fill(typed)
        chance.press("Enter")
        expect(page.locator("#error-0")).to_contain_text(complaint)
    chance.fill("0.25")
    age.fill("7")
    age.press("Enter")
    expect(page.locator("#error-2")).to_contain_text("from 16 to 120")
    expect(page.get_by_label("25%", exact=True)).to_be_focused()
    expect(page.locator("#error-0")).to_be_empty()
    page.get_by_label("25%", exact=True).check()
    age.fill("")
    percent, *blanks = answers()
    assert (percent.typed, percent.meant, blanks) == ("0.25", "25%", [None] * 3)


def test_changing_an_ambiguous_answer_drops_what_it_meant(asked, answers):
    chance = asked.page.get_by_role("textbox", name="rain")
    chance.fill("0.25")
    chance.press("Enter")
    asked.page.get_by_label("0.25%").check()
    asked.page.evaluate("display.skip(1500)")
    chance.fill("1 in 4")
    percent = answers()[0]
    assert (percent.typed, percent.meant) == ("1 in 4", None)
    assert 1500 <= percent.rt_ms <= 1700


def test_any_text_arrives_whole_and_paste_and_scripts_are_flagged(asked, answers, row, stored):
    page, text = asked.page, 'NA, "=1+1"\n<b>שלום</b> 😀'
    asked.fill_in(LAST)
    page.locator("textarea").evaluate(
        """(box, text) => {
          box.value = `${text}\\ud83d\\0${"x".repeat(20_000)}`;
          box.dispatchEvent(new Event("paste", {bubbles: true}));
          box.dispatchEvent(new Event("input", {bubbles: true}));
        }""",
        text,
    )
    comment = answers()[1]
    assert comment.typed.rstrip("x") == f"{text}\ufffd\ufffd"
    assert comment.pasted
    expect(page.locator(".debrief")).to_be_visible()
    eventually(lambda: row(asked).state == "finished")
    assert {"pasted", "automated"} <= set(row(asked).flags.split())
    assert row(asked).exclusion is None


def test_only_scripted_input_counts_as_automation(link, person, stored):
    someone = person()
    someone.page.add_init_script("Object.defineProperty(navigator, 'webdriver', {value: false})")
    someone.join(link()).page.locator("form button").evaluate("(button) => button.click()")
    for position in (1, 2):
        someone.do_step(position)
    records = stored(someone.finish()).records
    assert [records[step].automated for step in range(3)] == [True, False, False]


def test_a_slider_has_no_value_until_it_is_touched(link, person, stored):
    someone = person().join(link())
    page = someone.page
    position = someone.play_until(lambda step: "timeline" in step)
    someone.start()
    page.click("form .actions button")
    slider = page.get_by_role("slider")
    expect(page.locator(".error")).to_have_text("Please answer this question.")
    expect(slider).to_be_focused()
    expect(slider).to_have_attribute("aria-valuetext", "Choose a point on the line")
    slider.click()
    someone.submit()

    someone.fill_in(LAST)
    page.get_by_text("Clear").click()
    someone.submit()
    expect(page.locator("code")).to_be_visible()
    records = stored(someone).records
    assert (records[position].answers[0].typed, records[LAST].answers[3]) == ("50", None)

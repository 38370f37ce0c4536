"""Takes a participant through any study in a real browser, knowing only what the page is told."""

import json
from itertools import takewhile
from pathlib import Path

DISPLAY = Path(__file__).with_name("display.js").read_text()
AUTOPILOT = Path(__file__).with_name("autopilot.js").read_text()
READY = "main .curtain button, main form, main .actions, main > div > p[id], main > div > button"


def install_display(target, hz=60, paint=True):
    """Give a page or a context the virtual display of display.js."""
    target.add_init_script(f"{DISPLAY}\ninstallDisplay({json.dumps({'hz': hz, 'paint': paint})});")


def typed_for(question):
    """An answer that the question accepts."""
    if "min" in question:
        return f"{question['min']:g}"
    return "25" if question["kind"] == "percent" else "The red lure"


class Participant:
    """One person at one tab. `steps` and `reference` are known once they have a place."""

    def __init__(self, page):
        self.page = page
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(error))

    def join(self, url):
        """Open the link and consent."""
        self.page.goto(url)
        return self.enrol_by(self.page.locator("main .actions .first").click)

    def in_new_tab(self, url):
        """The same person, opening the link again in the same browser."""
        again = Participant(self.page.context.new_page())
        install_display(again.page, hz=10, paint=False)
        return again.enrol_by(lambda: again.page.goto(url))

    def reload(self):
        return self.enrol_by(self.page.reload)

    def enrol_by(self, action):
        with self.page.expect_response(lambda reply: "/enrol" in reply.url) as enrolment:
            action()
        place = enrolment.value.json()
        self.steps, self.reference = place.get("steps"), place.get("reference")
        return self

    @property
    def position(self):
        """The number of the step on screen, or None once there is no step."""
        self.page.wait_for_selector(READY)
        return self.page.evaluate(
            "document.querySelector('#progress:not([hidden]) progress')?.value ?? null"
        )

    @property
    def remaining(self):
        position = self.position
        return [] if position is None else self.steps[position:]

    def start(self, pause_after=None):
        """Start the scene. The virtual display can pause some seconds on."""
        button = self.page.wait_for_selector(".curtain button")
        if pause_after:
            self.run_until(self.page.evaluate("performance.now()") + 1000 * pause_after)
        button.click(force=True)
        if pause_after:
            self.page.wait_for_function("() => display.idle()", polling=10)

    def run_until(self, milliseconds):
        """Let the virtual display run up to this time on its clock."""
        self.page.evaluate("(time) => display.runUntil(time)", milliseconds)
        self.page.wait_for_function("() => display.idle()", polling=10)

    def fill_in(self, position, wrongly=False):
        """Answer each question, and a check rightly unless told otherwise."""
        step = self.steps[position]
        self.page.wait_for_selector("main form", timeout=120_000)
        for number, question in enumerate(step["questions"]):
            field = self.page.locator("main form > fieldset").nth(number)
            if question["kind"] == "choice":
                right = step["key"][number] if "key" in step else 0
                field.locator("input").nth((right + wrongly) % len(question["options"])).check(
                    force=True
                )
            elif question["kind"] == "slider":
                field.locator("input").press("PageUp")
            else:
                field.locator(".typed").fill(typed_for(question))

    def submit(self):
        """Press the button, and wait until the form has gone."""
        form = self.page.wait_for_selector("main form")
        form.query_selector(".actions button").click(force=True)
        self.page.wait_for_function("(form) => !form.isConnected", arg=form, polling=10)

    def answer(self, position, wrongly=False):
        self.fill_in(position, wrongly)
        self.submit()

    def do_step(self, position):
        if self.steps[position].get("timeline", {}).get("duration"):
            self.start()
        self.answer(position)

    def hurry_through(self, steps):
        """Do these steps by script. `do_step` uses the real mouse and keyboard."""
        typed = [[typed_for(question) for question in step["questions"]] for step in steps]
        script = f"(task) => {{ {AUTOPILOT}\nreturn autopilot(task) }}"
        self.page.evaluate(script, {"steps": steps, "typed": typed})

    def play_until(self, wanted):
        """Go on until a step for which `wanted` holds is on screen, and return its number."""
        self.hurry_through(list(takewhile(lambda step: not wanted(step), self.remaining)))
        return self.position

    def play_steps(self):
        """Do every remaining step, without waiting for the ending."""
        self.hurry_through(self.remaining)

    def finish(self):
        """Do every remaining step, and wait for the ending and its debrief."""
        self.play_steps()
        self.page.wait_for_selector("#completed ~ div .debrief", state="attached")
        assert not self.errors
        return self


def take_part(page, url, hz=10, paint=False):
    """Complete the study at a link on the virtual display. The result has the `reference`."""
    install_display(page, hz, paint)
    return Participant(page).join(url).finish()

"""Complete a pond study and a vignette study in Firefox, on its real clock (about five minutes).

Needs `pip install selenium`, and Firefox and geckodriver on the PATH. From the checkout:

    python -m scripts.firefox_check [STUDY...]
"""

import shutil
import sys
import tempfile
from typing import Any

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.expected_conditions import staleness_of
from selenium.webdriver.support.wait import WebDriverWait

from causelab.app.analysis.quality import shown_events
from causelab.app.participation.record import Progress, progress_of
from causelab.app.store import participants
from causelab.app.store.database import Database
from causelab.app.studies.plan import Step
from causelab.app.studies.questions import Number
from tests.support.runs import open_run
from tests.support.server import Server

STUDIES = ("pond-classification", "cab")
LONGEST_SCENE = 400


def wait_for(firefox: webdriver.Firefox, selector: str) -> Any:
    """The first element that matches, once there is one."""
    waiting = WebDriverWait(firefox, LONGEST_SCENE)
    return waiting.until(lambda _: firefox.find_element(By.CSS_SELECTOR, selector))


def do_step(firefox: webdriver.Firefox, step: Step) -> None:
    """Watch any scene, answer every question and go on."""
    if step.played and step.played.duration:
        wait_for(firefox, ".curtain button").click()
    form = wait_for(firefox, "main form")
    for number, field in enumerate(form.find_elements(By.TAG_NAME, "fieldset")):
        question = step.questions[number]
        inputs = field.find_elements(By.CSS_SELECTOR, "input, textarea")
        if question.kind == "choice":
            inputs[step.key[number] if step.kind == "check" else 0].click()
        elif isinstance(question, Number):
            inputs[0].send_keys(f"{question.min:g}")
        else:
            inputs[0].send_keys(Keys.PAGE_UP if question.kind == "slider" else "25")
    form.find_element(By.CSS_SELECTOR, ".actions button").click()
    WebDriverWait(firefox, 30).until(staleness_of(form))


def take_part(firefox: webdriver.Firefox, database: Database, url: str) -> Progress:
    """Go from consent to debrief, and return what the server then holds."""
    firefox.get(url)
    wait_for(firefox, "main .actions button").click()
    reference = wait_for(firefox, "#reference:not(:empty)").text.split()[-1]
    with database.single() as connection:
        person = participants.by_reference(connection, reference)
    assert person
    for step in progress_of(database, person.token_hash).plan:
        do_step(firefox, step)
    wait_for(firefox, ".debrief table")
    assert wait_for(firefox, "code").text == person.completion_code
    return progress_of(database, person.token_hash)


def summary(progress: Progress) -> str:
    """How many records arrived, and how the delays were shown."""
    exact = flagged = delays = 0
    for position, record in progress.records.items():
        for event in shown_events(progress.plan[position], record):
            if record.viewing and event.shown_delay is not None:
                error = abs(event.shown_delay - (event.planned_delay or 0))
                delays += 1
                exact += error <= 0.5 / record.viewing.refresh_hz + 0.001
                flagged += event.mistimed
    rates = {round(r.viewing.refresh_hz) for r in progress.records.values() if r.viewing}
    return (
        f"{len(progress.records)} of {len(progress.plan)} records at {sorted(rates)} Hz; "
        f"{exact} of {delays} delays logged as exact, {flagged} flagged"
    )


def main() -> None:
    """Check each study against a throwaway server."""
    if not (driver := shutil.which("geckodriver")):
        sys.exit("geckodriver is not on the PATH. conda-forge and Mozilla both have it.")
    options = webdriver.FirefoxOptions()
    options.add_argument("-headless")
    with tempfile.TemporaryDirectory() as folder:
        url = f"sqlite:///{folder}/check.db"
        database = Database.open(url)
        service = webdriver.FirefoxService(driver)
        with Server(url) as server, webdriver.Firefox(options, service) as firefox:
            print("Firefox", firefox.capabilities["browserVersion"])
            for study in sys.argv[1:] or STUDIES:
                link = f"{server.url}/s/{open_run(database, study).slug}"
                print(f"{study}: {summary(take_part(firefox, database, link))}")


if __name__ == "__main__":
    main()

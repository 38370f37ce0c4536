"""Runs on the shared server, and people in browsers of their own."""

import json
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest
from playwright.sync_api import expect

from causelab.app.participation.record import progress_of
from causelab.app.store import participants
from tests.support.player import Participant, install_display
from tests.support.runs import open_run

SMALL = Path(__file__).with_name("small.toml")
WINDOW = {"width": 640, "height": 720}
expect.set_options(timeout=30_000)


@pytest.fixture
def link(server, tmp_path):
    """Opens a run and gives its link. The small study takes `top` and `end` as more of its file."""

    def opened(study=None, top="", end="", **options):
        if not study:
            study = tmp_path / "study.toml"
            study.write_text(f"{top}\n{SMALL.read_text()}\n{end}", encoding="utf-8")
        opened.run = open_run(server.database, study, **options)
        return f"{server.url}/s/{opened.run.slug}"

    return opened


@pytest.fixture(scope="session")
def profile(browser):
    """The nth browser profile with these options. Tests share them, as windows are slow to open."""
    with ExitStack() as stack:

        @cache
        def opened(_nth, options):
            context = stack.enter_context(browser.new_context(**json.loads(options)))
            context.new_page()  # Keeps the window open.
            return context

        yield opened


@pytest.fixture
def person(profile):
    """Makes a person with a profile of their own. Other `options` are a Playwright context's."""
    used = []

    def made(hz=10, paint=False, **options):
        used.append(profile(len(used), json.dumps({"viewport": WINDOW} | options)))
        page = used[-1].new_page()
        install_display(page, hz, paint)
        return Participant(page)

    yield made
    for context in used:
        for page in context.pages[1:]:
            page.close()
        context.set_offline(False)


@pytest.fixture
def page(person):
    return person().page


@pytest.fixture
def row(server):
    """The server's row for a person."""

    def found(someone):
        with server.database.single() as connection:
            return participants.by_reference(connection, someone.reference)

    return found


@pytest.fixture
def stored(server, row):
    """The plan and records that the server holds for a person."""
    return lambda someone: progress_of(server.database, row(someone).token_hash)

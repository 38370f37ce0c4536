"""Runs on the shared server, and people in browsers of their own."""

from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect

from causelab.app.record import progress_of
from causelab.app.store import participants
from tests.support.player import Participant, install_display
from tests.support.runs import open_run

SMALL = Path(__file__).with_name("small.toml")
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


@pytest.fixture
def person(browser):
    """Makes a person on the virtual display. Other `options` are those of a Playwright context."""
    with ExitStack() as stack:

        def made(hz=10, paint=False, **options):
            context = stack.enter_context(browser.new_context(**options))
            install_display(context, hz, paint)
            return Participant(context.new_page())

        yield made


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
    return lambda someone: progress_of(server.database, row(someone))

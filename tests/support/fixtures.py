"""Fixtures for the application: its database, a client, and a real server."""

from contextlib import closing

import pytest

from causelab.app.settings import Settings
from causelab.app.store.database import Database
from causelab.app.web import create_app
from tests.support.postgres import Cluster
from tests.support.server import Server


@pytest.fixture
def database(database_url):
    """An empty, migrated database of each kind."""
    with closing(Database.open(database_url)) as opened:
        yield opened


@pytest.fixture
def app(sqlite_url):
    """The Flask app on SQLite, with no background scorer: call `catch_up`."""
    made = create_app(Settings(sqlite_url))
    with closing(made.extensions["database"]):
        yield made


@pytest.fixture(scope="session")
def server(postgres: Cluster):
    """Gunicorn on Postgres, shared between tests: make runs of your own in `server.database`."""
    url = postgres.create_database()
    with closing(Database.open(url)) as opened, Server(url) as running:
        running.database = opened
        yield running

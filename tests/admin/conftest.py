from contextlib import closing

import pytest

from causelab.app.settings import Settings
from causelab.app.web import create_app
from tests.support.admin import signed_in_client


@pytest.fixture
def db(app):
    return app.extensions["database"]


@pytest.fixture
def client(app):
    return signed_in_client(app)


@pytest.fixture
def on_both(database_url):
    """The app on each kind of database."""
    made = create_app(Settings(database_url))
    with closing(made.extensions["database"]):
        yield made

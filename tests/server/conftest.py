import pytest
from sqlalchemy import text

from causelab.app.settings import Settings
from causelab.app.web import create_app
from tests.support.visitor import Visitor, through_client


class Site:
    """The app in this process, on one kind of database."""

    def __init__(self, url, **settings):
        self.app = create_app(Settings(url, **settings))
        self.database = self.app.extensions["database"]
        self.send = through_client(self.app)

    def visitor(self, run, query=""):
        return Visitor(self.send, run, query)

    def rows(self, sql):
        with self.database.single() as connection:
            return [tuple(row) for row in connection.execute(text(sql))]


@pytest.fixture
def site_with(database_url):
    """Builds sites with chosen settings, on each kind of database."""
    made = []

    def build(**settings):
        made.append(Site(database_url, **settings))
        return made[-1]

    yield build
    for each in made:
        each.database.close()


@pytest.fixture
def site(site_with):
    return site_with()

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import insert, select, text
from sqlalchemy.exc import IntegrityError

from causelab.app.errors import Refusal
from causelab.app.store import audit, guards
from causelab.app.store.database import Database
from causelab.app.store.tables import Audit, Plans, Table, Throttles, now
from tests.support.postgres import free_port


def test_the_migrations_match_the_tables(database):
    with database.single() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Table.metadata) == []


def test_servers_may_start_at_once_on_an_empty_database(database_url):
    code = (
        "import sys; from causelab.app.store.database import Database; Database.open(sys.argv[1])"
    )
    starts = [subprocess.Popen([sys.executable, "-c", code, database_url]) for _ in range(3)]
    assert [start.wait() for start in starts] == [0, 0, 0]


def test_a_newer_database_is_refused(database):
    with database.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(Refusal, match="newer Causelab"):
        database.migrate()


def test_times_come_back_in_utc(database):
    before = now()
    with database.write() as connection:
        audit.log(connection, "test", "export", "cab")
        assert before <= connection.scalar(select(Audit.at)) <= now()


def test_foreign_keys_hold(database):
    with pytest.raises(IntegrityError), database.write() as connection:
        connection.execute(insert(Plans), {"participant_id": 1, "steps": ""})


def test_a_failure_undoes_all_that_was_joined(database):
    with pytest.raises(ZeroDivisionError), database.all_or_nothing() as joined:
        with joined.write() as connection:
            audit.log(connection, "test", "one", "")
        with joined.single() as connection:
            audit.log(connection, "test", "two", "")
        raise ZeroDivisionError
    with database.read() as connection:
        assert audit.entries(connection, 0, 9) == []


def test_concurrent_attempts_are_each_counted_once(database):
    def attempt(_):
        with database.write() as connection:
            return guards.count_attempt(connection, "key", timedelta(hours=1))

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(attempt, range(20))) == list(range(1, 21))


def test_lapsed_counts_of_attempts_do_not_pile_up(database):
    with database.write() as connection:
        for key, minutes in {"lapsed": -1, "running": 1, "signed in": 1}.items():
            guards.count_attempt(connection, key, timedelta(minutes=minutes))
        guards.forget_attempts(connection, "signed in")
        assert connection.scalars(select(Throttles.key)).all() == ["running"]


def test_the_short_postgres_scheme_works(postgres_url):
    with closing(Database.open(postgres_url.replace("postgresql://", "postgres://"))) as database:
        assert database.is_postgres


@pytest.mark.parametrize(
    "url", ["nonsense", "mysql://x/y", "postgresql://u:hunter2@127.0.0.1:{}/x"]
)
def test_an_unusable_url_is_refused_without_its_password(url):
    with pytest.raises(Refusal, match="DATABASE_URL") as refusal:
        Database.open(url.format(free_port()))
    assert "hunter2" not in str(refusal.value)

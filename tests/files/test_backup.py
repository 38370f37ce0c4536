import gzip
import json
import random

import pytest
from click.testing import CliRunner
from sqlalchemy import select

from causelab.app import accounts
from causelab.app.backup import back_up, restore
from causelab.app.cli import main
from causelab.app.errors import Conflict, Refusal
from causelab.app.runs import run_to_fill
from causelab.app.simulate import simulate
from causelab.app.store import guards, snapshot
from causelab.app.store.database import Database
from causelab.app.store.tables import Table
from causelab.app.studies.load import study_text
from tests.files.studies import awkward_run
from tests.files.test_tabular import damaged


def contents(database):
    """Every table but the audit log, which the backup and the restore add to."""
    with database.read() as connection:
        return {
            table.name: connection.execute(select(table).order_by(*table.primary_key)).all()
            for table in Table.metadata.sorted_tables
            if table.name != "audit"
        }


def fill(database):
    awkward_run(database)
    accounts.create(database, "admin", "admin", "test", "a test's own password")
    with database.single() as connection:
        guards.secret(connection, "cookies")
    run = run_to_fill(database, study_text("pond-discovery"))
    simulate(database, run, 3, seed=1)
    return run


@pytest.fixture
def new_database(tmp_path):
    return Database.open(f"sqlite:///{tmp_path / 'new.sqlite'}")


def test_from_sqlite_to_postgres_and_back(sqlite_url, postgres_url, new_database, tmp_path):
    old, postgres = Database.open(sqlite_url), Database.open(postgres_url)
    run = fill(old)
    with postgres.single() as connection:
        guards.secret(connection, "cookies")  # As a server does when it starts.
    for url, command, file in [
        (old.url, "backup", "first.gz"),
        (postgres.url, "restore", "first.gz"),
        (postgres.url, "backup", "second.gz"),
        (new_database.url, "restore", "second.gz"),
    ]:
        arguments = [command, str(tmp_path / file), "--json"]
        result = CliRunner(env={"DATABASE_URL": url}).invoke(
            main, arguments, catch_exceptions=False
        )
        assert json.loads(result.stdout)["rows"]["trials"] > 0
    assert contents(old) == contents(postgres) == contents(new_database)
    assert (tmp_path / "first.gz").stat().st_mode & 0o077 == 0

    simulate(postgres, run, 1, seed=2)  # New ids carry on after the restored ones.
    assert len(contents(postgres)["participants"]) == len(contents(old)["participants"]) + 1


def test_a_backup_is_of_one_instant(database, new_database, tmp_path, monkeypatch):
    run = fill(database)
    before, dump = contents(database), snapshot.dump

    def dump_while_people_arrive(connection):
        for seed, batch in enumerate(dump(connection)):
            simulate(database, run, 1, seed)
            yield batch

    monkeypatch.setattr(snapshot, "dump", dump_while_people_arrive)
    back_up(database, tmp_path / "backup.gz", "test")
    restore(new_database, tmp_path / "backup.gz", "test")
    assert contents(new_database) == before != contents(database)


def test_nothing_is_overwritten(database, tmp_path):
    awkward_run(database)
    back_up(database, file := tmp_path / "backup.gz", "test")
    before = contents(database)
    with pytest.raises(Conflict, match="exists already"):
        back_up(database, file, "test")
    with pytest.raises(Conflict, match="already holds data"):
        restore(database, file, "test")
    assert contents(database) == before


def test_a_damaged_or_foreign_file_restores_nothing(sqlite_url, new_database, tmp_path):
    awkward_run(database := Database.open(sqlite_url))
    back_up(database, file := tmp_path / "backup.gz", "test")
    good, chance = file.read_bytes(), random.Random(3)
    text = gzip.decompress(good)
    bad = [b"", text, good[:-1], good[: len(good) // 2], gzip.compress(b"[1]\n")]
    bad += [good[:100] + damaged(good[100:-10], chance) + good[-9:] for _ in range(100)]
    bad += [gzip.compress(text.replace(b'"schema": "', b'"schema": "9'))]
    bad += [gzip.compress(text[:-20]), gzip.compress(text + text.splitlines()[-1])]
    for content in bad:
        file.write_bytes(content)
        with pytest.raises(Refusal, match=r"damaged|tables differ"):
            restore(new_database, file, "test")
    assert not any(contents(new_database).values())

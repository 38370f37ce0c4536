from datetime import UTC

import pytest
from sqlalchemy import bindparam, insert, select
from sqlalchemy.exc import IntegrityError

from causelab.app.store.database import Database, Unavailable
from causelab.app.store.prepared import Prepared
from causelab.app.store.tables import Audit, now
from tests.support.postgres import Cluster

ADD = Prepared(insert(Audit).returning(Audit.id, Audit.at))
DETAILS = Prepared(select(Audit.detail).where(Audit.actor == bindparam("who"), Audit.id > 0))
ROW = {"actor": "a", "action": "b", "subject": "c", "detail": "100% %(who)s"}


def details(database):
    with database.single() as connection:
        return [detail for (detail,) in DETAILS.rows(connection, {"who": "a"})]


def test_defaults_are_filled_anew_and_times_come_back_in_utc(database):
    with database.single() as connection:
        if database.is_postgres:
            connection.exec_driver_sql("SET TIME ZONE 'Asia/Tokyo'")
        for _ in range(2):
            before = now()
            [(_, at)] = ADD.rows(connection, ROW)
            assert before <= at <= now() and at.tzinfo is UTC
    assert details(database) == [ROW["detail"]] * 2


def test_it_commits_and_rolls_back_with_its_transaction(database):
    with database.write() as connection:
        [(taken, _)] = ADD.rows(connection, ROW)
    with pytest.raises(IntegrityError) as raised, database.write() as connection:
        ADD.rows(connection, ROW)
        ADD.rows(connection, ROW | {"id": taken})
    assert ROW["detail"] not in str(raised.value)
    assert details(database) == [ROW["detail"]]


def test_a_restart_of_postgres_fails_one_statement_however_many_connections_were_open():
    with Cluster(fsync="off") as cluster:
        database = Database.open(cluster.create_database())
        with database.single(), database.single(), database.single() as connection:
            ADD.rows(connection, ROW)
        cluster.restart()
        with pytest.raises(Unavailable):
            details(database)
        assert [details(database) for _ in range(3)] == [[ROW["detail"]]] * 3
        database.close()

"""Large databases in seconds, by copying the rows of people who really went through a server."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psycopg

from causelab.app.store.tables import Table

OF_A_PERSON = [name for name, table in Table.metadata.tables.items() if "participant_id" in table.c]


def fill_causelab(url: str, run_id: int, people: int) -> None:
    """Bring a run up to this many people, with their plans, records, events, scores and codes."""
    _plan(url, "participants", f"run_id = {run_id}", people)
    unique = {name: f"{name} || '-' || copy" for name in ("reference", "token_hash")}
    _copy(url, "participants", "id", unique)
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(partial(_copy, url, key="participant_id", changed={}), OF_A_PERSON))
    _execute(
        url,
        "SELECT setval('participants_id_seq', max(id)) FROM participants",
        """UPDATE cells SET (taken, usable) = (
            SELECT count(*), count(*) FROM participants p
            WHERE (p.run_id, p.source, p.group, p.variant)
                = (cells.run_id, cells.source, cells.group, cells.variant)
            AND state = 'finished' AND exclusion IS NULL)""",
    )
    _settle(url)


def fill_otree(url: str, people: int) -> None:
    """Bring the session up to this many people, with their trials."""
    _plan(url, "otree_participant", "true", people)
    _copy(url, "otree_participant", "id", {"code": "'p' || copy", "id_in_session": "copy"})
    _copy(url, "pond_player", "participant_id", {"id": "nextval('pond_player_id_seq')"})
    _settle(url)


def _plan(url: str, table: str, chosen: str, people: int) -> None:
    """Pair each new person's id with that of their original."""
    _execute(
        url,
        f"""CREATE TABLE copies AS
        SELECT last + n AS copy, ids[1 + n % cardinality(ids)] AS original
        FROM (SELECT array_agg(id) AS ids FROM {table} WHERE {chosen}) originals,
            (SELECT max(id) AS last FROM {table}) everyone,
            generate_series(1, {people} - cardinality(ids)) n""",
        "ALTER TABLE copies ADD PRIMARY KEY (copy)",
        "ANALYZE",
    )


def _copy(url: str, table: str, key: str, changed: Mapping[str, str]) -> None:
    with psycopg.connect(url) as connection:
        columns = connection.execute(f"SELECT * FROM {table} LIMIT 0").description or []
    changed = {key: "copy", **changed}
    cells = ", ".join(changed.get(column.name, f't."{column.name}"') for column in columns)
    _execute(
        url,
        "SET session_replication_role = replica",  # Foreign keys need no checking.
        # Rows then lie person by person, as they would have arrived, with no sort.
        "SET enable_hashjoin = off; SET enable_mergejoin = off; SET enable_sort = off",
        f"INSERT INTO {table} SELECT {cells} FROM copies JOIN {table} t ON t.{key} = original "
        "ORDER BY copy",
    )


def _settle(url: str) -> None:
    """Do the upkeep now that would otherwise fall within a measurement."""
    _execute(url, "DROP TABLE copies", "VACUUM ANALYZE", "CHECKPOINT")


def _execute(url: str, *statements: str) -> None:
    with psycopg.connect(url, autocommit=True) as connection:
        for statement in statements:
            connection.execute(statement)

"""Every row of every table, out of one database and into another of either kind."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any

import psycopg
from sqlalchemy import Connection, delete, exc, func, select, text

from causelab.app.errors import Conflict
from causelab.app.store.database import insert_rows
from causelab.app.store.tables import Moment, Secrets, Table, Throttles

Batch = tuple[str, Sequence[Sequence[Any]]]
"""A table's name and some of its rows."""

MISFITS = (
    *(ValueError, TypeError, LookupError),
    *(exc.IntegrityError, exc.ProgrammingError, psycopg.IntegrityError, psycopg.DataError),
)
"""What `load` raises for rows that do not fit the tables."""

_CLASSES = {table.__tablename__: table for table in Table.__subclasses__()}
# A server fills these as soon as it starts, so they do not count as data.
_REPLACED = (Secrets.__table__, Throttles.__table__)


def schema_version(connection: Connection) -> str:
    """The latest migration applied."""
    return str(connection.scalar(text("SELECT * FROM alembic_version")))


def share(first: Connection, second: Connection) -> None:
    """On Postgres, make a read that has just begun see what an earlier one sees."""
    name = first.scalar(select(func.pg_export_snapshot()))
    second.exec_driver_sql(f"SET TRANSACTION SNAPSHOT '{name}'")


def dump(connection: Connection) -> Iterator[Batch]:
    """All the rows, each after those that it refers to."""
    for table in Table.metadata.sorted_tables:
        rows = connection.execute(select(table).execution_options(yield_per=500))
        for batch in rows.partitions():
            yield table.name, [tuple(row) for row in batch]


def load(connection: Connection, batches: Iterable[Batch]) -> None:
    """Fill an empty database, in the caller's transaction. Times come as ISO 8601 text."""
    tables, dialect = Table.metadata.sorted_tables, connection.dialect
    if dialect.name == "postgresql":
        connection.execute(text(f"LOCK TABLE {', '.join(_CLASSES)}"))
    for table in tables:
        if table in _REPLACED:
            connection.execute(delete(table))
        elif connection.execute(select(table).limit(1)).first():
            raise Conflict(
                f"The database already holds data ({table.name}), and a restore never overwrites. "
                "Point DATABASE_URL or CAUSELAB_DATA_DIR at a new, empty one."
            )
    for name, rows in batches:
        columns: list[Iterable[Any]] = []
        for column, values in zip(
            Table.metadata.tables[name].c, zip(*rows, strict=True), strict=True
        ):
            if isinstance(column.type, Moment):
                values = tuple(value and datetime.fromisoformat(value) for value in values)
            convert = column.type.dialect_impl(dialect).bind_processor(dialect)
            columns.append(map(convert, values) if convert else values)
        insert_rows(connection, _CLASSES[name], list(zip(*columns, strict=True)))
    if dialect.name == "postgresql":
        for table in tables:
            if (serial := table.autoincrement_column) is not None:
                sequence = func.pg_get_serial_sequence(table.name, serial.name)
                connection.execute(select(func.setval(sequence, func.max(serial))))

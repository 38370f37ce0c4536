"""Connections and transactions that behave the same on Postgres and SQLite."""

import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from copy import copy
from functools import cache
from pathlib import Path
from typing import Any, Self

from sqlalchemy import (
    Boolean,
    ColumnElement,
    Connection,
    Dialect,
    Engine,
    TypeDecorator,
    bindparam,
    create_engine,
    event,
    func,
    inspect,
    select,
    text,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DatabaseError, OperationalError
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement
from sqlalchemy.types import NullType

from causelab.app.errors import Refusal
from causelab.app.settings import Settings
from causelab.app.store.tables import Table

MIGRATIONS = Path(__file__).parents[2] / "migrations"
_MIGRATION_LOCK = 0xCA05E1AB

Unavailable = OperationalError
"""Raised while the database cannot be reached."""


def unusable(error: DatabaseError) -> Refusal:
    """Say why the database failed, such as a full disk, and which setting chose it."""
    cause = str(error.orig).strip().partition("\n")[0]
    setting = "CAUSELAB_DATA_DIR" if isinstance(error.orig, sqlite3.Error) else "DATABASE_URL"
    return Refusal(f"Cannot use the database: {cause}. Check {setting}.")


class Database:
    """A pool of connections."""

    def __init__(self, url: str) -> None:
        self._joined: Connection | None = None
        self.url = re.sub(r"^postgres(ql)?://", "postgresql+psycopg://", url)
        self.is_postgres = self.url.startswith("postgresql+psycopg://")
        try:
            self.engine = _postgres(self.url) if self.is_postgres else _sqlite(self.url)
        except (ArgumentError, ValueError):
            raise Refusal(
                "DATABASE_URL must look like postgresql://user:password@host/name. "
                "Unset it to use SQLite."
            ) from None

    @classmethod
    def open(cls, url: str | None = None) -> Self:
        """Connect, by default as the environment says, and bring the schema up to date."""
        database = cls(url or Settings.from_environment().database_url)
        try:
            database.migrate()
        except DatabaseError as error:
            raise unusable(error) from None
        return database

    def single(self) -> AbstractContextManager[Connection]:
        """A connection on which each statement commits by itself: the fewest round trips."""
        return nullcontext(self._joined) if self._joined else self.engine.connect()

    def all_or_nothing(self) -> AbstractContextManager[Self]:
        """This database, with everything done through it joined in one transaction."""
        return self._joining(self.write())

    def as_it_stands(self) -> AbstractContextManager[Self]:
        """This database, with everything read through it seeing one instant."""
        return self._joining(self.read())

    @contextmanager
    def _joining(self, transaction: AbstractContextManager[Connection]) -> Iterator[Self]:
        with transaction as connection:
            joined = copy(self)
            joined._joined = connection
            yield joined

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A consistent snapshot, which blocks no writer."""
        with self._transaction("REPEATABLE READ", "BEGIN") as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction that commits on leaving. SQLite takes its write lock at the start."""
        with self._transaction("READ COMMITTED", "BEGIN IMMEDIATE") as connection:
            yield connection

    @contextmanager
    def _transaction(self, isolation: str, sqlite_begin: str) -> Iterator[Connection]:
        if self._joined:
            yield self._joined
            return
        with self.engine.connect() as connection:
            if self.is_postgres:
                connection.execution_options(isolation_level=isolation)
            with connection.begin():
                if not self.is_postgres:
                    connection.exec_driver_sql(sqlite_begin)
                yield connection

    def migrate(self) -> None:
        """Apply any migrations that the database lacks."""
        known = sorted(path.name[:4] for path in MIGRATIONS.glob("versions/[0-9]*.py"))
        with self.single() as connection:
            versioned = inspect(connection).has_table("alembic_version")
            current = versioned and connection.scalar(text("SELECT * FROM alembic_version"))
        if current == known[-1]:
            return
        if current and current not in known:
            raise Refusal("A newer Causelab made this database. Upgrade Causelab to open it.")

        from alembic import command
        from alembic.config import Config

        with self.write() as connection:
            if self.is_postgres:
                connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            command.upgrade(config, "head")

    def ping(self) -> None:
        """Raise `Unavailable` unless the database answers."""
        with self.single() as connection:
            connection.execute(select(1))

    def close(self) -> None:
        """Close the pool's connections. It opens new ones when next used."""
        self.engine.dispose()


def _postgres(url: str) -> Engine:
    return create_engine(
        url,
        isolation_level="AUTOCOMMIT",
        hide_parameters=True,
        connect_args={"connect_timeout": 5},
    )


def _sqlite(url: str) -> Engine:
    if not url.startswith("sqlite:///"):
        raise ValueError("not a database that Causelab supports")
    engine = create_engine(
        url, hide_parameters=True, connect_args={"timeout": 30, "isolation_level": None}
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        for pragma in (
            "journal_mode=WAL",
            "synchronous=FULL",
            "foreign_keys=ON",
            "secure_delete=ON",
        ):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def among(column: Any, name: str) -> ColumnElement[bool]:
    """`column IN` the integers of one parameter, so that lists of any length share a statement."""
    return _Among(column, bindparam(name, type_=_Integers)).as_comparison(1, 2)


class _Integers(TypeDecorator[Iterable[int]]):
    # As text, Postgres would parse it again for every row.
    impl = NullType
    cache_ok = True

    def process_bind_param(self, value: Iterable[int] | None, dialect: Dialect) -> str:
        listed = ",".join(map(str, value or ()))
        return f"{{{listed}}}" if dialect.name == "postgresql" else f"[{listed}]"


class _Among(FunctionElement[bool]):
    type = Boolean()
    inherit_cache = True


@compiles(_Among)
def _write_among(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, numbers = (compiler.process(clause, **options) for clause in element.clauses)
    if compiler.dialect.name == "postgresql":
        return f"{column} = ANY(CAST({numbers} AS bigint[]))"
    return f"{column} IN (SELECT value FROM json_each({numbers}))"


@cache
def upsert(dialect: str, table: type[Table]) -> postgresql.Insert | sqlite.Insert:
    """An insert that has the `on_conflict_…` methods."""
    return postgresql.insert(table) if dialect == "postgresql" else sqlite.insert(table)


def insert_new(connection: Connection, table: type[Table], row: dict[str, Any]) -> bool:
    """Insert a row unless its key is taken, and say whether it went in."""
    adding = upsert(connection.dialect.name, table).on_conflict_do_nothing().returning(text("1"))
    return bool(connection.execute(adding, row).all())


def insert_rows(connection: Connection, table: type[Table], rows: Sequence[Sequence[Any]]) -> None:
    """Insert many rows of plain values, each in the order of the table's columns."""
    if not rows:
        return
    columns = ", ".join(f'"{column.name}"' for column in table.__table__.columns)
    if connection.dialect.name == "postgresql":
        with connection.connection.cursor().copy(
            f"COPY {table.__tablename__} ({columns}) FROM STDIN"
        ) as stream:
            for row in rows:
                stream.write_row(row)
    else:
        marks = ", ".join("?" * len(rows[0]))
        statement = f"INSERT INTO {table.__tablename__} ({columns}) VALUES ({marks})"
        connection.exec_driver_sql(statement, list(rows))

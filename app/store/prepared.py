"""The statements that every participant waits for, run with the least work.

SQLAlchemy writes each once. On Postgres it then goes straight to a cursor of its own, for about a
third of the CPU that `Connection.execute` takes. Its parameters must be plain values.
"""

from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from functools import cache, lru_cache
from typing import Any, NamedTuple

from sqlalchemy import Connection, Dialect, Insert, Select, Update
from sqlalchemy.exc import DBAPIError
from sqlalchemy.sql.compiler import SQLCompiler

Statement = Select[*tuple[Any, ...]] | Insert | Update
Values = Mapping[str, Any]


class _Compiled(NamedTuple):
    sql: str
    constants: Values
    defaults: Values


class Prepared:
    """A statement that returns rows, or a function that writes one for a dialect's name."""

    def __init__(self, statement: Statement | Callable[[str], Statement]) -> None:
        self._statement = cache(statement) if callable(statement) else lambda _: statement
        self._compiled = lru_cache(self._compile)

    def rows(self, connection: Connection, values: Values) -> Sequence[Any]:
        """Run it. An insert or an update sets the columns that `values` names."""
        dialect = connection.dialect
        if dialect.name != "postgresql":
            return connection.execute(self._statement(dialect.name), values).all()
        sql, constants, defaults = self._compiled(dialect, tuple(values))
        filled = {name: d.arg(None) if d.is_callable else d.arg for name, d in defaults.items()}
        driver, own = connection.connection, connection.info
        try:
            cursor = own.get(self) or own.setdefault(self, driver.cursor())
            rows = cursor.execute(sql, {**constants, **filled, **values}).fetchall()
        except dialect.loaded_dbapi.Error as error:
            if driver.closed:  # The pool's other connections went with it.
                connection.invalidate(error)
                connection.engine.dispose()
            raise DBAPIError.instance(sql, None, error, dialect.loaded_dbapi.Error) from error
        return [[x.astimezone(UTC) if type(x) is datetime else x for x in row] for row in rows]

    def _compile(self, dialect: Dialect, names: tuple[str, ...]) -> _Compiled:
        compiled = self._statement(dialect.name).compile(dialect=dialect, column_keys=names)
        assert isinstance(compiled, SQLCompiler)
        defaults = {column.key: column.default for column in compiled.prefetch}
        return _Compiled(str(compiled), compiled.params or {}, defaults)

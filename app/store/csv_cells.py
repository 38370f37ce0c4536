"""SQL that writes CSV, on Postgres and SQLite alike.

The database builds whole lines and hands them over in large pieces. Python then does no work
for each row, so an export does not hold up the saves that the same process is serving.
"""

from typing import Any

from sqlalchemy import ColumnElement, Text, case, func, literal_column
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

Cell = ColumnElement[Any]

GUARD = "'"
GUARDED_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20", *" \t\r\n", GUARD)
"""What may start a formula in a spreadsheet, and the guard itself, so that it can be undone."""
LINE_BREAK = literal_column("'\n'", Text)


def guarded(text: str) -> str:
    """Text that a spreadsheet will not run."""
    return GUARD + text if text.startswith(GUARDED_STARTS) else text


def unguarded(text: str) -> str:
    """Undo `guarded`, and leave any other text as it is."""
    return text[1:] if guarded(text[1:]) == text else text


def text_cell(value: Any, guard: bool) -> Cell:
    """Any text, quoted, and if asked `guarded`."""
    opening: Any = _constant('"')
    if guard:
        risky = func.substr(value, 1, 1).in_([_constant(start) for start in GUARDED_STARTS])
        opening = case((risky, _constant('"' + GUARD)), else_=opening)
    doubled = func.replace(value, _constant('"'), _constant('""'), type_=Text)
    cell: Cell = opening + doubled + _constant('"')
    return cell


def quoted(text: str) -> str:
    """What `text_cell` gives with the guard."""
    return '"' + guarded(text).replace('"', '""') + '"'


def stored_cells(cells: Any, guard: bool) -> Any:
    """Stored cells, each after a comma, in which text is `quoted`."""
    # A quote within a cell is doubled, so this can match only at a cell's start.
    return cells if guard else func.replace(cells, _constant(',"' + GUARD), _constant(',"'))


def truth_cell(value: Any) -> Cell:
    """As R, pandas and spreadsheets all read it."""
    return case((value, _constant("TRUE")), (~value, _constant("FALSE")))


class MomentCell(FunctionElement[str]):
    """A time in ISO 8601, in UTC."""

    type = Text()
    inherit_cache = True


class Line(FunctionElement[str]):
    """Cells with commas between them. A null is an empty cell."""

    type = Text()
    inherit_cache = True


def _constant(text: str) -> ColumnElement[str]:
    return literal_column("'" + text.replace("'", "''") + "'", Text)


def _arguments(element: FunctionElement[str], compiler: SQLCompiler, **options: Any) -> list[str]:
    return [compiler.process(clause, **options) for clause in element.clauses]


@compiles(Line)
def _line(element: Line, compiler: SQLCompiler, **options: Any) -> str:
    cells = _arguments(element, compiler, **options)
    if compiler.dialect.name == "sqlite":
        return f"printf('{','.join(['%s'] * len(cells))}', {', '.join(cells)})"
    return "concat(" + ", ',', ".join(cells) + ")"


@compiles(MomentCell)
def _moment(element: MomentCell, compiler: SQLCompiler, **options: Any) -> str:
    (moment,) = _arguments(element, compiler, **options)
    if compiler.dialect.name == "sqlite":
        return f"replace(substr({moment}, 1, 23), ' ', 'T') || 'Z'"
    return f"""to_char({moment} AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')"""

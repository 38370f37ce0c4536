"""A step's levels, events and scores, stored as the CSV that an export hands on.

They are only ever written and read a step at a time. As table rows they would cost the database
fifty rows a person, and every export would format each number again.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, TypeVar

from pydantic import ConfigDict, TypeAdapter

from causelab.app.store.csv_cells import quoted
from causelab.app.studies.declared import Level, as_text
from causelab.app.studies.design import Levels
from causelab.app.studies.format import Factor
from causelab.app.studies.score import Score
from causelab.app.studies.timeline import ShownEvent

Row = TypeVar("Row", Score, ShownEvent)
_LATER = ConfigDict(defer_build=True)
_READERS: dict[type, TypeAdapter[Any]] = {
    Score: TypeAdapter(list[Score], config=_LATER),
    ShownEvent: TypeAdapter(list[ShownEvent], config=_LATER),
}


def as_lines(rows: Iterable[Row]) -> str:
    """Each row after a line break, which an export replaces with the cells that name the step."""
    return "".join(["\n" + ",".join([_cell(value) for value in row]) for row in rows])


def rows_in(lines: str, kind: type[Row]) -> list[Row]:
    """Undo `as_lines`."""
    cells = [[cell or None for cell in line.split(",")] for line in lines.split("\n")[1:]]
    return list(_READERS[kind].validate_python(cells))


def level_cells(factors: Iterable[Factor], levels: Levels) -> str:
    """A cell for each factor, each after a comma."""
    return "".join([_level_cell(levels.get(factor.name), factor.has_words) for factor in factors])


@lru_cache(maxsize=1024)
def _level_cell(level: Level | None, has_words: bool) -> str:
    if level is None:
        return ","
    return "," + (quoted(as_text(level)) if has_words else as_text(level))


def _cell(value: str | float | None) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return _name(value)
    return ("FALSE", "TRUE")[value] if isinstance(value, bool) else str(value)


@lru_cache(maxsize=1024)
def _name(text: str) -> str:
    """A name that needs no quotes and starts no formula. A study's ids are such already."""
    return re.sub(r'^\W|[,"\r\n]', "_", text)

"""The five CSV files."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, get_args

from causelab.app.export.variables import Variable, factor_columns, variables
from causelab.app.participation.score import catch_up_on
from causelab.app.plumbing.whole_file import saving
from causelab.app.runs import Selection
from causelab.app.store import audit
from causelab.app.store.csv_cells import guarded
from causelab.app.store.database import Database
from causelab.app.store.exports import TableName, Tables
from causelab.app.store.readers import Readers, reading

FileName = TableName | Literal["codebook"]
TABLES: tuple[TableName, ...] = get_args(TableName)
FILES: dict[FileName, str] = {
    "participants": "A row for each person: their condition, progress, exclusion and device.",
    "responses": "A row for each answer, and for each step without one, with its timing.",
    "events": "A row for each event on screen, with its planned and its shown time.",
    "scores": "A row for each model's prediction of each answer.",
    "codebook": "What every column and every coded value means.",
}


@dataclass(frozen=True)
class Export:
    """What to export. `guard` keeps a spreadsheet from running text as a formula."""

    selection: Selection
    recruiter_ids: bool = False
    guard: bool = True

    @cached_property
    def tables(self) -> Tables:
        """The four files that hold data."""
        run, source = self.selection.run, self.selection.source
        return Tables(run, source, factor_columns(run.design), self.recruiter_ids, self.guard)

    @cached_property
    def columns(self) -> dict[TableName, dict[str, Variable]]:
        """Each table's columns, in order."""
        known = variables(self.selection.run.design)
        return {
            table: {name: known[name] for name in self.tables.header(table)} for table in TABLES
        }

    def pieces(self, readers: Readers, file: FileName) -> Iterator[bytes]:
        """A file in UTF-8, piece by piece."""
        if file == "codebook":
            return iter([self._codebook()])
        return self.tables.pieces(readers, file)

    def begin(self, database: Database, actor: str, what: str) -> None:
        """Bring the rows up to date with the records, and note the export in the audit log."""
        catch_up_on(database, self.selection.run)
        detail = f"{self.selection.source}: {what}"
        detail += ", with recruiters' ids" if self.recruiter_ids else ""
        with database.single() as connection:
            audit.log(connection, actor, "export", self.selection.run.slug, detail)

    def _codebook(self) -> bytes:
        rows = [("file", "column", "value", "type", "unit", "description")]
        for table, columns in self.columns.items():
            for name, v in columns.items():
                rows.append((f"{table}.csv", name, "", v.type, v.unit, v.description))
                rows += [(f"{table}.csv", name, x, v.type, v.unit, v.values[x]) for x in v.values]
        return as_csv(rows, self.guard)


def as_csv(rows: Iterable[Sequence[str]], guard: bool = True) -> bytes:
    """A small table that is not in the database."""
    text = io.StringIO()
    csv.writer(text).writerows([guarded(cell) if guard else cell for cell in row] for row in rows)
    return text.getvalue().encode()


def download(database: Database, export: Export, file: FileName, actor: str) -> Iterator[bytes]:
    """One file, with the byte-order mark from which Excel knows that it is UTF-8."""
    export.begin(database, actor, f"{file}.csv")

    def pieces() -> Iterator[bytes]:
        with reading(database) as readers:
            yield codecs.BOM_UTF8
            yield from export.pieces(readers, file)

    return pieces()


def write_folder(database: Database, export: Export, folder: Path, actor: str) -> list[Path]:
    """Save the five files, all as the data stood at one instant."""
    export.begin(database, actor, "all five files")
    paths = {file: folder / f"{file}.csv" for file in FILES}
    with reading(database) as readers:
        for file, path in paths.items():
            with saving(path) as saved:
                saved.writelines(export.pieces(readers, file))
    return list(paths.values())

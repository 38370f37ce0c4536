"""Reads a table as people save it: CSV with any usual separator, or an Excel workbook."""

import csv
import io
import math
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, Any

from causelab.app.errors import Refusal

MAX_BYTES = 20_000_000
MAX_UNPACKED_BYTES = 200_000_000
MAX_ROWS = 200_000
MAX_COLUMNS = 200
MAX_TITLE_ROWS = 50

SEPARATORS = ",;\t|"
ZIP_SIGNATURE = b"PK\x03\x04"
XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"

DECIMAL = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")

Cells = list[str]


@dataclass(frozen=True)
class Row:
    """One row below the header. `line` is its number in a spreadsheet."""

    file: str
    line: int
    cells: Mapping[str, str]
    decimal_mark: str

    def __getitem__(self, column: str) -> str:
        """The cell without the spaces around it. Empty if the table has no such column."""
        return self.cells.get(column, "")

    def number(self, column: str) -> float:
        """The cell as a finite number, written with a decimal point or a decimal comma."""
        text = self[column].replace("−", "-")
        if not text:
            raise self.refusal(f"{column} is empty. Enter a number.")
        if not DECIMAL.fullmatch(text) or math.isinf(value := float(text.replace(",", "."))):
            raise self.refusal(f"{column} is {text[:40]!r}. Write a plain number, such as 2.5.")
        if MAYBE_THOUSANDS.fullmatch(text) and self.decimal_mark not in text:
            raise self.refusal(
                f"{column} is {text!r}, which could be {value:g} or {value * 1000:g}. "
                "Use one decimal mark throughout, and no thousands separator."
            )
        return value

    def refusal(self, problem: str) -> Refusal:
        """An error that names this row."""
        return Refusal(f"{self.file}, row {self.line}: {problem}")


def read_file(
    path: Path, required: Sequence[str], aliases: Mapping[str, str] | None = None
) -> list[Row]:
    """Read the table in a file. See `read_table`."""
    try:
        with path.open("rb") as file:
            return read_table(file, path.name, required, aliases)
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def read_table(
    file: IO[bytes], name: str, required: Sequence[str], aliases: Mapping[str, str] | None = None
) -> list[Row]:
    """The rows below the first row that names every `required` column, empty ones left out.

    Columns are known by their `column_name`, and `aliases` maps other names to yours.
    """
    data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise Refusal(f"{name} is larger than {MAX_BYTES // 10**6} MB. Split it into parts.")
    if data.startswith(XLS_SIGNATURE):
        raise Refusal(f"{name} is an old or encrypted Excel file. Save it as plain .xlsx.")
    reader = _Reader(name, required, aliases or {})
    return reader.workbook(data) if data.startswith(ZIP_SIGNATURE) else reader.text(data)


def column_name(heading: str) -> str:
    """A heading in lower case, its words joined by underscores: "Trial  No." is "trial_no"."""
    return "_".join(re.findall(r"[^\W_]+", heading.casefold()))


@dataclass(frozen=True)
class _Reader:
    """Finds the separator or the sheet under which the required columns appear."""

    name: str
    required: Sequence[str]
    aliases: Mapping[str, str]

    def text(self, data: bytes) -> list[Row]:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = "\0"
        if "\0" in text:
            raise Refusal(f'{self.name} is not UTF-8 text. Save it as "CSV UTF-8" or as .xlsx.')
        tops = {mark: _top(self._split(text, mark, strict=False)) for mark in SEPARATORS}
        separator = self._with_header(tops)[0]
        return self._rows(self._split(text, separator, strict=True), separator == ";")

    def workbook(self, data: bytes) -> list[Row]:
        import openpyxl

        try:
            parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
            if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
                raise Refusal(f"{self.name} is too large once unpacked. Split it into parts.")
            with warnings.catch_warnings(action="ignore"):
                book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
                tops = {sheet.title: _top(_sheet_rows(sheet)) for sheet in book.worksheets}
                title, *others = self._with_header(tops)
                if others:
                    raise Refusal(
                        f"{self.name} has a table on the sheets {title!r} and {others[0]!r}. "
                        "Put all the rows on one sheet, or save each sheet as a file."
                    )
                return self._rows(_sheet_rows(book[title]), False)
        except Refusal:
            raise
        except Exception:  # A damaged workbook fails in zipfile, zlib, the XML parser or openpyxl.
            raise Refusal(
                f"{self.name} is not a workbook that can be read. Save it as .xlsx or CSV."
            ) from None

    def _split(self, text: str, separator: str, *, strict: bool) -> Iterator[Cells]:
        lines = io.StringIO(text, newline="")
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
        read = 0
        try:
            for cells in rows:
                read += 1
                yield [cell.strip() for cell in cells]
        except csv.Error:
            if strict:
                raise Refusal(
                    f"{self.name}, row {read + 1}: a quotation mark is unmatched or a cell is "
                    "too long. Mend the row, or save the file again from a spreadsheet."
                ) from None

    def _columns(self, cells: Cells) -> list[str]:
        return [self.aliases.get(name, name) for name in map(column_name, cells[:MAX_COLUMNS])]

    def _missing(self, cells: Cells) -> list[str]:
        columns = self._columns(cells)
        return [column for column in self.required if column not in columns]

    def _with_header(self, tops: Mapping[str, list[Cells]]) -> list[str]:
        """Those readings of the file whose first rows include the header."""
        if found := [key for key, top in tops.items() if not all(map(self._missing, top))]:
            return found
        rows = [cells for top in tops.values() for cells in top if any(cells)]
        needed = f"It needs a header row with the columns {', '.join(self.required)}."
        if not rows:
            raise Refusal(f"{self.name} is empty. {needed}")
        missing = min(map(self._missing, rows), key=len)
        raise Refusal(f"{self.name} has no column {' or '.join(missing)}. {needed}")

    def _rows(self, table: Iterable[Cells], semicolons: bool) -> list[Row]:
        numbered = enumerate(table, start=1)
        header = next((cells for _, cells in numbered if not self._missing(cells)), [])
        columns = self._columns(header)
        if twice := [name for name in columns if name and columns.count(name) > 1]:
            raise Refusal(f"{self.name} has two columns named {twice[0]}. Rename or remove one.")
        body: dict[int, dict[str, str]] = {}
        for line, cells in numbered:
            if len(body) >= MAX_ROWS and any(cells):
                raise Refusal(f"{self.name} has more than {MAX_ROWS:,} rows. Split it into parts.")
            if any(cells[len(header) :]):
                raise Refusal(
                    f"{self.name}, row {line}: there are more cells than columns. "
                    "Put quotation marks around a value that contains the separator."
                )
            if any(cells) and cells != header:
                body[line] = {
                    name: cell for name, cell in zip(columns, cells, strict=False) if name
                }
        mark = _decimal_mark((cell for row in body.values() for cell in row.values()), semicolons)
        return [Row(self.name, line, cells, mark) for line, cells in body.items()]


def _top(rows: Iterable[Cells]) -> list[Cells]:
    return list(islice(rows, MAX_TITLE_ROWS + 1))


def _decimal_mark(cells: Iterable[str], semicolons: bool) -> str:
    """The mark that the table's unambiguous numbers use, else the one its separator implies."""
    clear = "".join(c for c in cells if DECIMAL.fullmatch(c) and not MAYBE_THOUSANDS.fullmatch(c))
    if ("," in clear) != ("." in clear):
        return "," if "," in clear else "."
    return "," if semicolons else "."


def _sheet_rows(sheet: Any) -> Iterator[Cells]:
    sheet.reset_dimensions()  # Some programs write the sheet's size wrongly.
    for row in islice(sheet.iter_rows(), 2**20):
        yield [_cell_text(cell) for cell in row[:MAX_COLUMNS]]


def _cell_text(cell: Any) -> str:
    """What the cell shows: a percentage is stored as a fraction, but was typed as 41%."""
    if cell.value is None:
        return ""
    if cell.data_type != "n":
        return str(cell.value).strip()
    if "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format):
        return f"{cell.value * 100:.15g}%"
    return f"{cell.value:.15g}"

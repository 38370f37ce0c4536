"""Finding and reading study files."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from causelab.app.errors import NotFound, Refusal
from causelab.app.studies.format import Study
from causelab.app.studies.mistakes import Mistake, StudyError, unknown, validated
from causelab.app.studies.positions import KEY_PART
from causelab.app.studies.tracing import walk, with_lines

CATALOGUE = Path(__file__).parent / "catalogue"
LARGEST_FILE = 500_000
DEEPEST_NESTING = 30
# The parser's time grows with the square of a dotted key's length.
_ENDLESS_KEY = re.compile(rf"(?: \. {KEY_PART} ){{{2 * DEEPEST_NESTING}}}", re.VERBOSE)
_TOO_DEEP = f"lists or tables are nested too deeply; the most is {DEEPEST_NESTING} levels"
_SYNTAX_MENDS = {
    "Invalid value": 'put text in straight "quotes", and write numbers like 0.5',
    "Cannot": "a key or table is given twice; remove one",
    "Duplicate": "a key is given twice; remove one",
    "Illegal character '\\n'": 'close the quotes, or use """ around text of several lines',
    "Unterminated": "close the quotes that open a text above",
    "Unescaped": "write a backslash twice",
    "Unclosed": "add the missing comma or bracket; a { table } must stay on one line",
    "Expected newline": 'write one value a line, numbers like 0.5, and \\" for a quote within text',
}


def built_in_ids() -> list[str]:
    """The ids of the studies that come with Causelab."""
    return sorted(path.stem for path in CATALOGUE.glob("*.toml"))


def study_text(study: str) -> str:
    """The text of a built-in study, or of the study file at a path."""
    path = CATALOGUE / f"{study}.toml" if study in built_in_ids() else Path(study)
    try:
        with path.open("rb") as file:
            return decode_study(file.read(LARGEST_FILE + 1))
    except (FileNotFoundError, IsADirectoryError, ValueError):
        raise NotFound(unknown("study or study file", study, built_in_ids())) from None
    except OSError as error:
        raise Refusal(f"Cannot read {study}: {error.strerror}.") from None


def decode_study(content: bytes) -> str:
    """A study file's text, the same however its editor marks the start and the line ends."""
    if len(content) > LARGEST_FILE:
        raise Refusal(f"A study file may be at most {LARGEST_FILE // 1000} kB. Shorten it.")
    try:
        return re.sub(r"\r\n?", "\n", content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise Refusal("The study file is not UTF-8 text. Save it as UTF-8.") from None


def parse_study(text: str) -> Study:
    """Read a study file's top level. `check_study_file` goes on to try every condition."""
    data = _toml(text)
    unstorable = []
    for place, value in walk(data):
        if len(place) > DEEPEST_NESTING:
            raise StudyError(Mistake(place[:1], _TOO_DEEP))
        if isinstance(value, int) and value.bit_length() > 53:
            unstorable.append(Mistake(place, "the number is too long; use up to 15 digits"))
        if any(isinstance(part, str) and "\0" in part for part in (value, *place[-1:])):
            unstorable.append(Mistake(place, "the character NUL cannot be stored; remove it"))
    with with_lines(text):
        if unstorable:
            raise StudyError(*unstorable)
        return validated(Study, data)


def _toml(text: str) -> dict[str, Any]:
    if endless := _ENDLESS_KEY.search(text):
        raise StudyError(Mistake((), _TOO_DEEP, text.count("\n", 0, endless.start()) + 1))
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise StudyError(_syntax_mistake(text, str(error))) from None
    except ValueError:
        raise StudyError(Mistake((), "a number is too long; use up to 15 digits")) from None
    except RecursionError:
        raise StudyError(Mistake((), _TOO_DEEP)) from None


def _syntax_mistake(text: str, complaint: str) -> Mistake:
    cause, _, where = complaint.rpartition(" (at ")
    line, column = [*map(int, re.findall(r"\d+", where))] or (text.rstrip().count("\n") + 1, 0)
    mends = (mend for start, mend in _SYNTAX_MENDS.items() if cause.startswith(start))
    mend = next(mends, "write `key = value` or `[table]`, and start a comment with #")
    # Word processors put in look-alikes, which nobody can tell by eye.
    if not (found := text.split("\n")[line - 1][max(column - 1, 0) : column]).isascii():
        name = unicodedata.name(found, "odd character").lower()
        mend = f'column {column} has a {name}; type plain spaces, hyphens and straight "quotes"'
    return Mistake((), f"this is not valid TOML ({cause}); {mend}", line)


def load_study(study: str) -> Study:
    """Read a built-in study, or the study file at a path."""
    return parse_study(study_text(study))

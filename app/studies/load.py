"""Finding and reading study files."""

import tomllib
from pathlib import Path

from causelab.app.errors import NotFound, Refusal
from causelab.app.studies.format import Study
from causelab.app.studies.mistakes import Mistake, StudyError, unknown, validated

CATALOGUE = Path(__file__).parent / "catalogue"
LARGEST_FILE = 500_000


def built_in_ids() -> list[str]:
    """The ids of the studies that come with Causelab."""
    return sorted(path.stem for path in CATALOGUE.glob("*.toml"))


def study_text(study: str) -> str:
    """The text of a built-in study, or of the study file at a path."""
    path = CATALOGUE / f"{study}.toml" if study in built_in_ids() else Path(study)
    if not path.is_file():
        raise NotFound(unknown("study or study file", study, built_in_ids()))
    with path.open("rb") as file:
        return decode_study(file.read(LARGEST_FILE + 1))


def decode_study(content: bytes) -> str:
    """A study file's text, the same however its editor marks the start and the line ends."""
    if len(content) > LARGEST_FILE:
        raise Refusal(f"A study file may be at most {LARGEST_FILE // 1000} kB.")
    try:
        return content.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise Refusal("The study file is not UTF-8 text. Save it as UTF-8.") from None


def parse_study(text: str) -> Study:
    """Read a study file's top level. `check_study` goes on to try every condition."""
    try:
        return validated(Study, tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise StudyError(Mistake((), f"This is not valid TOML: {error}")) from None
    except RecursionError:
        raise StudyError(Mistake((), "Its lists or tables are nested too deeply.")) from None


def load_study(study: str) -> Study:
    """Read a built-in study, or the study file at a path."""
    return parse_study(study_text(study))

"""The studies that the dashboard offers: the built-in ones, and each version of one's own."""

from dataclasses import dataclass

from causelab.app.errors import Conflict, NotFound
from causelab.app.store import audit, runs, versions
from causelab.app.store.database import Database
from causelab.app.studies.load import built_in_ids, parse_study, study_text
from causelab.app.studies.mistakes import Mistake, StudyError
from causelab.app.studies.tracing import with_lines


@dataclass(frozen=True)
class Version:
    """A study's text. A built-in study has no number."""

    study: str
    text: str
    number: int | None = None
    is_latest: bool = True


class Overtaken(Conflict):
    """The study has a version that the writer has not seen."""

    def __init__(self, study: str, latest: int) -> None:
        super().__init__(
            f"'{study}' already has a version {latest}, which this text did not start from. "
            f"Save again to make yours version {latest + 1}, or give it another id."
        )
        self.seen = (study, latest)


def version_of(database: Database, study: str, number: int | None = None) -> Version:
    """A built-in study, or a version of a stored one: by default its latest."""
    if study in built_in_ids():
        return Version(study, study_text(study))
    with database.single() as connection:
        numbers = [version.number for version in versions.history(connection, study)]
        if not numbers or number not in (None, *numbers):
            raise NotFound("There is no such study or version. Choose one under Studies.")
        number = number or numbers[0]
        text = versions.text_of(connection, study, number)
    return Version(study, text, number, number == numbers[0])


def save(database: Database, text: str, seen: tuple[str, int] | None, actor: str) -> Version:
    """Store a checked text as its study's next version. `seen` is the one that it started from."""
    study = parse_study(text).id
    if study in built_in_ids():
        with with_lines(text):
            raise StudyError(Mistake(("id",), f"'{study}' is a built-in study; choose another id"))
    with database.write() as connection:
        before = len(versions.history(connection, study))
        runs.freeze(connection, study, text)
        # Counted under the lock that freezing takes, so that two writers cannot both be next.
        number = len(versions.history(connection, study))
        if number > before:
            if number > 1 and seen != (study, number - 1):
                raise Overtaken(study, number - 1)
            audit.log(connection, actor, "save study", study, f"version {number}")
    return Version(study, text, number)

"""Adding people whose answers were gathered on paper or elsewhere."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from causelab.app.importing.answer_sheet import BadRows, Respondent, Sheet
from causelab.app.participation.enrol import Arrival, digest, enrol
from causelab.app.participation.recruiters import Origin
from causelab.app.store import audit, guards, participants, records, runs
from causelab.app.store.database import Database
from causelab.app.store.participants import Participant
from causelab.app.store.runs import Run
from causelab.app.store.tables import now
from causelab.app.studies.records import Record

RECRUITER = "import"


@dataclass(frozen=True)
class Imported:
    """What an import did."""

    added: int
    answers: int
    records: int
    already_there: int
    blank_rows: int
    assumed: list[str]
    """Counterbalancing factors that the file left open. The first level that fits stands."""

    def __str__(self) -> str:
        text = f"Added {self.added:,} people with {self.answers:,} answers."
        if self.already_there:
            text += f" {self.already_there:,} were imported before, and are unchanged."
        if self.blank_rows:
            text += f" Rows left out because they have no answer: {self.blank_rows:,}."
        if self.assumed:
            text += (
                f" The file does not give {' or '.join(self.assumed)}, so the first level stands."
            )
        return text


def import_sheet(
    database: Database, run: Run, sheet: Sheet, actor: str, advance: Callable[[int], object] = int
) -> Imported:
    """Store every new person in a table, or else nobody. They are scored like anyone else."""
    with database.all_or_nothing() as joined, joined.write() as connection:
        runs.touch(connection, run.id)
        # A keyed token finds a person again even once erased, and nobody can guess it.
        key = guards.secret(connection, "imports")
        new, conflicts = {}, []
        for respondent in sheet.respondents:
            token = digest(f"{key} {run.id} {respondent.label}")
            if not (known := participants.by_token(connection, digest(token))):
                new[token] = respondent
            elif _differs(connection, known, respondent):
                problem = (
                    f"participant {respondent.label!r} was imported before with other answers. "
                    "Give a new person a new id, or import into a new run."
                )
                conflicts.append(str(respondent.first_row.refusal(problem)))
        if conflicts:
            raise BadRows(conflicts)
        added = []
        for token, respondent in new.items():
            added.append(_add(joined, connection, run, token, respondent))
            advance(1)
        finished = [replace(person, state="finished", ended_at=now()) for person in added]
        participants.change(connection, run.id, added, finished)
        audit.log(connection, actor, "import", run.slug, f"{len(new)} people")
    return Imported(
        added=len(new),
        answers=sum(len(respondent.answers) for respondent in new.values()),
        records=sum(len({trial for trial, _ in each.answers}) for each in new.values()),
        already_there=len(sheet.respondents) - len(new),
        blank_rows=sheet.blank_rows,
        assumed=sorted({name for respondent in new.values() for name in respondent.assumed}),
    )


def _add(
    database: Database, connection: Connection, run: Run, token: str, respondent: Respondent
) -> Participant:
    arrival = Arrival(
        "imported",
        token,
        Origin(RECRUITER, respondent.label),
        group=respondent.group,
        variant=respondent.variant,
        seed=respondent.first_row.line,
    )
    enrolment = enrol(database, run, arrival)
    person = enrolment.person
    for position, step in enumerate(enrolment.plan):
        answers = [respondent.answers.get((step.id, question.id)) for question in step.questions]
        if any(answers):
            records.add(connection, person.token_hash, position, Record(answers=answers))
    return person


def _differs(connection: Connection, person: Participant, respondent: Respondent) -> bool:
    if not (plan := participants.plans_of(connection, [person.id]).get(person.id)):
        return False  # Erased, and an old copy of the file must not bring them back.
    stored = {
        (plan[position].id, question.id): answer
        for position, record in records.records_of(connection, person.id).items()
        for question, answer in zip(plan[position].questions, record.answers, strict=True)
        if answer
    }
    return (person.group, stored) != (respondent.group, respondent.answers)

"""Storing a participant's records, and telling when they have all arrived."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from causelab.app.errors import Gone, Refusal
from causelab.app.participation.enrol import UnknownToken, digest, plan_of
from causelab.app.store import participants, records
from causelab.app.store.database import Database
from causelab.app.store.participants import Participant
from causelab.app.studies.plan import Plan
from causelab.app.studies.records import Record, check_record, failed_check


def save_record(database: Database, token: str, step: int, record: Record) -> None:
    """Check a record against the person's plan and commit it. It is safe to repeat."""
    token_hash = digest(token)
    plan = plan_of(database, token_hash)
    if step not in range(len(plan)):
        raise Refusal(f"The plan's steps are numbered 0 to {len(plan) - 1}.")
    check_record(plan[step], record)
    with database.single() as connection:
        records.add(connection, token_hash, step, record)


@dataclass(frozen=True)
class Outcome:
    """How a person's study ends, once no step is `missing`."""

    ending: Literal["completed", "failed-check"]
    missing: list[int]


def outcome(plan: Plan, recorded: Collection[int], failed: Collection[int]) -> Outcome:
    """A study runs to its last step, or to the first failed check that ends it."""
    stop = min((step for step in failed if plan[step].ends_on_fail), default=None)
    missing = [step for step in range(len(plan) if stop is None else stop) if step not in recorded]
    return Outcome("completed" if stop is None else "failed-check", missing)


@dataclass(frozen=True)
class Progress:
    """Everything stored about one person."""

    person: Participant
    plan: Plan
    records: dict[int, Record]

    @property
    def outcome(self) -> Outcome:
        """How their study ends."""
        failed = [n for n, record in self.records.items() if failed_check(self.plan[n], record)]
        return outcome(self.plan, self.records, failed)


def person_with(database: Database, token: str) -> Participant:
    """The person who holds a token."""
    with database.single() as connection:
        if person := participants.by_token(connection, digest(token)):
            return person
    raise UnknownToken


def progress_of(database: Database, token_hash: str) -> Progress:
    """Load the person who holds a token, with their plan and records."""
    with database.single() as connection:
        if not (person := participants.by_token(connection, token_hash)):
            raise UnknownToken
        stored = records.records_of(connection, person.id)
    if person.state == "withdrawn":
        raise Gone
    return Progress(person, plan_of(database, token_hash), stored)

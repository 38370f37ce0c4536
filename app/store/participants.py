"""Participants and their plans."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields, replace
from datetime import datetime, timedelta
from typing import Any, overload

from sqlalchemy import (
    Connection,
    Insert,
    Text,
    bindparam,
    delete,
    exists,
    insert,
    select,
    text,
    update,
)

from causelab.app.store import places
from causelab.app.store.database import among, upsert
from causelab.app.store.places import Standing
from causelab.app.store.prepared import Prepared
from causelab.app.store.tables import DERIVED, Participants, Plans, Records, Runs, now
from causelab.app.studies.plan import Step

LATELY = timedelta(minutes=5)


@dataclass(frozen=True)
class Participant(Standing):
    """The columns of `participants` that the use cases work with."""

    id: int
    reference: str
    token_hash: str
    run_id: int
    seed: int
    flags: str
    steps: int
    steps_done: int
    recruiter: str | None
    recruiter_id: str | None
    completion_code: str
    last_seen_at: datetime
    ended_at: datetime | None
    credit_due: datetime | None


class StoredPlan(Sequence[Step]):
    """A plan that parses each step only when it is asked for."""

    def __init__(self, lines: str) -> None:
        self._lines = lines.split("\n")
        self._steps: dict[int, Step] = {}

    def __len__(self) -> int:
        return len(self._lines)

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> list[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | list[Step]:
        if isinstance(index, slice):
            return [self[position] for position in range(len(self))[index]]
        if index not in self._steps:
            self._steps[index] = Step.model_validate_json(self._lines[index])
        return self._steps[index]


INCLUDED = (Participants.state == "finished") & Participants.exclusion.is_(None)
"""`Standing.usable`, in SQL."""

_COLUMNS = [getattr(Participants, field.name) for field in fields(Participant)]
_PEOPLE = select(*_COLUMNS)
_HOLDS_TOKEN = Participants.token_hash == bindparam("hash")
_BY_TOKEN = Prepared(_PEOPLE.where(_HOLDS_TOKEN))
_BY_IDS = _PEOPLE.where(among(Participants.id, "ids"))
_PLAN_BY_TOKEN = select(Participants.id, Plans.steps).outerjoin(Plans).where(_HOLDS_TOKEN)
_PLANS = select(Plans.participant_id, Plans.steps).where(among(Plans.participant_id, "ids"))
# As a literal, so that the planner can tell that the partial index applies.
_WORKING = text("participants.state = 'working'")
_ADD = Prepared(insert(Participants).returning(*_COLUMNS))
_CHANGING = ("state", "exclusion", "flags", "steps_done", "last_seen_at", "ended_at", "credit_due")
_CHANGE = (
    update(Participants)
    .where(Participants.id == bindparam("who"))
    .values(revision=Participants.revision + 1)
)


def by_token(connection: Connection, token_hash: str) -> Participant | None:
    """The person who holds a token."""
    rows = _BY_TOKEN.rows(connection, {"hash": token_hash})
    return Participant(*rows[0]) if rows else None


def by_reference(connection: Connection, reference: str) -> Participant | None:
    """The person with this reference."""
    row = connection.execute(_PEOPLE.where(Participants.reference == reference)).first()
    return Participant(*row) if row else None


def by_ids(connection: Connection, ids: Collection[int]) -> list[Participant]:
    """The people with these ids."""
    return [Participant(*row) for row in connection.execute(_BY_IDS, {"ids": ids})]


def by_recruiter_id(
    connection: Connection, run_id: int, recruiter: str, recruiter_id: str
) -> Participant | None:
    """The person whom a recruiter knows by this id."""
    wanted = _PEOPLE.filter_by(run_id=run_id, recruiter=recruiter, recruiter_id=recruiter_id)
    row = connection.execute(wanted).first()
    return Participant(*row) if row else None


def add(connection: Connection, columns: dict[str, Any]) -> Participant:
    """Add a person to a locked run, and count them in their cell."""
    person = Participant(*_ADD.rows(connection, columns)[0])
    places.recount(connection, person.run_id, [], [person])
    return person


def change(
    connection: Connection, run_id: int, before: Sequence[Participant], after: Sequence[Participant]
) -> None:
    """Store changes to people who were read after their run was locked, and recount their cells."""
    if after:
        rows = [{"who": p.id} | {name: getattr(p, name) for name in _CHANGING} for p in after]
        connection.execute(_CHANGE, rows)
        places.recount(connection, run_id, before, after)


@Prepared
def _adding_plan(dialect: str) -> Insert:
    # The lock makes it wait for an erasure that is under way, and then see it.
    row = (
        select(Participants.id, bindparam("lines", type_=Text))
        .where(Participants.id == bindparam("who"), Participants.state != "withdrawn")
        .with_for_update(read=True)
    )
    adding = upsert(dialect, Plans).from_select(["participant_id", "steps"], row)
    return adding.on_conflict_do_nothing().returning(Plans.participant_id)


def add_plan(connection: Connection, participant_id: int, plan: Sequence[Step]) -> bool:
    """Store a plan, unless the person has one or was erased. Says whether it did."""
    steps = "\n".join(step.model_dump_json(exclude_unset=True) for step in plan)
    return bool(_adding_plan.rows(connection, {"who": participant_id, "lines": steps}))


def plans_of(connection: Connection, ids: Collection[int]) -> dict[int, StoredPlan]:
    """The plans of these people, but for any who were erased."""
    return {who: StoredPlan(steps) for who, steps in connection.execute(_PLANS, {"ids": ids})}


def plan_by_token(connection: Connection, token_hash: str) -> tuple[bool, StoredPlan | None]:
    """Whether anyone holds a token, and their plan unless it was erased."""
    row = connection.execute(_PLAN_BY_TOKEN, {"hash": token_hash}).first()
    return row is not None, StoredPlan(row.steps) if row and row.steps else None


def silent(connection: Connection, run_id: int, minutes: float) -> list[Participant]:
    """People still working who have sent nothing for this long."""
    unscored = exists().where(Records.participant_id == Participants.id, Records.due.is_not(None))
    wanted = _PEOPLE.where(
        _WORKING,
        Participants.last_seen_at < now() - timedelta(minutes=minutes),
        Participants.run_id == run_id,
        ~unscored,
    )
    return [Participant(*row) for row in connection.execute(wanted.limit(1000))]


def anyone_working(connection: Connection) -> bool:
    """Whether someone who is taking part, in any run, was heard from lately."""
    heard = select(Participants.id).where(_WORKING, Participants.last_seen_at > now() - LATELY)
    return connection.scalar(heard.limit(1)) is not None


def leases(connection: Connection) -> dict[int, float]:
    """The minutes of the lease of each run in which someone is working."""
    busy = Runs.id.in_(select(Participants.run_id).where(_WORKING))
    return dict(connection.execute(select(Runs.id, Runs.lease_minutes).where(busy)).all())


def erase(connection: Connection, person: Participant, recruiter_id: bool) -> None:
    """Delete a person's plan, records, codes and scores, and leave them counted as withdrawn."""
    withdrawn = replace(person, state="withdrawn", exclusion=None, flags="")
    change(connection, person.run_id, [person], [replace(withdrawn, ended_at=now())])
    blank = ["window_width", "window_height", "pixel_ratio", "touch"]
    blank += ["recruiter_id", "recruiter_session", "credit_due"] if recruiter_id else []
    connection.execute(_CHANGE, {"who": person.id} | dict.fromkeys(blank))
    # Last, once the person's row is locked and `add_plan` can add nothing more.
    connection.execute(delete(Plans).where(Plans.participant_id == person.id))
    for table in DERIVED:
        connection.execute(delete(table).where(table.participant_id == person.id))

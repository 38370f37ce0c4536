"""Records, the queue of those still to be scored, and the rows derived from them."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime, timedelta
from itertools import count, takewhile
from typing import Any

from sqlalchemy import (
    BigInteger,
    Connection,
    Insert,
    Integer,
    Text,
    bindparam,
    delete,
    func,
    insert,
    literal,
    select,
    tuple_,
    update,
)
from sqlalchemy.exc import IntegrityError

from causelab.app.errors import Conflict, Gone
from causelab.app.store.database import among, insert_rows, upsert
from causelab.app.store.lines import rows_in
from causelab.app.store.prepared import Prepared
from causelab.app.store.tables import (
    DERIVED,
    Codes,
    Moment,
    Participants,
    Records,
    Table,
    Trials,
    now,
)
from causelab.app.studies.records import Record
from causelab.app.studies.score import Score

Key = tuple[int, int]
"""A participant's id and a step's position."""
Rows = Mapping[type[Table], Sequence[Sequence[Any]]]

_KEY = tuple_(Records.participant_id, Records.step)
_WITH_TOKEN = Participants.token_hash == bindparam("hash")
_BODIES = select(Records.participant_id, Records.step, Records.body).where(
    among(Records.participant_id, "ids")
)
_FLAGS = select(Trials.participant_id, Trials.step, Trials.flags).where(
    among(Trials.participant_id, "ids")
)


_OF_PERSON = Prepared(
    select(Records.step, Records.body).where(Records.participant_id == bindparam("who"))
)
_SCORES = Prepared(
    select(Trials.step, Trials.scores)
    .join(
        Records, (Records.participant_id == Trials.participant_id) & (Records.step == Trials.step)
    )
    .where(Trials.participant_id == bindparam("who"), Records.due.is_(None))
)


def _with_keys(table: Any) -> tuple[Any, Any]:
    # Neither database plans a long list of pairs well; a list of people uses the index.
    packed = table.participant_id * literal(1000, BigInteger) + table.step
    return among(table.participant_id, "ids"), among(packed, "keys")


def _packed(keys: Collection[Key]) -> dict[str, Any]:
    return {"ids": {who for who, _ in keys}, "keys": [who * 1000 + step for who, step in keys]}


_IS_DUE = Records.due <= bindparam("now")
_LONGEST_WAITING = (
    select(Records.participant_id).where(_IS_DUE).order_by(Records.due).limit(bindparam("most"))
)
_THEIR_DUE = (
    select(*_KEY.clauses)
    .where(among(Records.participant_id, "ids"), _IS_DUE)
    .order_by(*_KEY.clauses)
    .limit(bindparam("most"))
    .with_for_update(skip_locked=True)
)
_CLAIM = update(Records).where(_KEY.in_(_THEIR_DUE)).returning(*_KEY.clauses, Records.received_at)
_STILL_CLAIMED = Records.due == bindparam("until")
_HOLD = (
    select(Records.participant_id, Records.step)
    .where(*_with_keys(Records), _STILL_CLAIMED)
    .with_for_update()
)
_SET_DUE = update(Records).where(*_with_keys(Records))
_RELEASE = _SET_DUE.where(_STILL_CLAIMED).values(due=None)
_FORGET = {table: delete(table).where(*_with_keys(table)) for table in DERIVED}


@Prepared
def _adding(dialect: str) -> Insert:
    received = bindparam("received", type_=Moment)
    given = bindparam("number", type_=Integer), bindparam("text", type_=Text), received, received
    row = select(Participants.id, *given).where(_WITH_TOKEN)
    adding = upsert(dialect, Records).from_select(Records.__table__.columns.keys(), row)
    return adding.on_conflict_do_nothing().returning(Records.step)


def add(connection: Connection, token_hash: str, step: int, record: Record) -> None:
    """Store a record in one statement. A repeat changes nothing, and a different one is refused."""
    body = record.model_dump_json(exclude_defaults=True)
    row = {"hash": token_hash, "number": step, "text": body, "received": now()}
    try:
        if _adding.rows(connection, row):
            return
    except IntegrityError:
        raise Gone from None
    stored = select(Records.body).join(Participants, Participants.id == Records.participant_id)
    if connection.scalar(stored.where(_WITH_TOKEN, Records.step == step), row) != body:
        raise Conflict(f"Step {step} already has another record, which stands.")


def add_simulated_codes(
    connection: Connection, participant_id: int, step: int, question: str, code: str
) -> None:
    """Give a simulated answer its code from both raters."""
    row = {"participant_id": participant_id, "step": step, "question": question, "code": code}
    rows = [row | {"seat": seat, "rater": f"simulated {seat}"} for seat in ("first", "second")]
    connection.execute(insert(Codes), rows)


def bodies_of(connection: Connection, ids: Collection[int]) -> dict[int, dict[int, str]]:
    """The stored JSON of these people's records, by person and step."""
    bodies: dict[int, dict[int, str]] = defaultdict(dict)
    for who, step, body in connection.execute(_BODIES, {"ids": ids}).all():
        bodies[who][step] = body
    return bodies


def records_of(connection: Connection, participant_id: int) -> dict[int, Record]:
    """One person's records, by step."""
    rows = _OF_PERSON.rows(connection, {"who": participant_id})
    return {step: Record.model_validate_json(body) for step, body in rows}


def scores_of(connection: Connection, participant_id: int) -> list[list[Score]]:
    """A person's scores, step by step, up to the first queued one: later scores may rest on it."""
    stored = dict(_SCORES.rows(connection, {"who": participant_id}))
    return [rows_in(stored[step], Score) for step in takewhile(stored.__contains__, count())]


_QUEUED = Prepared(
    select(func.count())
    .join_from(Records, Participants, Participants.id == Records.participant_id)
    .where(Participants.run_id == bindparam("run"), Records.due.is_not(None))
    .where(Records.received_at <= bindparam("by"))
)


def queued(connection: Connection, run_id: int, received_by: datetime) -> int:
    """How many of a run's records up to this time are waiting to be scored, or being scored."""
    return int(_QUEUED.rows(connection, {"run": run_id, "by": received_by})[0][0])


def claim(
    connection: Connection, most: int, patience: timedelta
) -> tuple[datetime, dict[Key, datetime]]:
    """Take due records, with when each arrived. They fall due again unless released in time.

    One person's records are taken together, since they share most of the work of scoring.
    """
    until, wanted = now() + patience, {"now": now(), "most": most}
    if not (people := set(connection.scalars(_LONGEST_WAITING, wanted))):
        return until, {}
    rows = connection.execute(_CLAIM, wanted | {"ids": people, "due": until})
    return until, {(who, step): received for who, step, received in rows.all()}


def hold(connection: Connection, keys: Collection[Key], until: datetime) -> set[Key]:
    """Lock those of the records that were not erased or queued again since they were claimed."""
    held = connection.execute(_HOLD, _packed(keys) | {"until": until})
    return {(who, step) for who, step in held.all()}


def release(connection: Connection, keys: Collection[Key], until: datetime) -> None:
    """Mark records as scored, if the claim on them still holds."""
    connection.execute(_RELEASE, _packed(keys) | {"until": until})


def flags_of(connection: Connection, ids: Collection[int]) -> dict[int, dict[int, list[str]]]:
    """The flags of every scored step of these people, by person and step."""
    flags: dict[int, dict[int, list[str]]] = defaultdict(dict)
    for who, step, names in connection.execute(_FLAGS, {"ids": ids}).all():
        flags[who][step] = names.split()
    return flags


def requeue(connection: Connection, keys: Collection[Key]) -> None:
    """Have these records scored again."""
    if keys:
        connection.execute(_SET_DUE, _packed(keys) | {"due": now()})


def requeue_run(connection: Connection, run_id: int) -> int:
    """Have all of a run's records scored again, and return their number."""
    people = select(Participants.id).where(Participants.run_id == run_id)
    again = update(Records).where(Records.participant_id.in_(people)).values(due=now())
    return connection.execute(again).rowcount


def replace_derived(connection: Connection, derived: Mapping[Key, Rows]) -> None:
    """Replace everything derived from these records."""
    for table in DERIVED:
        connection.execute(_FORGET[table], _packed(derived))
        insert_rows(connection, table, [row for rows in derived.values() for row in rows[table]])

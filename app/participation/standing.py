"""Changes to whether a person counts: finishing, timing out, exclusion and withdrawal."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from sqlalchemy import Connection

from causelab.app.errors import Refusal
from causelab.app.participation.record import outcome
from causelab.app.store import audit, participants, places, records, runs
from causelab.app.store.database import Database
from causelab.app.store.participants import Participant
from causelab.app.store.runs import Run
from causelab.app.store.tables import now
from causelab.app.studies.plan import Plan

LATE = "late"
SURPLUS = "finished late, after their place was filled"


def note_progress(
    connection: Connection, run: Run, plans: Mapping[int, Plan], heard: Mapping[int, datetime]
) -> None:
    """In a locked run, note when people were last `heard` from, and end those who are done."""
    before = [p for p in participants.by_ids(connection, heard) if p.state != "withdrawn"]
    flags = records.flags_of(connection, heard)
    after = [_advanced(run, p, plans[p.id], flags[p.id], heard[p.id]) for p in before]
    late = [
        index
        for index, (was, person) in enumerate(zip(before, after, strict=True))
        if was.state == "timed-out" and person.usable and person.source == "live"
    ]
    if late and run.target:
        taken = places.taken(connection, run.id, "live", run.design)
        for index in late:
            person = after[index]
            if sum(taken[person.group]) >= run.target:
                after[index] = replace(person, exclusion=SURPLUS)
            taken[person.group][person.variant] += 1
    participants.change(connection, run.id, before, after)


def _advanced(
    run: Run, person: Participant, plan: Plan, flags: Mapping[int, Sequence[str]], heard: datetime
) -> Participant:
    counts = Counter(flag for names in flags.values() for flag in names)
    names = {*counts, *person.flags.split()}
    heard = max(heard, person.last_seen_at)
    result = outcome(plan, flags, [step for step in flags if "failed-check" in flags[step]])
    if person.state in ("working", "timed-out") and not result.missing:
        names |= {LATE} if person.state == "timed-out" else set()
        person = replace(person, state="failed-check", ended_at=heard)
        if result.ending == "completed":
            broken = [
                rule.flag for rule in run.study.exclusions if counts[rule.flag] > rule.more_than
            ]
            person = replace(
                person,
                state="finished",
                exclusion=person.exclusion or (f"rule: {', '.join(broken)}" if broken else None),
                credit_due=now() if person.recruiter == "sona" else None,
            )
    return replace(person, flags=" ".join(sorted(names)), steps_done=len(flags), last_seen_at=heard)


def time_out_silent(database: Database) -> None:
    """Reopen the places of people who have sent nothing for their run's lease."""
    with database.single() as connection:
        leases = participants.leases(connection).items()
        lapsed = [lease for lease in leases if participants.silent(connection, *lease)]
    for run_id, minutes in lapsed:
        with database.write() as connection:
            runs.touch(connection, run_id)
            silent = participants.silent(connection, run_id, minutes)
            participants.change(
                connection, run_id, silent, [replace(p, state="timed-out") for p in silent]
            )


def exclude(database: Database, person: Participant, reason: str, actor: str) -> None:
    """Leave a person out of the analysis and reopen their place. Their data stay."""
    _set_exclusion(database, person, True, reason, actor)


def restore(database: Database, person: Participant, reason: str, actor: str) -> None:
    """Take an excluded person back into the analysis."""
    _set_exclusion(database, person, False, reason, actor)


def _set_exclusion(
    database: Database, person: Participant, excluded: bool, reason: str, actor: str
) -> None:
    if not (reason := reason.strip()):
        raise Refusal("Give a reason, for the audit log.")
    with database.write() as connection:
        person = _locked(connection, person)
        changed = replace(person, exclusion=reason if excluded else None)
        participants.change(connection, person.run_id, [person], [changed])
        audit.log(connection, actor, "exclude" if excluded else "restore", person.reference, reason)


def erase(database: Database, person: Participant, actor: str | None = None) -> None:
    """Erase a person's answers, scores and codes, and keep them in the count.

    Someone who withdraws by themselves keeps their recruiter's id, so that they can be paid. When
    an `actor` erases them, that goes too.
    """
    with database.write() as connection:
        person = _locked(connection, person)
        if actor or person.state != "withdrawn":
            participants.erase(connection, person, recruiter_id=actor is not None)
            audit.log(connection, actor or "the participant", "erase", person.reference)


def _locked(connection: Connection, person: Participant) -> Participant:
    runs.touch(connection, person.run_id)
    return participants.by_ids(connection, [person.id])[0]

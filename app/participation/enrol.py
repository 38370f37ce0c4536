"""Giving a person who has consented a place and a plan."""

import hashlib
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from random import Random
from threading import Lock
from typing import Any, TypeVar

from cachetools import LRUCache, cached
from pydantic import Field
from sqlalchemy import Connection

from causelab.app.errors import Conflict, Gone, NotFound, Refusal, TooMany
from causelab.app.participation.recruiters import Origin
from causelab.app.store import guards, participants, places, runs
from causelab.app.store.database import Database
from causelab.app.store.participants import Participant
from causelab.app.store.runs import Run
from causelab.app.store.tables import Source
from causelab.app.studies.declared import Declared
from causelab.app.studies.plan import Plan, build_plan
from causelab.app.studies.script import steps_of

# No vowel, and nothing that looks like something else or that a spreadsheet reads as a number.
_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"
Cell = TypeVar("Cell")
_plans: LRUCache[tuple[Database, str], Plan] = LRUCache(512)
_plans_lock = Lock()


class NoPlace(Refusal):
    """The run is not open, or every place in it is taken."""


class UnknownToken(NotFound):
    """Nobody has enrolled with the token."""

    status = 401

    def __init__(self) -> None:
        super().__init__("Nobody has joined a study with this token.")


class Device(Declared):
    """What the browser says of its window."""

    window_width: int = Field(ge=0, le=100_000)
    window_height: int = Field(ge=0, le=100_000)
    pixel_ratio: float = Field(gt=0, le=100)
    touch: bool


@dataclass(frozen=True)
class Arrival:
    """A person who asks for a place. Their own secret token makes the request safe to repeat."""

    source: Source
    token: str = field(default_factory=secrets.token_urlsafe)
    origin: Origin = field(default_factory=Origin)
    consent_hash: str | None = None
    device: Device | None = None
    group: str | None = None
    """The group that they must have; by default, the emptiest."""
    variant: int | None = None
    seed: int = field(default_factory=lambda: secrets.randbits(63))


@dataclass(frozen=True)
class Enrolment:
    """A person and their plan."""

    person: Participant
    plan: Plan
    is_new: bool


def digest(text: str) -> str:
    """The SHA-256 of a token or a consent text."""
    return hashlib.sha256(text.encode()).hexdigest()


def enrol(
    database: Database, run: Run, arrival: Arrival, per_minute: int | None = None
) -> Enrolment:
    """Give a person the emptiest cell and a stored plan, or find those that they have."""
    token_hash = digest(arrival.token)
    with database.write() as connection:
        state, target = runs.touch(connection, run.id)
        known = participants.by_token(connection, token_hash)
        if not known and arrival.source == "live":
            _check_welcome(connection, run, arrival, per_minute)
            if state != "open":
                raise NoPlace("This study is not taking new participants.")
        person = known or _admit(connection, run, arrival, token_hash, target)
    if person.run_id != run.id:
        raise Conflict("This token belongs to another study.")
    if person.state == "withdrawn":
        raise Gone
    # Building a plan is slow beside the rest, so it happens outside the run's lock. If the server
    # dies first, the browser's next try finds the person and builds the same plan from their seed.
    plan = build_plan(run.design, person.group, person.variant, person.seed)
    with database.single() as connection:
        if not participants.add_plan(connection, person.id, plan):
            if not (stored := participants.plans_of(connection, [person.id])):
                raise Gone
            plan = stored[person.id]
    with _plans_lock:
        _plans[database, token_hash] = plan
    return Enrolment(person, plan, is_new=not known)


@cached(_plans, key=lambda *arguments: arguments, lock=_plans_lock)
def plan_of(database: Database, token_hash: str) -> Plan:
    """A person's plan. It never changes, so the latest few are kept at hand."""
    with database.single() as connection:
        known, plan = participants.plan_by_token(connection, token_hash)
    if plan is None:
        raise Gone if known else UnknownToken
    return plan


def _check_welcome(
    connection: Connection, run: Run, arrival: Arrival, per_minute: int | None
) -> None:
    recruiter, theirs = arrival.origin.recruiter, arrival.origin.id
    if recruiter and theirs and participants.by_recruiter_id(connection, run.id, recruiter, theirs):
        raise AlreadyEnrolled("This id has already started the study in another browser.")
    if arrival.consent_hash != digest(run.consent):
        raise ConsentChanged("The consent text has changed. Reload the page to read it.")
    minute = timedelta(minutes=1)
    if per_minute and guards.count_attempt(connection, f"enrol {run.id}", minute) > per_minute:
        raise TooMany("Too many people are joining at once. Try again in a minute.")


class AlreadyEnrolled(Conflict):
    """The recruiter's id has a place, under another token."""


class ConsentChanged(Conflict):
    """The person agreed to a text that is no longer the run's."""


def _admit(
    connection: Connection, run: Run, arrival: Arrival, token_hash: str, target: int | None
) -> Participant:
    taken = places.taken(connection, run.id, arrival.source, run.design)
    random = Random(arrival.seed ^ 1)
    group = arrival.group or _emptiest({group: sum(taken[group]) for group in taken}, random)
    if arrival.source == "live" and target and sum(taken[group]) >= target:
        raise NoPlace("Every place in this study is taken.")
    variant = arrival.variant
    if variant is None:
        variant = _emptiest(dict(enumerate(taken[group])), random)
    columns: dict[str, Any] = {
        "reference": _code(4, 4, 4),
        "completion_code": _code(8),
        "token_hash": token_hash,
        "run_id": run.id,
        "source": arrival.source,
        "group": group,
        "variant": variant,
        "seed": arrival.seed,
        "steps": len(list(steps_of(run.design, group, variant))),
        "recruiter": arrival.origin.recruiter,
        "recruiter_id": arrival.origin.id,
        "recruiter_session": arrival.origin.session,
        "consent_hash": arrival.consent_hash,
    }
    return participants.add(connection, columns | dict(arrival.device or ()))


def _emptiest(counts: Mapping[Cell, int], random: Random) -> Cell:
    fewest = min(counts.values())
    return random.choice([cell for cell, count in counts.items() if count == fewest])


def _code(*lengths: int) -> str:
    random = Random(secrets.token_bytes())
    return "-".join("".join(random.choices(_LETTERS, k=length)) for length in lengths)

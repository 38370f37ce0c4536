"""The tables. Records are the truth; trials and responses derive from them."""

from datetime import UTC, datetime
from typing import Any, Literal

from sqlalchemy import (
    JSON,
    BigInteger,
    DateTime,
    Dialect,
    Double,
    ForeignKey,
    Index,
    MetaData,
    Text,
    TypeDecorator,
    UniqueConstraint,
    text,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

Source = Literal["live", "imported", "simulated", "preview"]
RunState = Literal["draft", "open", "paused", "full", "closed"]
State = Literal["working", "timed-out", "finished", "failed-check", "withdrawn"]
Role = Literal["admin", "researcher", "rater"]


def now() -> datetime:
    """The time, in UTC."""
    return datetime.now(UTC)


class Moment(TypeDecorator[datetime]):
    """A time in UTC. SQLite forgets the zone, and Postgres answers in the session's."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


class Table(DeclarativeBase):
    """The base of every table."""

    metadata = MetaData(
        naming_convention={
            "pk": "%(table_name)s_key",
            "fk": "%(table_name)s_%(column_0_name)s_link",
            "uq": "%(table_name)s_%(column_0_N_name)s_unique",
            "ix": "%(table_name)s_%(column_0_N_name)s_index",
        }
    )
    type_annotation_map = {datetime: Moment, str: Text, float: Double}


def _partial_index(name: str, column: str, where: str) -> Index:
    return Index(name, column, postgresql_where=text(where), sqlite_where=text(where))


class StudyVersions(Table):
    """Study files as frozen. A row never changes."""

    __tablename__ = "study_versions"
    __table_args__ = (UniqueConstraint("study", "number"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    study: Mapped[str]
    number: Mapped[int]
    text: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=now)


class Runs(Table):
    """Collections of data. A run's row is the lock on its cells."""

    __tablename__ = "runs"

    id: Mapped[int] = mapped_column(primary_key=True)
    slug: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    study_version_id: Mapped[int] = mapped_column(ForeignKey("study_versions.id"))
    presentation: Mapped[str]
    state: Mapped[RunState] = mapped_column(Text, default="draft")
    target: Mapped[int | None]
    """Usable people wanted in each group; none for no limit."""
    lease_minutes: Mapped[float]
    """How long a silent person keeps their place."""
    consent: Mapped[str]
    contact: Mapped[str]
    recruiters: Mapped[list[dict[str, Any]]] = mapped_column(JSON)
    demo: Mapped[bool] = mapped_column(default=False)
    """Only `causelab demo` serves it."""
    revision: Mapped[int] = mapped_column(BigInteger, default=0)
    """Rises whenever anything about the run or its people changes."""
    created_at: Mapped[datetime] = mapped_column(default=now)


class Cells(Table):
    """Running counts, so that assignment costs the same however many have enrolled."""

    __tablename__ = "cells"

    run_id: Mapped[int] = mapped_column(ForeignKey("runs.id"), primary_key=True)
    source: Mapped[Source] = mapped_column(Text, primary_key=True)
    group: Mapped[str] = mapped_column(primary_key=True)
    variant: Mapped[int] = mapped_column(primary_key=True)
    taken: Mapped[int] = mapped_column(default=0)
    """People who are not excluded, and are working or finished."""
    usable: Mapped[int] = mapped_column(default=0)
    """Those of them who are finished."""


class Arrivals(Table):
    """Counts of people who left before they had a place."""

    __tablename__ = "arrivals"

    run_id: Mapped[int] = mapped_column(ForeignKey("runs.id"), primary_key=True)
    ending: Mapped[str] = mapped_column(primary_key=True)
    people: Mapped[int]


class Participants(Table):
    """People. Finished (`state`), included (`exclusion`) and paid are separate facts."""

    __tablename__ = "participants"
    __table_args__ = (
        UniqueConstraint("run_id", "recruiter", "recruiter_id"),
        Index(None, "run_id", "source", "id"),
        _partial_index("participants_working_index", "last_seen_at", "state = 'working'"),
        _partial_index("participants_credit_index", "credit_due", "credit_due IS NOT NULL"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    reference: Mapped[str] = mapped_column(unique=True)
    """The person's name in pages and exports. It opens nothing."""
    token_hash: Mapped[str] = mapped_column(unique=True)
    run_id: Mapped[int] = mapped_column(ForeignKey("runs.id"))
    source: Mapped[Source] = mapped_column(Text)
    group: Mapped[str]
    variant: Mapped[int]
    seed: Mapped[int] = mapped_column(BigInteger)
    state: Mapped[State] = mapped_column(Text, default="working")
    exclusion: Mapped[str | None]
    """Why they are left out of the analysis."""
    flags: Mapped[str] = mapped_column(default="")
    """The flags of all their steps, and `late`, with spaces between."""
    steps: Mapped[int] = mapped_column(default=0)
    steps_done: Mapped[int] = mapped_column(default=0)
    revision: Mapped[int] = mapped_column(default=0)
    """Rises whenever their standing or their derived rows change."""
    recruiter: Mapped[str | None]
    recruiter_id: Mapped[str | None]
    recruiter_session: Mapped[str | None]
    completion_code: Mapped[str]
    consent_hash: Mapped[str | None]
    window_width: Mapped[int | None]
    window_height: Mapped[int | None]
    pixel_ratio: Mapped[float | None]
    touch: Mapped[bool | None]
    enrolled_at: Mapped[datetime] = mapped_column(default=now)
    last_seen_at: Mapped[datetime] = mapped_column(default=now)
    ended_at: Mapped[datetime | None]
    paid_at: Mapped[datetime | None]
    credit_due: Mapped[datetime | None]
    """When to ask the recruiter, again, to grant credit."""
    credit_tries: Mapped[int] = mapped_column(default=0)
    credit_error: Mapped[str | None]


class Plans(Table):
    """Plans, a line of JSON for each step. Erasure deletes the row, which bars late records."""

    __tablename__ = "plans"

    participant_id: Mapped[int] = mapped_column(ForeignKey("participants.id"), primary_key=True)
    steps: Mapped[str]


class OfStep:
    """The key of a row about one step of one person's plan."""

    participant_id: Mapped[int] = mapped_column(primary_key=True, sort_order=-2)
    step: Mapped[int] = mapped_column(primary_key=True, sort_order=-1)


class Records(OfStep, Table):
    """What browsers sent. A body never changes."""

    __tablename__ = "records"
    __table_args__ = (_partial_index("records_due_index", "due", "due IS NOT NULL"),)

    participant_id: Mapped[int] = mapped_column(
        ForeignKey("plans.participant_id", ondelete="CASCADE"), primary_key=True, sort_order=-2
    )
    body: Mapped[str]
    received_at: Mapped[datetime]
    due: Mapped[datetime | None]
    """When a scorer should take it; none once it is scored."""


class Trials(OfStep, Table):
    """A row for each recorded step."""

    __tablename__ = "trials"

    trial: Mapped[str]
    condition: Mapped[str]
    levels: Mapped[str]
    """A cell for each factor. This, the events and the scores are CSV, from `lines.py`."""
    viewings: Mapped[int]
    tries: Mapped[int]
    gap_ms: Mapped[float | None]
    duration_ms: Mapped[float | None]
    hidden_ms: Mapped[float]
    focus_losses: Mapped[int]
    refresh_hz: Mapped[float | None]
    longest_gap_ms: Mapped[float | None]
    points: Mapped[int | None]
    flags: Mapped[str]
    events: Mapped[str]
    scores: Mapped[str]


class Responses(OfStep, Table):
    """A row for each answer. Raters' codes are in `codes`."""

    __tablename__ = "responses"

    question: Mapped[str] = mapped_column(primary_key=True)
    typed: Mapped[str]
    meant: Mapped[str | None]
    number: Mapped[float | None]
    category: Mapped[str | None]
    rt_ms: Mapped[float | None]
    pasted: Mapped[bool]


DERIVED = (Trials, Responses)


class Codes(OfStep, Table):
    """Raters' codes of free text. The adjudicated one stands beside the two it settles."""

    __tablename__ = "codes"

    participant_id: Mapped[int] = mapped_column(
        ForeignKey("plans.participant_id", ondelete="CASCADE"), primary_key=True, sort_order=-2
    )
    question: Mapped[str] = mapped_column(primary_key=True)
    seat: Mapped[Literal["first", "second", "adjudicator"]] = mapped_column(Text, primary_key=True)
    rater: Mapped[str]
    code: Mapped[str]
    coded_at: Mapped[datetime] = mapped_column(default=now)


class Accounts(Table):
    """People who may sign in."""

    __tablename__ = "accounts"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    role: Mapped[Role] = mapped_column(Text)
    password_hash: Mapped[str | None]
    session_key: Mapped[str] = mapped_column(unique=True)
    """What a session's cookie holds. A new one signs the account out everywhere."""
    link_hash: Mapped[str | None]
    """The hash of a one-time sign-in."""
    link_expires_at: Mapped[datetime | None]
    created_at: Mapped[datetime] = mapped_column(default=now)


class Throttles(Table):
    """Counts of attempts within a window, shared by all servers."""

    __tablename__ = "throttles"

    key: Mapped[str] = mapped_column(primary_key=True)
    attempts: Mapped[int]
    resets_at: Mapped[datetime]


class Audit(Table):
    """Who exported, excluded or erased what."""

    __tablename__ = "audit"

    id: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[datetime] = mapped_column(default=now)
    actor: Mapped[str]
    action: Mapped[str]
    subject: Mapped[str]
    detail: Mapped[str]


class Secrets(Table):
    """Keys made on first use, so that servers keep no state and none is built in."""

    __tablename__ = "secrets"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]

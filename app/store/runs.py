"""Runs, and the frozen study versions that they use."""

from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection, Row, Select, bindparam, func, insert, select, update

from causelab.app.store.database import upsert
from causelab.app.store.prepared import Prepared
from causelab.app.store.tables import (
    Arrivals,
    Participants,
    Runs,
    RunState,
    Source,
    StudyVersions,
)
from causelab.app.studies.design import Design
from causelab.app.studies.format import Presentation, Study
from causelab.app.studies.load import parse_study


@dataclass(frozen=True)
class Run:
    """A row of `runs`, with its study version."""

    id: int
    slug: str
    name: str
    study_version_id: int
    presentation: Presentation
    state: RunState
    target: int | None
    lease_minutes: float
    consent: str
    contact: str
    recruiters: list[dict[str, Any]]
    demo: bool
    revision: int
    created_at: datetime
    study_id: str
    version: int
    study_text: str

    @property
    def design(self) -> Design:
        """The frozen study's design."""
        return _design(self.study_text, self.presentation)

    @property
    def study(self) -> Study:
        """The frozen study."""
        return self.design.study


@lru_cache(maxsize=64)
def _design(text: str, presentation: Presentation) -> Design:
    return Design(parse_study(text), presentation)


_RUNS: Select[*tuple[Any, ...]] = (
    select(*Runs.__table__.columns, StudyVersions.study, StudyVersions.number, StudyVersions.text)
    .join(StudyVersions)
    .order_by(Runs.demo, Runs.id.desc())
)
_BY_SLUG = Prepared(_RUNS.where(Runs.slug == bindparam("slug")))
_BY_ID = _RUNS.where(Runs.id == bindparam("id"))
_RECRUITERS = Prepared(select(Runs.recruiters).where(Runs.id == bindparam("id")))


def by_slug(connection: Connection, slug: str) -> Run | None:
    """The run with this slug."""
    rows = _BY_SLUG.rows(connection, {"slug": slug})
    return Run(*rows[0]) if rows else None


def by_id(connection: Connection, run_id: int) -> Run:
    """The run with this id."""
    return Run(*connection.execute(_BY_ID, {"id": run_id}).one())


def recruiters(connection: Connection, run_id: int) -> list[dict[str, Any]]:
    """A run's recruiters, as stored."""
    return list(_RECRUITERS.rows(connection, {"id": run_id})[0][0])


def listed(connection: Connection, study: str | None = None) -> list[Run]:
    """All runs, or those of one study: the newest first, and the demo's last."""
    wanted = _RUNS.where(StudyVersions.study == study) if study else _RUNS
    return [Run(*row) for row in connection.execute(wanted)]


def add(connection: Connection, **columns: Any) -> Run | None:
    """Add a run, unless its slug is taken."""
    added = (
        upsert(connection.dialect.name, Runs)
        .values(columns)
        .on_conflict_do_nothing()
        .returning(Runs.id)
    )
    run_id = connection.scalar(added)
    return by_id(connection, run_id) if run_id else None


def change(connection: Connection, run_id: int, **columns: Any) -> None:
    """Change a run's columns."""
    changed = update(Runs).where(Runs.id == run_id)
    connection.execute(changed.values(revision=Runs.revision + 1, **columns))


_TOUCH = Prepared(
    update(Runs)
    .where(Runs.id == bindparam("run"))
    .values(revision=Runs.revision + 1)
    .returning(Runs.state, Runs.target)
)


def touch(connection: Connection, run_id: int) -> tuple[RunState, int | None]:
    """Mark a run as changed and lock it until the commit. Returns its state and target.

    Every transaction that changes a run's people calls this first, so that none can deadlock.
    """
    [(state, target)] = _TOUCH.rows(connection, {"run": run_id})
    return state, target


def has_people(
    connection: Connection, run_id: int, source: Source, recruiter: str | None = None
) -> bool:
    """Whether anyone from this source, and recruiter if one is named, has enrolled."""
    anyone = select(Participants.id).filter_by(run_id=run_id, source=source).limit(1)
    return bool(connection.scalar(anyone.filter_by(recruiter=recruiter) if recruiter else anyone))


def count_departure(connection: Connection, run_id: int, ending: str) -> None:
    """Count someone who left before they had a place."""
    first = upsert(connection.dialect.name, Arrivals).values(run_id=run_id, ending=ending, people=1)
    connection.execute(
        first.on_conflict_do_update(
            index_elements=[Arrivals.run_id, Arrivals.ending], set_={"people": Arrivals.people + 1}
        )
    )


def _latest_version(connection: Connection, study: str) -> Row[Any] | None:
    newest_first = (
        select(StudyVersions).filter_by(study=study).order_by(StudyVersions.number.desc())
    )
    return connection.execute(newest_first.limit(1)).first()


def latest_text(connection: Connection, study: str) -> str | None:
    """The text of a study's latest stored version."""
    latest = _latest_version(connection, study)
    return str(latest.text) if latest else None


def freeze(connection: Connection, study: str, text: str) -> int:
    """The id of the study's version with this text: its latest, or else a new one."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(func.hashtext(study))))
    latest = _latest_version(connection, study)
    if latest and latest.text == text:
        return int(latest.id)
    version = {"study": study, "number": latest.number + 1 if latest else 1, "text": text}
    return connection.execute(
        insert(StudyVersions).returning(StudyVersions.id), version
    ).scalar_one()

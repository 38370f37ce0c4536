"""Counts and lists that give an overview of runs."""

from collections import defaultdict
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from causelab.app.store.tables import Arrivals, Cells, Participants, Runs, Source, StudyVersions


class Places(NamedTuple):
    """The people who hold a place in one group."""

    usable: int = 0
    working: int = 0


def revision(connection: Connection, slug: str | None = None) -> int:
    """A number that rises whenever this run changes, or with no slug, any run."""
    total = select(func.coalesce(func.sum(Runs.revision + 1), 0))
    return int(connection.execute(total.where(Runs.slug == slug) if slug else total).scalar_one())


def people_by_source(connection: Connection, run_id: int) -> dict[Source, int]:
    """How many have enrolled from each source that has anyone."""
    counts = select(Participants.source, func.count()).filter_by(run_id=run_id)
    return dict(connection.execute(counts.group_by(Participants.source)).all())


def places(
    connection: Connection, run_id: int | None = None
) -> dict[int, dict[Source, dict[str, Places]]]:
    """The places held in one run or in all, by run, source and group."""
    key = (Cells.run_id, Cells.source, Cells.group)
    sums = select(*key, func.sum(Cells.usable), func.sum(Cells.taken)).group_by(*key)
    found: dict[int, dict[Source, dict[str, Places]]] = defaultdict(lambda: defaultdict(dict))
    for run, source, group, usable, taken in connection.execute(
        sums.where(Cells.run_id == run_id) if run_id else sums
    ):
        found[run][source][group] = Places(usable, taken - usable)
    return found


def departures(connection: Connection, run_id: int) -> dict[str, int]:
    """How many left by each ending before they had a place."""
    counts = select(Arrivals.ending, Arrivals.people).filter_by(run_id=run_id)
    return dict(connection.execute(counts).all())


def saved_studies(connection: Connection) -> dict[str, str]:
    """The text of each stored study's latest version, by its id."""
    latest = select(func.max(StudyVersions.id)).group_by(StudyVersions.study)
    texts = select(StudyVersions.study, StudyVersions.text).where(StudyVersions.id.in_(latest))
    return dict(connection.execute(texts.order_by(StudyVersions.study)).all())

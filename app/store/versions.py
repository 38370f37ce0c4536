"""Reading the stored versions of studies."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, select

from causelab.app.store.tables import StudyVersions


def history(connection: Connection, study: str) -> Sequence[Row[*tuple[Any, ...]]]:
    """The number and time of each of a study's versions, the newest first."""
    versions = select(StudyVersions.number, StudyVersions.created_at).filter_by(study=study)
    return connection.execute(versions.order_by(StudyVersions.number.desc())).all()


def text_of(connection: Connection, study: str, number: int) -> str:
    """The text of one version."""
    wanted = select(StudyVersions.text).filter_by(study=study, number=number)
    return connection.execute(wanted).scalar_one()

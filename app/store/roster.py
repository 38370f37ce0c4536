"""Participants as a researcher looks them up: counted, listed, and one at a time."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, case, func, or_, select

from causelab.app.store import codes
from causelab.app.store.lines import rows_in
from causelab.app.store.tables import Participants, Responses, Source, Trials
from causelab.app.studies.score import Score
from causelab.app.studies.timeline import ShownEvent

Stored = Row[*tuple[Any, ...]]
Rows = Sequence[Stored]

STATUS = case(
    (Participants.exclusion.is_not(None), "excluded"),
    (Participants.state == "finished", "included"),
    else_=Participants.state,
).label("status")
"""Where a person stands between enrolment and inclusion. Each has exactly one."""
_PEOPLE = select(Participants, STATUS)
_NAMES = (Participants.reference, Participants.recruiter_id, Participants.completion_code)


def statuses(connection: Connection, run_id: int, source: Source) -> dict[str, Counter[str]]:
    """How many people of each group have each status."""
    counted = select(Participants.group, STATUS, func.count()).filter_by(
        run_id=run_id, source=source
    )
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for group, status, people in connection.execute(counted.group_by(Participants.group, "status")):
        found[group][status] = people
    return found


@dataclass(frozen=True)
class Search:
    """What narrows a list of people. An empty field narrows nothing."""

    text: str = ""
    group: str = ""
    status: str = ""


def listed(
    connection: Connection, run_id: int, source: Source, search: Search, offset: int, limit: int
) -> Rows:
    """People with their status, the newest first."""
    wanted = _PEOPLE.filter_by(run_id=run_id, source=source).order_by(Participants.id.desc())
    if search.text:
        wanted = wanted.where(or_(*(n.icontains(search.text, autoescape=True) for n in _NAMES)))
    if search.group:
        wanted = wanted.filter_by(group=search.group)
    if search.status:
        wanted = wanted.where(STATUS.in_([search.status]))
    return connection.execute(wanted.offset(offset).limit(limit)).all()


@dataclass(frozen=True)
class Dossier:
    """One person's row, and everything derived from their records, by step."""

    person: Stored
    trials: dict[int, Stored]
    responses: dict[tuple[int, str], Stored]
    scores: dict[tuple[int, str, str], Score]
    events: dict[int, list[ShownEvent]]

    def worst_error_ms(self, step: int) -> float | None:
        """How far the least faithful of a step's delays was from its plan."""
        errors = (
            1000 * abs(event.shown_delay - event.planned_delay)
            for event in self.events[step]
            if event.shown_delay is not None and event.planned_delay is not None
        )
        return max(errors, default=None)


def dossier(connection: Connection, participant_id: int) -> Dossier:
    """Read one person. Each response has its final `code` and its raters' codes."""

    def rows(table: Any, *more: Any) -> Rows:
        wanted = select(table, *more).filter_by(participant_id=participant_id)
        return connection.execute(wanted.order_by(*table.__table__.primary_key)).all()

    seats = {"code": codes.FINAL, "first": codes.FIRST, "second": codes.SECOND}
    coded = [codes.of_response(code).label(name) for name, code in seats.items()]
    trials = {row.step: row for row in rows(Trials)}
    return Dossier(
        connection.execute(_PEOPLE.filter_by(id=participant_id)).one(),
        trials,
        {(row.step, row.question): row for row in rows(Responses, *coded)},
        {
            (step, score.question, score.model): score
            for step, trial in trials.items()
            for score in rows_in(trial.scores, Score)
        },
        defaultdict(list, {step: rows_in(row.events, ShownEvent) for step, row in trials.items()}),
    )

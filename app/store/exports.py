"""The exported tables, as CSV. `app/export/variables.py` describes each column."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from sqlalchemy import (
    CTE,
    Connection,
    HasCTE,
    Integer,
    Select,
    and_,
    bindparam,
    case,
    func,
    join,
    literal,
    select,
)

from causelab.app.store import codes
from causelab.app.store.csv_cells import Level, Line, MomentCell, text_cell, truth_cell
from causelab.app.store.participants import INCLUDED
from causelab.app.store.runs import Run
from causelab.app.store.tables import Codes, Events, Participants, Responses, Scores, Source, Trials
from causelab.app.studies.declared import as_text
from causelab.app.studies.format import Factor

TableName = Literal["participants", "responses", "events", "scores"]
Cells = dict[str, Any]
PIECE_BYTES = 1_000_000
_BATCH = bindparam("first", type_=Integer), bindparam("last", type_=Integer)
_TRIAL_FACTS = (
    *("viewings", "tries", "gap_ms", "duration_ms", "hidden_ms", "focus_losses"),
    *("refresh_hz", "longest_gap_ms", "points"),
)


@dataclass(frozen=True)
class Query:
    """A table's header, and its lines in order for the people with ids `first` to `last`."""

    header: list[str]
    lines: Select[Any]


@dataclass(frozen=True)
class Tables:
    """One source's people in one run. `factors` are keyed by their columns' names."""

    run: Run
    source: Source
    factors: Mapping[str, Factor]
    recruiter_ids: bool
    guard: bool

    def header(self, table: TableName) -> list[str]:
        """The columns' names."""
        return self._query(table).header

    def pieces(self, connection: Connection, table: TableName) -> Iterator[bytes]:
        """The file in pieces of about a megabyte. The connection should hold a snapshot."""
        query = self._query(table)
        yield ",".join(query.header).encode() + b"\n"
        if connection.dialect.name == "postgresql":
            # Just after a burst of people the statistics are stale, and these plans are quadratic.
            connection.exec_driver_sql("SET LOCAL enable_nestloop = off; SET LOCAL jit = off")
        lines = query.lines.subquery()
        joined = select(func.aggregate_strings(lines.c[0], "\n"))
        ids = select(Participants.id).where(*self._chosen).order_by(Participants.id)
        last, people = 0, 16
        while batch := connection.scalars(ids.where(Participants.id > last).limit(people)).all():
            last = batch[-1]
            piece = connection.scalar(joined, {"first": batch[0], "last": last}) or ""
            if piece:
                yield piece.encode() + b"\n"
            people = min(4 * people, 2000, people * PIECE_BYTES // (len(piece) + 1) + 1)

    def _query(self, table: TableName) -> Query:
        return {
            "participants": self._participants,
            "responses": self._responses,
            "events": self._events,
            "scores": self._scores,
        }[table]()

    @property
    def _chosen(self) -> tuple[Any, Any]:
        return Participants.run_id == self.run.id, Participants.source == self.source

    def _text(self, value: Any) -> Any:
        return text_cell(value, self.guard)

    def _level(self, factor: Factor, value: Any) -> Any:
        return self._text(value) if has_words(factor) else value

    @cached_property
    def _person(self) -> Cells:
        """The cells that begin every row."""
        return {
            "participant": Participants.reference,
            "source": Participants.source,
            "run": literal(self.run.slug),
            "study_version": literal(self.run.version),
            "included": truth_cell(INCLUDED),
        }

    def _participants(self) -> Query:
        person, design = Participants, self.run.design
        cells = self._person | {"condition": self._text(person.group)}
        for name, factor in self.factors.items():
            for key, crossing in (
                (person.group, design.groups),
                (person.variant, dict(enumerate(design.variants))),
            ):
                levels = {
                    k: as_text(v[factor.name]) for k, v in crossing.items() if factor.name in v
                }
                if levels:
                    cells[name] = self._level(factor, case(levels, value=key))
        cells |= {"study": literal(self.run.study_id), "state": person.state}
        cells |= {"exclusion": self._text(person.exclusion)}
        cells |= _named(person, "flags", "steps", "steps_done", "seed", "recruiter")
        if self.recruiter_ids:
            cells["recruiter_id"] = self._text(person.recruiter_id)
            cells["recruiter_session"] = self._text(person.recruiter_session)
        for name in ("enrolled_at", "ended_at", "paid_at"):
            cells[name] = MomentCell(getattr(person, name))
        cells |= _named(person, "consent_hash", "window_width", "window_height", "pixel_ratio")
        cells["touch"] = truth_cell(person.touch)
        lines = select(Line(*cells.values())).where(*self._chosen, person.id.between(*_BATCH))
        return Query(list(cells), lines.order_by(person.id))

    def _steps(self, factors: Mapping[str, Factor], *extra: Any) -> tuple[list[str], CTE]:
        """The columns that begin each row about a step, and their text for each step."""
        person = Line(*self._person.values()).label("start")
        wanted = select(Participants.id, person).where(Participants.id.between(*_BATCH))
        people = _once(wanted.where(*self._chosen), "people")
        in_batch = Trials.participant_id.between(*_BATCH)
        trials = join(Trials, people, people.c.id == Trials.participant_id)
        cell = self._text(Trials.condition)
        if factors:  # Reading JSON is slow, so it is done once for each set of levels.
            sets = select(Trials.levels).where(in_batch).distinct().subquery()
            each = (self._level(f, Level(sets.c.levels, f.name)) for f in factors.values())
            levels = _once(select(sets, Line(*each).label("cells")), "level_cells")
            trials = trials.join(levels, levels.c.levels == Trials.levels)
            cell = Line(cell, levels.c.cells)
        start = Line(people.c.start, cell, Trials.trial, Trials.step).label("start")
        steps = select(Trials.participant_id, Trials.step, start, *extra)
        steps = steps.select_from(trials).where(in_batch)
        return [*self._person, "condition", *factors, "trial", "step"], _once(steps, "steps")

    def _responses(self) -> Query:
        facts = _named(Trials, *_TRIAL_FACTS) | {"step_flags": Trials.flags}
        header, steps = self._steps(self.factors, Line(*facts.values()).label("facts"))
        key = Codes.participant_id, Codes.step, Codes.question
        seats = codes.FINAL.label("final"), codes.FIRST.label("first"), codes.SECOND.label("second")
        in_batch = select(*key, *seats).where(Codes.participant_id.between(*_BATCH))
        coded = in_batch.group_by(*key).subquery()
        cells = {
            "question": Responses.question,
            "answer": self._text(Responses.typed),
            "meant": self._text(Responses.meant),
            "number": Responses.number,
            "category": func.coalesce(coded.c.final, Responses.category),
            "first_code": coded.c.first,
            "second_code": coded.c.second,
            "rt_ms": Responses.rt_ms,
            "pasted": truth_cell(Responses.pasted),
        }
        lines = (
            select(Line(steps.c.start, *cells.values(), steps.c.facts))
            .select_from(steps)
            .outerjoin(Responses, _of_step(Responses, steps.c))
            .outerjoin(coded, _of_answer(coded.c, Responses))
            .order_by(steps.c.participant_id, steps.c.step, Responses.question)
        )
        return Query([*header, *cells, *facts], lines)

    def _events(self) -> Query:
        header, steps = self._steps({})
        cells = _named(Events, "event", "kind") | {"object": self._text(Events.object)}
        cells |= _named(Events, "role", "anchor", "planned", "shown", "planned_delay")
        cells |= _named(Events, "shown_delay", "frame_gap_ms")
        cells["mistimed"] = truth_cell(Events.mistimed)
        lines = (
            select(Line(steps.c.start, *cells.values()))
            .join_from(steps, Events, _of_step(Events, steps.c))
            .order_by(Events.participant_id, Events.step, Events.event)
        )
        return Query([*header, *cells], lines)

    def _scores(self) -> Query:
        header, steps = self._steps(self.factors)
        cells = _named(Scores, "question", "model", "prediction", "unit", "belief")
        cells |= {"predicted_category": Scores.category, "distance": Scores.distance}
        lines = (
            select(Line(steps.c.start, *cells.values()))
            .join_from(steps, Scores, _of_step(Scores, steps.c))
            .order_by(Scores.participant_id, Scores.step, Scores.question, Scores.model)
        )
        return Query([*header, *cells], lines)


def anyone_working(connection: Connection) -> bool:
    """Whether someone is taking part in any run."""
    working = select(Participants.id).where(Participants.state == "working").limit(1)
    return connection.scalar(working) is not None


def has_words(factor: Factor) -> bool:
    """Whether the factor's column is text, rather than numbers."""
    return any(isinstance(level, str) for level in factor.levels)


def _named(table: Any, *names: str) -> Cells:
    return {name: getattr(table, name) for name in names}


def _once(query: HasCTE, name: str) -> CTE:
    """A subquery whose text is built once, however many rows repeat it."""
    return query.cte(name).prefix_with("MATERIALIZED")


def _of_step(table: Any, step: Any) -> Any:
    same = table.participant_id == step.participant_id, table.step == step.step
    return and_(*same, table.participant_id.between(*_BATCH))


def _of_answer(table: Any, answer: Any) -> Any:
    return and_(_of_step(table, answer), table.question == answer.question)

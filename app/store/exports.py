"""The exported tables, as CSV. `app/export/variables.py` describes each column."""

import time
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle
from typing import Any, Literal

from sqlalchemy import (
    Connection,
    Select,
    Subquery,
    and_,
    bindparam,
    case,
    func,
    literal,
    null,
    select,
)

from causelab.app.store import codes
from causelab.app.store.csv_cells import (
    LINE_BREAK,
    Line,
    MomentCell,
    stored_cells,
    text_cell,
    truth_cell,
)
from causelab.app.store.participants import INCLUDED
from causelab.app.store.readers import Readers
from causelab.app.store.runs import Run
from causelab.app.store.tables import Codes, Participants, Responses, Source, Trials
from causelab.app.studies.declared import as_text
from causelab.app.studies.format import Factor
from causelab.app.studies.score import Score
from causelab.app.studies.timeline import ShownEvent

TableName = Literal["participants", "responses", "events", "scores"]
Cells = dict[str, Any]
"""SQL for each column, by its name. A key of several names, with commas, has all their cells."""
_TRIAL_FACTS = (
    *("viewings", "tries", "gap_ms", "duration_ms", "hidden_ms", "focus_losses"),
    *("refresh_hz", "longest_gap_ms", "points"),
)


@dataclass(frozen=True)
class Query:
    """A table's header, and each of a batch of people with their lines, every one after a break."""

    header: list[str]
    lines: Select[int, str | None]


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

    def pieces(self, readers: Readers, table: TableName) -> Iterator[bytes]:
        """The file, in pieces that the connections take turns to make."""
        connections, size, rest = readers
        query, next_ids = self._query(table), self._batch()

        def make(connection: Connection, batch: Mapping[str, int]) -> tuple[int, bytes]:
            people = connection.execute(query.lines, batch).all()
            return len(people), "".join([lines for _, lines in people if lines]).encode()

        piece, last, most = ",".join(query.header).encode(), 0, 16
        coming: dict[Connection, Future[tuple[int, bytes]]] = {}
        with ThreadPoolExecutor(len(connections)) as threads:
            for connection in cycle(connections):
                if connection in coming:
                    people, piece = coming.pop(connection).result()
                    most = min(4 * people, 2000, people * size // (len(piece) + 1) + 1)
                    time.sleep(rest)
                batch = {"last": last, "most": most}
                if ids := connection.scalars(next_ids, batch).all():
                    coming[connection], last = threads.submit(make, connection, batch), ids[-1]
                if piece:
                    yield piece
                    piece = b""
                if not coming:
                    break
        yield b"\n"

    def _query(self, table: TableName) -> Query:
        return {
            "participants": self._participants,
            "responses": self._responses,
            "events": self._events,
            "scores": self._scores,
        }[table]()

    def _batch(self, *columns: Any) -> Select[*tuple[Any, ...]]:
        """The ids of the next people, with other columns of theirs."""
        chosen = select(Participants.id, *columns).filter_by(run_id=self.run.id, source=self.source)
        later = chosen.where(Participants.id > bindparam("last")).order_by(Participants.id)
        return later.limit(bindparam("most"))

    @cached_property
    def _people(self) -> Subquery:
        return self._batch(Line(*self._person.values()).label("cells")).subquery()

    def _text(self, value: Any) -> Any:
        return text_cell(value, self.guard)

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
                    level = case(levels, value=key)
                    cells[name] = self._text(level) if factor.has_words else level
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
        return Query(list(cells), self._batch(LINE_BREAK + Line(*cells.values())))

    def _step(self, factors: Mapping[str, Factor]) -> Cells:
        """The cells that begin each row about a step."""
        condition = self._text(Trials.condition)
        return {
            ",".join(self._person): self._people.c.cells,
            ",".join(["condition", *factors]): (
                condition + stored_cells(Trials.levels, self.guard) if factors else condition
            ),
            **_named(Trials, "trial", "step"),
        }

    def _by_person(self, names: Iterable[str], steps: Select[Any]) -> Query:
        """Join each person's lines. Indexes then give the order, with no long text to sort."""
        people = self._people
        theirs = steps.where(Trials.participant_id == people.c.id).correlate(people).subquery()
        joined = select(func.aggregate_strings(theirs.c[0], "")).scalar_subquery()
        return Query(",".join(names).split(","), select(people.c.id, joined).order_by(people.c.id))

    def _responses(self) -> Query:
        key = Codes.step, Codes.question
        seats = codes.FINAL.label("final"), codes.FIRST.label("first"), codes.SECOND.label("second")
        theirs = select(*key, *seats).where(Codes.participant_id == self._people.c.id)
        coded = theirs.group_by(*key).correlate(self._people).subquery()
        cells = self._step(self.factors)
        cells |= {
            "question": Responses.question,
            "answer": self._text(Responses.typed),
            "meant": self._text(Responses.meant),
            "number": Responses.number,
            "category": func.coalesce(coded.c.final, Responses.category),
            "first_code": coded.c.first,
            "second_code": coded.c.second,
            "rt_ms": Responses.rt_ms,
            "pasted": truth_cell(Responses.pasted),
            **_named(Trials, *_TRIAL_FACTS),
            "step_flags": Trials.flags,
        }
        of_step = Responses.participant_id == Trials.participant_id, Responses.step == Trials.step
        of_answer = coded.c.step == Responses.step, coded.c.question == Responses.question
        lines = (
            select(LINE_BREAK + Line(*cells.values()))
            .outerjoin_from(Trials, Responses, and_(*of_step))
            .outerjoin(coded, and_(*of_answer))
            .order_by(Trials.step, Responses.question)
        )
        return self._by_person(cells, lines)

    def _events(self) -> Query:
        return self._stored(self._step({}), Trials.events, ShownEvent._fields)

    def _scores(self) -> Query:
        # `category` is the answer's, in every file.
        names = [f"predicted_{name}" if name == "category" else name for name in Score._fields]
        return self._stored(self._step(self.factors), Trials.scores, names)

    def _stored(self, start: Cells, lines: Any, names: Iterable[str]) -> Query:
        whole = func.replace(lines, LINE_BREAK, LINE_BREAK + Line(*start.values(), null()))
        return self._by_person([*start, *names], select(whole).order_by(Trials.step))


def _named(table: Any, *names: str) -> Cells:
    return {name: getattr(table, name) for name in names}

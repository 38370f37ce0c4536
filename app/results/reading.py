"""Reading a run's answers into arrays, fetching only the people who changed since last time."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlalchemy import Connection

from causelab.app.analysis.stats.result import Floats, Ints
from causelab.app.analysis.variables import NONE, Answers, Predictions, Variable, variables_of
from causelab.app.store import results, runs
from causelab.app.store.database import Database
from causelab.app.store.runs import Run
from causelab.app.store.tables import Source
from causelab.app.studies.format import Study

BATCH = 500
# A row for one answer: these columns, then a triple for the person and one for each model.
PERSON, STEP, TRIAL, QUESTION, TRIPLES = range(5)
NUMBER, CATEGORY, BELIEF = range(3)


@dataclass(frozen=True)
class Reading:
    """A run's data at one moment. The answers are those of the finished and the working."""

    run: Run
    source: Source
    finished: Counter[str]
    """The number of finished people who are not excluded, in each group."""
    working: int
    left_out: int
    answers: dict[str, Answers]


class Reader:
    """Follows one source of one run."""

    def __init__(self, database: Database, run_id: int, source: Source) -> None:
        self.database, self.run_id, self.source = database, run_id, source
        self._revisions: dict[int, int] = {}
        self._tables: dict[int, Floats] = {}
        self._units: dict[tuple[str, str], str] = {}
        # The tables hold numbers alone, so each trial, question and category is given one.
        self._numbers: dict[Any, int] = defaultdict(lambda: len(self._numbers), {None: 0})

    def read(self) -> Reading:
        """The data as they stand."""
        with self.database.read() as connection:
            run = runs.by_id(connection, self.run_id)
            everyone = results.people(connection, run.id, self.source)
            counted = [
                p for p in everyone if p.state in ("finished", "working") and p.exclusion is None
            ]
            changed = [p for p in counted if self._revisions.get(p.id) != p.revision]
            for start in range(0, len(changed), BATCH):
                self._fetch(connection, run.study, changed[start : start + BATCH])
        self._revisions = {p.id: p.revision for p in counted}
        self._tables = {who: self._tables[who] for who in self._revisions}
        table = np.concatenate([_table([], run.study), *self._tables.values()])
        answers = {n: self._answers(table, each) for n, each in variables_of(run.design).items()}
        finished = Counter(p.group for p in counted if p.state == "finished")
        working, left_out = len(counted) - finished.total(), len(everyone) - len(counted)
        return Reading(run, self.source, finished, working, left_out, answers)

    def _fetch(self, connection: Connection, study: Study, people: results.Rows) -> None:
        questions = {name for m in study.measures for name in (m.question, m.minus) if name}
        cells = {person.id: (person.group, person.variant) for person in people}
        starts = {model: TRIPLES + 3 * n for n, model in enumerate(study.models, 1)}
        rows: dict[int, dict[tuple[int, str], list[Any]]] = {who: {} for who in cells}
        numbered, unscored = self._numbers, [None, 0, None] * len(study.models)
        given = results.answers(connection, cells, questions)
        for who, step, trial, question, number, category in given:
            place = who, step, numbered[*cells[who], trial], numbered[question]
            rows[who][step, question] = [*place, number, numbered[category], None, *unscored]
        for who, step, score in results.scores(connection, cells):
            if score.question in questions:
                triple = score.prediction, numbered[score.category], score.belief
                start = starts[score.model]
                rows[who][step, score.question][start : start + 3] = triple
                self._units[score.model, score.question] = score.unit
        for who, own in rows.items():
            self._tables[who] = _table([own[key] for key in sorted(own)], study)

    def _answers(self, table: Floats, variable: Variable) -> Answers:
        measure, models = variable.measure, variable.design.study.models
        asking = np.array([variable.position.get(name, NONE) for name in self._numbers])
        category = np.array([variable.code(name) for name in self._numbers])
        table = table[asking[_whole(table[:, TRIAL])] != NONE]
        rows = table[table[:, QUESTION] == self._numbers.get(measure.question, NONE)]
        kinds = category[_whole(_triples(rows)[:, :, CATEGORY])]
        triples = _triples(rows)
        if measure.minus:
            others = table[table[:, QUESTION] == self._numbers.get(measure.minus, NONE)]
            triples = triples - _triples(_of_same_steps(rows, others))
        predictions = {
            model: Predictions(triples[:, n, NUMBER], kinds[:, n], triples[:, n, BELIEF], unit)
            for n, model in enumerate(models, 1)
            if (unit := self._units.get((model, measure.question)))
        }
        places = _whole(rows[:, PERSON]), asking[_whole(rows[:, TRIAL])]
        return Answers(variable, *places, triples[:, 0, NUMBER], kinds[:, 0], predictions)


def _table(rows: list[list[Any]], study: Study) -> Floats:
    return np.array(rows, float).reshape(len(rows), TRIPLES + 3 * (1 + len(study.models)))


def _triples(rows: Floats) -> Floats:
    return rows[:, TRIPLES:].reshape(len(rows), (rows.shape[1] - TRIPLES) // 3, 3)


def _whole(numbers: Floats) -> Ints:
    return numbers.astype(np.int64)


def _of_same_steps(rows: Floats, others: Floats) -> Floats:
    """For each row, the other of the same person and step, or NaN."""
    own, other = (_whole(each[:, PERSON]) << 16 | _whole(each[:, STEP]) for each in (rows, others))
    _, here, there = np.intersect1d(own, other, return_indices=True)
    matched = np.full_like(rows, np.nan)
    matched[here] = others[there]
    return matched

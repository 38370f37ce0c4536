"""Reading a run's answers into arrays, fetching only the people who changed since last time."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlalchemy import Connection

from causelab.app.analysis.planned import of_measure
from causelab.app.analysis.stats.result import Floats
from causelab.app.analysis.variables import Answers, Predictions, Variable, variables_of
from causelab.app.store import results, runs
from causelab.app.store.database import Database
from causelab.app.store.runs import Run
from causelab.app.store.tables import Source

BATCH = 500
# A row of a person's table: these columns, then each model's prediction, category and belief.
PERSON, ASKING, NUMBER, CATEGORY, PREDICTIONS = range(5)

ByQuestion = dict[str, list[Any]]
Given = dict[int, dict[tuple[int, str], ByQuestion]]
"""Each answer's number and category, by person, then step and trial."""
Made = dict[tuple[int, int, str], ByQuestion]
"""Each score's prediction, category and belief, by person, step and model."""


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
        self._tables: dict[int, dict[str, Floats]] = {}
        self._units: dict[tuple[str, str], str] = {}

    def read(self) -> Reading:
        """The data as they stand."""
        with self.database.read() as connection:
            run = runs.by_id(connection, self.run_id)
            variables = variables_of(run.design)
            everyone = results.people(connection, run.id, self.source)
            counted = [
                p for p in everyone if p.state in ("finished", "working") and p.exclusion is None
            ]
            changed = [p for p in counted if self._revisions.get(p.id) != p.revision]
            for start in range(0, len(changed), BATCH):
                self._fetch(connection, variables, changed[start : start + BATCH])
        self._revisions = {p.id: p.revision for p in counted}
        self._tables = {p.id: self._tables[p.id] for p in counted}
        finished = Counter(p.group for p in counted if p.state == "finished")
        answers = {name: self._answers(variable) for name, variable in variables.items()}
        working, left_out = len(counted) - finished.total(), len(everyone) - len(counted)
        return Reading(run, self.source, finished, working, left_out, answers)

    def _fetch(
        self, connection: Connection, variables: Mapping[str, Variable], people: results.Rows
    ) -> None:
        measures = [variable.measure for variable in variables.values()]
        questions = {name for m in measures for name in (m.question, m.minus) if name}
        ids = [person.id for person in people]
        given: Given = defaultdict(lambda: defaultdict(dict))
        made: Made = defaultdict(dict)
        for who, step, trial, question, *answer in results.answers(connection, ids, questions):
            given[who][step, trial][question] = answer
        for who, step, question, model, unit, *score in results.scores(connection, ids, questions):
            made[who, step, model][question] = score
            self._units[model, question] = unit
        for person in people:
            self._tables[person.id] = {
                name: _table(variable, person, given, made) for name, variable in variables.items()
            }

    def _answers(self, variable: Variable) -> Answers:
        name, question = variable.measure.name, variable.measure.question
        empty = np.empty((0, PREDICTIONS + 3 * len(variable.models)))
        columns = np.concatenate([empty, *(tables[name] for tables in self._tables.values())]).T
        person, asking, category = columns[[PERSON, ASKING, CATEGORY]].astype(np.int64)
        by_model = columns[PREDICTIONS:].reshape(len(variable.models), 3, len(person))
        predictions = {
            model: Predictions(value, kind.astype(np.int64), belief, self._units[model, question])
            for model, (value, kind, belief) in zip(variable.models, by_model, strict=True)
            if (model, question) in self._units
        }
        return Answers(variable, person, asking, columns[NUMBER], category, predictions)


def _table(variable: Variable, person: Any, given: Given, made: Made) -> Floats:
    measure, rows, (who, group, variant) = variable.measure, [], person[:3]

    def number(of: ByQuestion, column: int) -> float:
        return of_measure(measure, {question: row[column] for question, row in of.items()})

    def category(of: ByQuestion) -> int:
        return variable.code(of[measure.question][1] if measure.question in of else None)

    for (step, trial), answer in given[who].items():
        asking = variable.position.get((group, variant, trial))
        if asking is not None and measure.question in answer:
            row = [who, asking, number(answer, 0), category(answer)]
            for score in (made[who, step, model] for model in variable.models):
                row += number(score, 0), category(score), number(score, 2)
            rows.append(row)
    return np.array(sorted(rows)).reshape(-1, PREDICTIONS + 3 * len(variable.models))

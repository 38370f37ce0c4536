"""Reading a run's answers into arrays, fetching only the people who changed since last time."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlalchemy import Connection, Row

from causelab.app.analysis.planned import of_measure
from causelab.app.analysis.stats.result import Floats
from causelab.app.analysis.variables import Answers, Predictions, Variable, variables_of
from causelab.app.store import results, runs
from causelab.app.store.database import Database
from causelab.app.store.runs import Run
from causelab.app.store.tables import Source

BATCH = 500
# A row of a person's table: these columns, then each model's prediction and its category.
PERSON, ASKING, NUMBER, CATEGORY, PREDICTIONS = range(5)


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
        self, connection: Connection, variables: Mapping[str, Variable], people: Sequence[Row[Any]]
    ) -> None:
        measures = [variable.measure for variable in variables.values()]
        questions = {name for m in measures for name in (m.question, m.minus) if name}
        ids = [person.id for person in people]
        # By person, then step or step and model, then question.
        given: dict[int, dict[tuple[int, str], Cells]] = defaultdict(lambda: defaultdict(_cells))
        made: dict[tuple[int, int, str], Cells] = defaultdict(_cells)
        for who, step, trial, question, *answer in results.answers(connection, ids, questions):
            numbers, categories = given[who][step, trial]
            numbers[question], categories[question] = answer
        for who, step, question, model, unit, *score in results.scores(connection, ids, questions):
            numbers, categories = made[who, step, model]
            numbers[question], categories[question] = score
            self._units[model, question] = unit
        for person in people:
            self._tables[person.id] = {
                name: _table(variable, person, given[person.id], made)
                for name, variable in variables.items()
            }

    def _answers(self, variable: Variable) -> Answers:
        name, question = variable.measure.name, variable.measure.question
        empty = np.empty((0, PREDICTIONS + 2 * len(variable.models)))
        columns = np.concatenate([empty, *(tables[name] for tables in self._tables.values())]).T
        person, asking, category = columns[[PERSON, ASKING, CATEGORY]].astype(np.int64)
        pairs = zip(columns[PREDICTIONS::2], columns[PREDICTIONS + 1 :: 2], strict=True)
        predictions = {
            model: Predictions(values, kinds.astype(np.int64), self._units[model, question])
            for model, (values, kinds) in zip(variable.models, pairs, strict=True)
            if (model, question) in self._units
        }
        return Answers(variable, person, asking, columns[NUMBER], category, predictions)


Cells = tuple[dict[str, float | None], dict[str, str | None]]
"""The number and the category of each of a step's questions."""


def _cells() -> Cells:
    return {}, {}


def _table(
    variable: Variable,
    person: Row[Any],
    given: Mapping[tuple[int, str], Cells],
    made: Mapping[tuple[int, int, str], Cells],
) -> Floats:
    measure, rows, (who, group, variant) = variable.measure, [], person[:3]
    for (step, trial), answer in given.items():
        asking = variable.position.get((group, variant, trial))
        if asking is not None and measure.question in answer[0]:
            row = [who, asking]
            scores = (made.get((who, step, model)) or _cells() for model in variable.models)
            for numbers, categories in (answer, *scores):
                row += of_measure(measure, numbers), variable.code(categories.get(measure.question))
            rows.append(row)
    return np.array(sorted(rows)).reshape(-1, PREDICTIONS + 2 * len(variable.models))

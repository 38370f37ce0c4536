"""Deriving trials, responses, events and scores from stored records, a batch at a time."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from datetime import datetime, timedelta
from typing import Any

from causelab.app.analysis import quality
from causelab.app.analysis.scoring import History
from causelab.app.participation.standing import note_progress
from causelab.app.plumbing.faults import log_fault
from causelab.app.store import participants, records, runs
from causelab.app.store.database import Database
from causelab.app.store.lines import as_lines, level_cells
from causelab.app.store.records import Key
from causelab.app.store.runs import Run
from causelab.app.store.tables import Responses, Table, Trials, now
from causelab.app.studies.design import Design
from causelab.app.studies.format import Study
from causelab.app.studies.paradigms.base import ANSWER
from causelab.app.studies.plan import Plan
from causelab.app.studies.records import Record, values_of
from causelab.app.studies.score import Score

BATCH = 300
PATIENCE = timedelta(seconds=15)
"""How long a scorer may hold a batch before it is taken for dead."""

Derived = dict[type[Table], list[tuple[Any, ...]]]


def catch_up(database: Database, advance: Callable[[int], object] = int) -> None:
    """Score every record that is waiting."""
    while scored := score_batch(database):
        advance(scored)


def catch_up_on(database: Database, run: Run) -> None:
    """Return once a run's records so far are scored, here or by another scorer."""
    start = moved_at = now()
    fewest = math.inf
    # A dead scorer's claim lapses within this. A record that every scorer fails on stays queued,
    # and must not keep the others from anyone.
    while now() - moved_at < 1.2 * PATIENCE:
        with database.single() as connection:
            if not (queued := records.queued(connection, run.id, received_by=start)):
                return
        while score_batch(database) == BATCH:
            pass
        if queued < fewest:
            fewest, moved_at = queued, now()
        time.sleep(0.05)


def unscored_notice(database: Database, run: Run) -> str:
    """What to tell a researcher, if any of a run's records should have been scored by now."""
    with database.single() as connection:
        if not (late := records.queued(connection, run.id, received_by=now() - PATIENCE)):
            return ""
    return (
        f"Records that are stored but not yet scored: {late:,}. The results and exports may "
        "lack them. If the number does not fall, the server's log says why."
    )


def score_batch(database: Database) -> int:
    """Score some waiting records, and return how many. Any number of scorers may run at once."""
    with database.single() as connection:
        until, claimed = records.claim(connection, BATCH, PATIENCE)
        if not claimed:
            return 0
        run_of = {p.id: p.run_id for p in participants.by_ids(connection, {k[0] for k in claimed})}
        involved = [runs.by_id(connection, run_id) for run_id in set(run_of.values())]
    put_back = 0
    for run in involved:
        of_run = {key: received for key, received in claimed.items() if run_of[key[0]] == run.id}
        put_back += _score(database, run, of_run, until)
    return len(claimed) - put_back


def _score(database: Database, run: Run, claimed: Mapping[Key, datetime], until: datetime) -> int:
    """Score one run's share of a batch. Returns how many records there was no time for."""
    steps_of: dict[int, set[int]] = defaultdict(set)
    for who, step in claimed:
        steps_of[who].add(step)
    with database.single() as connection:
        plans = participants.plans_of(connection, steps_of)
        bodies = records.bodies_of(connection, steps_of)

    derived: dict[Key, Derived] = {}
    stale: list[Key] = []
    put_back: list[Key] = []
    for who, plan in plans.items():
        # Work that outlasts its claim is thrown away, and so would every other scorer's be.
        if derived and now() > until - PATIENCE / 2:
            put_back += ((who, step) for step in steps_of[who])
            continue
        try:
            derived |= _derive_person(run.design, who, plan, bodies[who], steps_of[who])
            stale += ((who, step) for step in _resting_on(plan, bodies[who], steps_of[who]))
        except Exception as error:
            log_fault(f"reading the records of participant {who}, which stay queued", error)

    with database.write() as connection:
        held = records.hold(connection, derived, until)
        records.replace_derived(connection, {key: derived[key] for key in held})
    # Apart, so that arrivals never wait for the bulk of the writing.
    with database.write() as connection:
        runs.touch(connection, run.id)
        records.requeue(connection, stale + put_back)
        heard = {key[0]: claimed[key] for key in sorted(held, key=claimed.__getitem__)}
        note_progress(connection, runs.by_id(connection, run.id), plans, heard)
    with database.single() as connection:
        records.release(connection, held, until)
    return len(put_back)


def _resting_on(plan: Plan, recorded: Collection[int], steps: set[int]) -> Iterator[int]:
    """Steps that arrived before a trial that they carry on from, and so were scored without it."""
    for later in recorded:
        if later not in steps and later > min(steps) and steps.intersection(plan[later].given):
            yield later


def _derive_person(
    design: Design, who: int, plan: Plan, bodies: Mapping[int, str], steps: Collection[int]
) -> dict[Key, Derived]:
    needed = set(steps)
    for step in reversed(range(len(plan))):
        needed.update(plan[step].given if step in needed else ())
    stored = {step: Record.model_validate_json(bodies[step]) for step in needed & bodies.keys()}
    history = History(plan, stored)
    return {(who, n): _derive(design, (who, n), history) for n in steps if n in stored}


def _derive(design: Design, key: Key, history: History) -> Derived:
    step, record = history.plan[key[1]], history.records[key[1]]
    viewing = record.viewing
    events = list(quality.shown_events(step, record))
    responses, numbers = [], {}
    answered = zip(step.questions, record.answers, values_of(step, record), strict=True)
    for question, answer, value in answered:
        if answer and value:
            numbers[question.id] = value.number
            typed = question.worded(answer.typed)
            given = (typed, answer.meant, value.number, value.category, answer.rt_ms, answer.pasted)
            responses.append((*key, question.id, *given))
    scores = sorted(
        p._replace(distance=_distance(p, numbers))
        for p in _predictions(design.study, key, history)
        if p.question in numbers
    )
    trial = (
        *key,
        step.id,
        step.condition,
        level_cells(design.factors, step.levels),
        record.viewings,
        len(record.earlier_tries) + 1,
        record.gap_ms,
        record.duration_ms,
        record.hidden_ms,
        record.focus_losses,
        *((viewing.refresh_hz, viewing.longest_gap_ms, viewing.points) if viewing else [None] * 3),
        " ".join(quality.flags(step, record, events, design.study.quality)),
        as_lines(events),
        as_lines(scores),
    )
    return {Trials: [trial], Responses: responses}


def _predictions(study: Study, key: Key, history: History) -> list[Score]:
    def log(model: str, error: Exception) -> None:
        log_fault(f"scoring step {key[1]} of participant {key[0]} with {model}", error)

    return list(history.predict(study.models, key[1], on_fault=log))


def _distance(predicted: Score, numbers: Mapping[str, float | None]) -> float | None:
    number = numbers[predicted.question]
    return (
        number - predicted.prediction if number is not None and predicted.unit == ANSWER else None
    )

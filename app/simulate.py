"""Adding simulated participants, through the same code as real ones."""

from collections.abc import Callable
from random import Random

from causelab.app.analysis.populations import PUBLISHED, origins
from causelab.app.analysis.scoring import predict
from causelab.app.analysis.summary import published_counts
from causelab.app.analysis.variables import variables_of
from causelab.app.errors import Refusal
from causelab.app.participation.enrol import Arrival, enrol
from causelab.app.participation.record import save_record
from causelab.app.participation.score import catch_up
from causelab.app.store import records
from causelab.app.store.database import Database
from causelab.app.store.runs import Run
from causelab.app.studies.declared import matches
from causelab.app.studies.design import Design
from causelab.app.studies.mistakes import unknown
from causelab.app.studies.plan import Plan
from causelab.app.studies.questions import Text
from causelab.app.studies.simulated import Lead, Noise, SimulatedPerson, simulated_code

MOST_PEOPLE = 1_000_000
PEOPLE_A_COMMIT = 20


def simulate(
    database: Database,
    run: Run,
    people: int,
    seed: int,
    origin: str | None = None,
    noise: Noise | None = None,
    advance: Callable[[int], object] = int,
) -> str | None:
    """Add and score simulated people, and return what they followed."""
    offered = origins(run.design)
    if origin is not None and origin not in offered:
        raise Refusal(unknown("model", origin, offered))
    if not 0 < people <= MOST_PEOPLE:
        raise Refusal(f"Simulate from 1 to {MOST_PEOPLE:,} people at a time.")
    origin = origin or next(iter(offered), None)
    random = Random(seed)
    for done in range(0, people, PEOPLE_A_COMMIT):
        batch = min(PEOPLE_A_COMMIT, people - done)
        with database.all_or_nothing() as joined:
            for _ in range(batch):
                _take_part(joined, run, origin, SimulatedPerson(random, noise or Noise()))
        catch_up(database)
        advance(batch)
    return origin


def _take_part(database: Database, run: Run, origin: str | None, person: SimulatedPerson) -> None:
    arrival = Arrival("simulated", seed=person.random.getrandbits(63))
    enrolment = enrol(database, run, arrival)
    plan = enrolment.plan
    for position, step in enumerate(plan):
        record = person.record(step, leads(run.design, origin, plan, position))
        save_record(database, arrival.token, position, record)
        for question, answer in zip(step.questions, record.answers, strict=True):
            if answer and isinstance(question, Text) and question.codes:
                with database.write() as connection:
                    key = enrolment.person.id, position, question.id
                    records.add_simulated_codes(connection, *key, simulated_code(answer.typed))


def leads(design: Design, origin: str | None, plan: Plan, position: int) -> dict[str, Lead]:
    """What each of a step's answers should follow. The study's own model fills any gap."""
    step, own = plan[position], design.study.models[:1]
    found: dict[str, Lead] = {}
    for models in [own] if origin in (*own, PUBLISHED, None) else [own, [str(origin)]]:
        made = predict(models, plan, position, {})
        found |= {each.question: Lead(each.belief, each.category) for each in made}
    for variable in variables_of(design).values() if origin == PUBLISHED else ():
        for cell in variable.measure.published:
            if cell.counts and matches(cell.where, step.levels):
                counts = zip(variable.categories, published_counts(variable, cell), strict=True)
                found[variable.measure.question] = Lead(counts={c: int(n) for c, n in counts if n})
    return found

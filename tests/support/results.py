"""Answers to analyse: as arrays, or as a table to import."""

from dataclasses import replace
from io import BytesIO
from random import Random

import numpy as np

from causelab.app.analysis.populations import NO_EFFECT, population
from causelab.app.analysis.variables import variables_of
from causelab.app.check import check_study_file
from causelab.app.importing.answer_sheet import read_sheet
from causelab.app.importing.people import import_sheet
from causelab.app.participation.enrol import Arrival, digest, enrol
from causelab.app.participation.record import save_record
from causelab.app.participation.score import catch_up
from causelab.app.studies.load import study_text
from causelab.app.studies.simulated import Noise, SimulatedPerson

CAB_COUNTS = {
    "perceptual-error": {"41": 2, "80": 10, "15": 11},
    "faded-paint": {"41": 11, "80": 2, "15": 11},
}


def design_of(study):
    return check_study_file(study_text(study))


def drawn(study, n, origin=NO_EFFECT, measure=None, seed=0, sd=20, linear=False):
    """`n` people in each group, on a measure that is by default the first."""
    variables = variables_of(design_of(study))
    people = population(variables[measure or next(iter(variables))], origin, Noise(sd), linear)
    return people.draw(*people.cast.seats(n), np.random.default_rng(seed))


def shifted(answers, by, **where):
    """The same answers, raised where these levels hold."""
    return replace(
        answers, number=answers.number + by * answers.variable.where(where)[answers.asking]
    )


def counts_csv(counts):
    """A table with a person for each count of each answer in each condition."""
    rows = [(c, a) for c, answers in counts.items() for a, n in answers.items() for _ in range(n)]
    lines = (f"p{number},{condition},{answer}\n" for number, (condition, answer) in enumerate(rows))
    return "participant,condition,answer\n" + "".join(lines)


def import_counts(database, run, counts):
    sheet = read_sheet(run.design, BytesIO(counts_csv(counts).encode()), "answers.csv")
    import_sheet(database, run, sheet, "test")
    catch_up(database)


def answer_live(database, run, finish):
    """Have a live person do the study, or all but its last step. Scoring is left to the caller."""
    arrival, person = (
        Arrival("live", consent_hash=digest(run.consent)),
        SimulatedPerson(Random(0), Noise()),
    )
    enrolment = enrol(database, run, arrival)
    for position, step in enumerate(enrolment.plan if finish else enrolment.plan[:-1]):
        save_record(database, arrival.token, position, person.record(step, {}))
    return enrolment.person

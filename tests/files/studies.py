"""A small study, and people who give it awkward answers."""

import csv
import io

from causelab.app.participation.enrol import Arrival, digest, enrol
from causelab.app.participation.record import save_record
from causelab.app.participation.recruiters import Origin
from causelab.app.participation.score import catch_up
from causelab.app.runs import RunOptions, create_run, run_named, set_state
from causelab.app.store.readers import reading
from causelab.app.studies.records import Answer, Record

STUDY = """
id = "awkward-text"
title = "Awkward text"

[[factors]]
name = "model"
levels = ['=a, "b"', "plain"]

[[factors]]
name = "shift"
levels = [-1.5]

[[steps]]
kind = "page"
id = "ask"

[[steps.questions]]
kind = "text"
id = "why"
prompt = "-Why?"
codes = [{ id = "yes", label = "Yes" }, { id = "no", label = "No" }]
"""

FORMULAS = ["=1+1", "+1", "-2", "@SUM(A1)", "\t=1", "\r=1", " =1", "\uff1d1"]
AWKWARD = [
    *FORMULAS,
    *("'=1", "''", "it's", "NA", "null", "nan", "007", "TRUE", " ", " spaced "),
    *('say "hi", twice', '"', "a\nb", "a\r\nb", "a\rb", "a\n\nb\n", "back\\slash\\", "\\."),
    *("100%r %p %s", "#note", "👩‍🔬 café", "שלום, مرحبا", "\ufeffmark"),
]


def awkward_run(database):
    """A run in which one live person gave each of the awkward answers, in order."""
    options = RunOptions(name="Awkward", consent="I agree.", contact="lab@example.org")
    run = create_run(database, STUDY, options)
    set_state(database, run, "open", "test")
    with database.all_or_nothing() as joined:
        for number, text in enumerate(AWKWARD):
            origin = Origin("prolific", f"secret-id-{number}")
            arrival = Arrival("live", origin=origin, consent_hash=digest(run.consent))
            enrol(joined, run, arrival)
            save_record(joined, arrival.token, 0, Record(answers=[Answer(typed=text)]))
    catch_up(database)
    return run_named(database, run.slug)


def rows(content):
    """The rows of a CSV file's bytes, each of which must fill the header exactly."""
    header, *lines = csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), strict=True)
    return [dict(zip(header, line, strict=True)) for line in lines]


def exported(database, export, file):
    with reading(database) as readers:
        return rows(b"".join(export.pieces(readers, file)))

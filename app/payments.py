"""The payment list. Finished, included and paid are separate facts."""

import codecs
from collections.abc import Collection
from datetime import datetime

from causelab.app.errors import Refusal
from causelab.app.export.files import as_csv
from causelab.app.store import audit, payments, runs
from causelab.app.store.database import Database
from causelab.app.store.payments import Payee
from causelab.app.store.runs import Run

COLUMNS = (
    *("participant", "recruiter", "recruiter_id", "recruiter_session", "completion_code", "state"),
    *("finished", "included", "paid", "credit", "enrolled_at", "ended_at", "paid_at"),
)


def credit_status(person: Payee) -> str:
    """How a person's SONA credit stands, or nothing if none is owed."""
    if person.credit_due:
        return f"retrying: {person.credit_error}" if person.credit_error else "waiting"
    return "granted" if person.recruiter == "sona" and person.paid_at else ""


def payment_list(database: Database, run: Run, actor: str) -> bytes:
    """A CSV of a run's live people, for a spreadsheet."""
    rows = [list(COLUMNS)]
    with database.single() as connection:
        audit.log(connection, actor, "export", run.slug, "payment list, with recruiters' ids")
        for p in payments.listed(connection, run.id):
            names = (p.reference, p.recruiter, p.recruiter_id, p.recruiter_session)
            facts = (p.state, p.finished, p.included, bool(p.paid_at))
            times = (p.enrolled_at, p.ended_at, p.paid_at)
            # Other recruiters' people never see a code of their own.
            code = p.completion_code if p.recruiter == "link" else None
            row = (*names, code, *facts, credit_status(p), *times)
            rows.append([_cell(value) for value in row])
    return codecs.BOM_UTF8 + as_csv(rows)


def _cell(value: str | bool | datetime | None) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%dT%H:%M:%SZ}"
    return value or ""


def set_paid(
    database: Database, run: Run, recruiter: str, names: Collection[str], paid: bool, actor: str
) -> int:
    """Mark all of these people or none, named by recruiter's id, completion code or reference."""
    if not names:
        raise Refusal("Nobody is listed. Give one id on each line.")
    with database.write() as connection:
        runs.touch(connection, run.id)
        theirs = [p for p in payments.listed(connection, run.id) if p.recruiter == recruiter]
        known = {name: p for p in theirs for name in (p.reference, p.payee)}
        if strangers := [name for name in names if name not in known]:
            raise Refusal(
                f"Nobody from this recruiter has the id {', '.join(strangers[:5])}"
                f"{' and others' if strangers[5:] else ''}. Nobody was marked: mend the list."
            )
        people = {known[name].id: known[name].reference for name in names}
        payments.set_paid(connection, people, paid)
        action = "mark paid" if paid else "mark unpaid"
        audit.log(connection, actor, action, run.slug, " ".join(people.values()))
    return len(people)

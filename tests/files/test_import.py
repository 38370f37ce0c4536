import io
import json
import random
from contextlib import suppress

import pytest
from click.testing import CliRunner

from causelab.app.cli import main
from causelab.app.errors import Refusal
from causelab.app.export.files import Export, as_csv, download
from causelab.app.importing.answer_sheet import MOST_PEOPLE, BadRows, blank_sheet, read_sheet
from causelab.app.importing.people import import_sheet
from causelab.app.participation import standing
from causelab.app.participation.score import catch_up
from causelab.app.runs import Selection, run_to_fill
from causelab.app.simulate import simulate
from causelab.app.store import participants, runs
from causelab.app.store.database import Database
from causelab.app.studies.design import Design
from causelab.app.studies.load import built_in_ids, load_study, study_text
from tests.files.studies import exported
from tests.files.test_tabular import damaged, workbook

HEADER = "participant,condition,answer\n"
CAB = HEADER + "a,faded-paint,41\nb,perceptual-error,80%\n"


def sheet(design, content):
    data = content.encode() if isinstance(content, str) else content
    return read_sheet(design, io.BytesIO(data), "answers")


def add(database, content, study="cab"):
    run = run_to_fill(database, study_text(study))
    return import_sheet(database, run, sheet(run.design, content), "test")


def table(database, name, study="cab"):
    catch_up(database)
    run = run_to_fill(database, study_text(study))
    return exported(database, Export(Selection(run, "imported"), recruiter_ids=True), name)


def test_the_published_cab_counts_give_the_published_statistic(database, tmp_path):
    counts = {"perceptual-error": (2, 10, 11), "faded-paint": (11, 2, 11)}
    lines = [
        f"{group}-{answer}-{n},{group},{answer}\n"
        for group, of_group in counts.items()
        for answer, count in zip((41, 80, 15), of_group, strict=True)
        for n in range(count)
    ]
    (file := tmp_path / "cab.csv").write_text(HEADER + "".join(lines))

    def causelab(*arguments):
        runner = CliRunner(env={"DATABASE_URL": database.url})
        return json.loads(
            runner.invoke(main, [*arguments, "--json"], catch_exceptions=False).stdout
        )

    assert causelab("import", "cab", str(file))["added"] == 47
    again = causelab("import", "cab", str(file))
    assert (again["added"], again["already_there"]) == (0, 47)
    report = causelab("report", "cab")
    assert report["source"] == "imported"
    assert report["tests"][0]["statistic"] == pytest.approx(11.548054)


def test_imported_people_are_finished_and_scored(database):
    content = workbook(
        [["Room 4"], ["Participant ID", "Condition", "Answer"], [1, "Faded paint", 0.41], [2, "x"]],
        formats={"C3": "0%"},
    )
    assert add(database, content).blank_rows == 1
    (person,), (answer,) = table(database, "participants"), table(database, "responses")
    assert (person["recruiter_id"], person["state"], person["flags"]) == ("1", "finished", "")
    assert (answer["answer"], answer["category"], answer["rt_ms"]) == ("41%", "correct", "")
    bayes = next(row for row in table(database, "scores") if row["model"] == "causal-bayes")
    assert float(bayes["distance"]) == pytest.approx(41 - 1200 / 29)


BAD_ROWS = {
    "c,faded-pant,,41": "did you mean 'faded-paint'",
    "d,faded-paint,,0.41": "could mean 41% or 0.41%",
    "e,faded-paint,,140": "not a chance",
    ",faded-paint,,41": "needs an id",
    "a,faded-paint,chance,42": "row 2 has this participant's answer already",
    "a,perceptual-error,age,30": "row 2 has this participant in another condition",
    "f,faded-paint,age,7": "from 16 to 120",
    "g,faded-paint,gender,3": "unknown option",
    "h,faded-paint,height,3": "unknown question",
    "i,,,41": "unknown condition",
}


def test_every_bad_row_is_named_and_nothing_is_stored(sqlite_url, tmp_path):
    lines = ["participant,condition,question,answer", "a,faded-paint,,41", *BAD_ROWS]
    (file := tmp_path / "bad.csv").write_text("\n".join(lines))
    result = CliRunner(env={"DATABASE_URL": sqlite_url}).invoke(main, ["import", "cab", str(file)])
    assert result.exit_code == 1
    named = zip(result.stderr.splitlines()[1:], BAD_ROWS.values(), strict=True)
    for row, (line, cause) in enumerate(named, 3):
        assert line.startswith(f"bad.csv, row {row}: ") and cause in line
    with Database.open(sqlite_url).single() as connection:
        assert not runs.listed(connection)


def test_a_fault_halfway_stores_nobody(database):
    run = run_to_fill(database, study_text("cab"))
    with pytest.raises(ZeroDivisionError):
        import_sheet(database, run, sheet(run.design, CAB), "test", lambda _: 1 / 0)
    assert not table(database, "participants")


def test_a_longer_file_adds_only_the_new_and_changes_nobody(database):
    add(database, CAB)
    with pytest.raises(BadRows, match="row 2: participant 'a' was imported before"):
        add(database, CAB.replace("41", "42") + "c,faded-paint,15\n")
    with database.single() as connection:
        (erased,) = participants.by_ids(connection, [2])
    standing.erase(database, erased, "test")
    assert add(database, CAB + "c,faded-paint,Unclear\n").added == 1
    assert [row["category"] for row in table(database, "responses")] == ["correct", "unclear"]


def test_a_study_with_several_trials_needs_them_named():
    design = Design(load_study("pond-classification"))
    with pytest.raises(BadRows, match=r"a trial column must say which .*test-0\.5"):
        sheet(design, HEADER + "a,fixed_1,50\n")
    text = (
        "participant;condition;trial;answer;order\na;Fixed 1;test-1;50,5;3\nb;fixed_1;test-1;5%;\n"
    )
    ordered, unordered = sheet(design, text).respondents
    assert (design.variants[ordered.variant], ordered.assumed) == ({"order": 3}, [])
    assert ordered.answers["test-1", "explosive"].typed == "50.5"
    assert unordered.assumed == ["order"]


@pytest.mark.parametrize("study", built_in_ids())
def test_a_study_s_export_and_its_blank_sheet_both_import(study, sqlite_url):
    database = Database.open(sqlite_url)
    run = run_to_fill(database, study_text(study))
    simulate(database, run, 2, seed=1)
    export = Export(Selection(run, "simulated"))
    imported = add(database, b"".join(download(database, export, "responses", "test")), study)
    assert (imported.added, imported.assumed) == (2, [])

    def answers(rows):
        facts = ("trial", "question", "number", *export.tables.factors)
        return sorted([row[name] for name in facts] for row in rows if row["question"])

    given = exported(database, export, "responses")
    assert answers(table(database, "responses", study)) == answers(given)

    def is_choice(row):
        return row["category"] and not row["answer"][0].isdigit()

    header, *blank = blank_sheet(run.design)
    typed = {row["question"]: row["meant"] or row["answer"] for row in given}
    typed |= {row["question"]: row["category"] for row in given if is_choice(row)}
    filled = [[*row[:4], typed[row[3]], *row[5:]] for row in blank if row[3] in typed]
    people = sheet(run.design, as_csv([header, *filled])).respondents
    assert [person.group for person in people] == list(run.design.groups)


def test_too_many_people_are_refused():
    lines = "".join(f"{n},faded-paint,41\n" for n in range(MOST_PEOPLE + 1))
    with pytest.raises(Refusal, match="Split it"):
        sheet(Design(load_study("cab")), HEADER + lines)


def test_a_damaged_sheet_is_read_or_refused():
    design, chance = Design(load_study("cab")), random.Random(2)
    text = (
        b"participant,condition,question,answer\n1,faded-paint,age,30\n1,faded-paint,chance,1/4\n"
    )
    read = 0
    for _ in range(1500):
        with suppress(Refusal):
            read += bool(sheet(design, damaged(text, chance)).respondents)
    assert 0 < read < 1500

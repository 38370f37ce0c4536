import codecs
import json
from datetime import datetime, timedelta

import pytest
from click.testing import CliRunner
from sqlalchemy import delete, insert, select, update

from causelab.app.cli import main
from causelab.app.export import files
from causelab.app.export.files import FILES, TABLES, Export
from causelab.app.participation import score, standing
from causelab.app.participation.enrol import Arrival, enrol
from causelab.app.runs import Selection, run_to_fill
from causelab.app.settings import Settings
from causelab.app.simulate import simulate
from causelab.app.store import audit, participants, records, roster
from causelab.app.store.database import Database
from causelab.app.store.participants import LATELY
from causelab.app.store.readers import reading
from causelab.app.store.tables import Codes, Participants, Records, Responses, Trials, now
from causelab.app.studies.load import built_in_ids, study_text
from causelab.app.web import create_app
from tests.files.studies import AWKWARD, FORMULAS, awkward_run, exported, rows
from tests.support.admin import signed_in_client


def simulated(database, study, people):
    run = run_to_fill(database, study_text(study))
    simulate(database, run, people, seed=1)
    return Export(Selection(run, "simulated"))


def stored(database, *columns):
    key = columns[0].table.primary_key
    with database.single() as connection:
        return connection.execute(select(*columns).order_by(*key)).all()


def numbers(table, *names):
    return [float(row[name]) if row[name] else -1 for row in table for name in names]


def flat(table):
    return pytest.approx([-1 if cell is None else cell for row in table for cell in row], rel=1e-14)


def test_the_files_hold_what_is_stored_in_order(database, monkeypatch):
    monkeypatch.setattr(
        "causelab.app.store.readers.PIECE_BYTES", 1
    )  # After the first batch, one person a piece.
    export = simulated(database, "pond-classification", 19)
    people, responses, events, scores = (exported(database, export, table) for table in TABLES)

    assert [
        (p["participant"], p["condition"], int(p["seed"]), datetime.fromisoformat(p["enrolled_at"]))
        for p in people
    ] == [
        (*cells, when.replace(microsecond=when.microsecond // 1000 * 1000))
        for *cells, when in stored(
            database,
            *(Participants.reference, Participants.group),
            *(Participants.seed, Participants.enrolled_at),
        )
    ]
    answers = [row for row in responses if row["question"]]
    assert numbers(answers, "step", "number", "rt_ms") == flat(
        stored(database, Responses.step, Responses.number, Responses.rt_ms)
    )
    with database.single() as connection:
        dossiers = [roster.dossier(connection, who) for (who,) in stored(database, Participants.id)]
    assert numbers(events, "event", "planned", "shown", "shown_delay") == flat(
        (event.event, event.planned, event.shown, event.shown_delay)
        for dossier in dossiers
        for of_step in dossier.events.values()
        for event in of_step
    )
    assert len(scores) == 19 * 6 * 4
    assert numbers(scores, "step", "prediction") == flat(
        (key[0], score.prediction) for dossier in dossiers for key, score in dossier.scores.items()
    )
    order = {person["participant"]: person["order"] for person in people}
    for row in scores + [row for row in answers if row["question"] == "explosive"]:
        assert row["condition"] == f"{row['variability']}_{row['training']}"
        assert (row["trial"], row["order"]) == (
            f"test-{row['test_delay']}",
            order[row["participant"]],
        )
    training = next(row for row in responses if row["trial"] == "training")
    assert not training["question"] and float(training["refresh_hz"]) > 0
    for row in people + responses + events + scores:
        assert (row["source"], row["study_version"], row["included"]) == ("simulated", "1", "TRUE")


@pytest.mark.parametrize("study", built_in_ids())
def test_the_codebook_explains_every_column_and_coded_value(study, sqlite_url):
    database = Database.open(sqlite_url)
    export = simulated(database, study, 2)
    codebook = exported(database, export, "codebook")
    assert all(entry["description"] for entry in codebook)
    for table in TABLES:
        entries = [entry for entry in codebook if entry["file"] == f"{table}.csv"]
        data = exported(database, export, table)
        assert [entry["column"] for entry in entries if not entry["value"]] == export.tables.header(
            table
        )
        for column in {entry["column"] for entry in entries if entry["value"]}:
            declared = {entry["value"] for entry in entries if entry["column"] == column}
            assert {row[column] for row in data} <= declared, column


def test_text_is_guarded_unless_asked_for_verbatim(database):
    selection = Selection(awkward_run(database), "live")
    verbatim = exported(database, Export(selection, guard=False), "responses")
    assert [row["answer"] for row in verbatim] == AWKWARD
    assert {row["model__factor"] for row in verbatim} == {'=a, "b"', "plain"}

    guarded = exported(database, Export(selection), "responses")
    assert [row["answer"] for row in guarded[: len(FORMULAS)]] == [f"'{f}" for f in FORMULAS]
    assert {row.pop("shift") for row in guarded} == {"-1.5"}
    cells = [
        c
        for row in guarded + exported(database, Export(selection), "codebook")
        for c in row.values()
    ]
    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]


def test_recruiters_ids_come_only_on_request(database):
    selection = Selection(awkward_run(database), "live")
    assert not any("secret-id" in str(exported(database, Export(selection), f)) for f in FILES)
    asked = exported(database, Export(selection, recruiter_ids=True), "participants")
    assert asked[0]["recruiter_id"] == "secret-id-0"


def test_codes_exclusions_and_erasures_show(database):
    export = Export(Selection(awkward_run(database), "live"))
    given = {1: ["yes", "yes"], 2: ["yes", "no"], 3: ["yes", "no", "no"]}
    with database.write() as connection:
        for who, codes in given.items():
            for seat, code in zip(("first", "second", "adjudicator"), codes, strict=False):
                key = {"participant_id": who, "step": 0, "question": "why"}
                connection.execute(insert(Codes), key | {"seat": seat, "rater": seat, "code": code})
        excluded, erased = participants.by_ids(connection, [4, 5])
    standing.exclude(database, excluded, "said, twice", "test")
    standing.erase(database, erased)

    responses = exported(database, export, "responses")
    assert [(r["first_code"], r["second_code"], r["category"]) for r in responses[:3]] == [
        ("yes", "yes", "yes"),
        ("yes", "no", ""),
        ("yes", "no", "no"),
    ]
    included = {row["participant"]: row["included"] for row in responses}
    assert included[excluded.reference] == "FALSE" and erased.reference not in included
    people = {row["participant"]: row for row in exported(database, export, "participants")}
    assert people[excluded.reference]["exclusion"] == "said, twice"
    assert people[erased.reference]["state"] == "withdrawn"


def test_an_export_holds_one_source_at_one_instant_and_blocks_nobody(database):
    export = simulated(database, "cab", 20)
    simulated(database, "class-team", 2)
    assert not exported(database, Export(Selection(export.selection.run, "live")), "responses")
    with reading(database) as readers:
        pieces = export.pieces(readers, "participants")
        start = next(pieces) + next(pieces)
        simulate(database, export.selection.run, 5, seed=2)
        assert len(rows(start + b"".join(pieces))) == 20
    assert len(exported(database, export, "participants")) == 25


@pytest.mark.parametrize("anyone_working", [False, True])
def test_a_folder_s_files_are_all_of_one_instant(database, anyone_working, tmp_path, monkeypatch):
    export = simulated(database, "cab", 40)
    before = {file: exported(database, export, file) for file in FILES}
    if anyone_working:
        enrol(database, export.selection.run, Arrival("preview"))

    saving = files.saving

    def save_while_someone_arrives(path):
        simulate(database, export.selection.run, 1, seed=len(path.name))
        return saving(path)

    monkeypatch.setattr(files, "saving", save_while_someone_arrives)
    monkeypatch.setattr(
        "causelab.app.store.readers.PIECE_BYTES", 1
    )  # So that each connection makes several pieces.
    paths = files.write_folder(database, export, tmp_path / "out", "test")
    assert {path.stem: rows(path.read_bytes()) for path in paths} == before


@pytest.mark.parametrize("held_by_another_scorer", [False, True])
def test_a_download_waits_for_records_that_are_not_yet_scored(database, held_by_another_scorer):
    export = simulated(database, "cab", 5)
    whole = exported(database, export, "scores")
    with database.single() as connection:
        connection.execute(delete(Trials))
        records.requeue_run(connection, export.selection.run.id)
        if held_by_another_scorer:
            records.claim(connection, 3, timedelta(seconds=0.3))
    downloaded = b"".join(files.download(database, export, "scores", "test"))
    assert rows(downloaded.removeprefix(codecs.BOM_UTF8)) == whole != []


def test_a_record_that_cannot_be_scored_is_pointed_out_and_holds_back_no_other(
    database, database_url, monkeypatch, tmp_path
):
    monkeypatch.setattr(score, "PATIENCE", timedelta(seconds=0.5))
    run = simulated(database, "cab", 5).selection.run
    client = signed_in_client(create_app(Settings(database_url=database_url)))
    runner = CliRunner(env={"DATABASE_URL": database_url})

    def told():
        commands = ["export", "cab", "--out", str(tmp_path)], ["report", "cab"]
        texts = [runner.invoke(main, command).stderr for command in commands]
        texts += [client.get(f"/admin/runs/{run.slug}/{tab}").text for tab in ("", "data")]
        return {"not yet scored: 1." in text for text in texts}

    assert told() == {False}
    with database.single() as connection:
        spoilt = update(Records).filter_by(participant_id=1, step=0)
        connection.execute(spoilt.values(body="?", due=now()))
    assert told() == {True}
    assert len(rows((tmp_path / "participants.csv").read_bytes())) == 5


def test_an_export_is_gentle_only_while_someone_has_lately_been_heard_from(database):
    run = simulated(database, "cab", 1).selection.run

    def pace():
        with reading(database) as readers:
            return len(readers.connections), readers.rest > 0

    assert pace() == (full_speed := (1 + database.is_postgres, False))
    enrol(database, run, Arrival("preview"))
    assert pace() == (1, True)
    with database.single() as connection:
        connection.execute(update(Participants).values(last_seen_at=now() - LATELY))
    assert pace() == full_speed


def test_the_command_writes_five_files_and_is_audited(sqlite_url, tmp_path):
    database, runner = Database.open(sqlite_url), CliRunner(env={"DATABASE_URL": sqlite_url})
    command = ["export", "cab", "--out", str(tmp_path / "out"), "--json"]
    assert "has no participants yet" in runner.invoke(main, command).stderr
    simulated(database, "cab", 4)
    assert json.loads(runner.invoke(main, command).stdout)["source"] == "simulated"
    assert {path.name for path in (tmp_path / "out").iterdir()} == {f"{f}.csv" for f in FILES}
    assert (tmp_path / "out/participants.csv").read_bytes().startswith(b"participant,")
    with database.single() as connection:
        assert audit.entries(connection, 0, 1)[0].action == "export"
    command[3] = str(tmp_path / "out/codebook.csv/below")
    assert "Cannot write" in runner.invoke(main, command).stderr

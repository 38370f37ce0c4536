import json
import re
import runpy
import shutil
import subprocess
import zipfile

import frictionless
import pytest
from click.testing import CliRunner

from causelab.app.cli import main
from causelab.app.runs import run_to_fill
from causelab.app.simulate import simulate
from causelab.app.store.database import Database
from causelab.app.studies.load import study_text
from tests.files.studies import AWKWARD, STUDY, awkward_run, rows


def unpacked(database, study, folder):
    command = ["export", study, "--archive", "--out", str(folder), "--json"]
    result = CliRunner(env={"DATABASE_URL": database.url}).invoke(
        main, command, catch_exceptions=False
    )
    with zipfile.ZipFile(json.loads(result.stdout)["files"][0]) as archive:
        archive.extractall(folder / "archive")
    return folder / "archive"


@pytest.fixture
def awkward(database, tmp_path):
    awkward_run(database)
    return unpacked(database, "awkward-text", tmp_path)


@pytest.fixture
def cab(sqlite_url, tmp_path):
    database = Database.open(sqlite_url)
    simulate(database, run_to_fill(database, study_text("cab")), 12, seed=1)
    return unpacked(database, "cab", tmp_path)


def check_standards(archive):
    validation = frictionless.validate(archive / "datapackage.json")
    assert validation.valid, validation.flatten(["type", "note"])
    assert len(validation.tasks) == 4

    described = json.loads((archive / "dataset_description.json").read_bytes())
    assert (described["@context"], described["@type"]) == ("https://schema.org/", "Dataset")
    assert described["name"] and described["description"]
    columns = set()
    for file in (archive / "data").iterdir():
        assert re.fullmatch(r"([a-z]+-[A-Za-z0-9]+_)+data\.csv", file.name)
        header = file.read_bytes().split(b"\n")[0].decode("ascii").split(",")
        assert len(set(header)) == len(header)
        columns.update(header)
    assert columns == {variable["name"] for variable in described["variableMeasured"]}


def test_an_archive_meets_both_standards_and_holds_the_report(cab):
    check_standards(cab)
    assert json.loads((cab / "results/report.json").read_bytes())["tests"][0]["name"] == "scenario"
    assert "simulated" in (cab / "results/report.txt").read_text()
    assert b"<svg" in next(cab.glob("results/*.svg")).read_bytes()
    loaded = runpy.run_path(cab / "load.py")
    assert len(loaded["scores"]) == len(rows(next(cab.glob("data/*Scores*")).read_bytes())) > 0


def test_pandas_restores_awkward_text_and_no_metadata_holds_any(awkward):
    check_standards(awkward)
    assert (awkward / "materials/study.toml").read_text() == STUDY
    loaded = runpy.run_path(awkward / "load.py")
    assert list(loaded["responses"]["answer"]) == AWKWARD
    assert set(loaded["participants"]["model__factor"]) == {'=a, "b"', "plain"}
    assert loaded["participants"]["included"].all()
    for file in awkward.rglob("*.*"):
        assert b"secret-id" not in file.read_bytes()
        assert (b"@SUM" in file.read_bytes()) == ("Responses" in file.name)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
@pytest.mark.parametrize("locale", ["C.UTF-8", "C"])
def test_r_restores_awkward_text(awkward, locale, monkeypatch):
    monkeypatch.setenv("LC_ALL", locale)
    script = """
    source("archive/load.R", chdir = TRUE)
    stopifnot(participants$included, responses$shift == -1.5, !is.na(participants$enrolled_at))
    for (text in responses$answer) cat(charToRaw(text), "\\n")
    """
    printed = subprocess.check_output(["Rscript", "-e", script], cwd=awkward.parent, text=True)
    assert [bytes.fromhex(line).decode() for line in printed.splitlines()] == AWKWARD

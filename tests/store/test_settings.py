"""What a command says when the environment is set wrongly."""

import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from causelab.app.cli import main
from causelab.app.settings import Settings


def list_runs(folder, **variables):
    environment = {"DATABASE_URL": None, "CAUSELAB_DATA_DIR": str(folder)} | variables
    return CliRunner().invoke(main, ["run", "list"], env=environment, catch_exceptions=False)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CAUSELAB_ENROLMENTS_PER_MINUTE", "3,000"),
        ("CAUSELAB_ENROLMENTS_PER_MINUTE", "-1"),
        ("CAUSELAB_PUBLIC_URL", "lab.example.org"),
        ("CAUSELAB_PUBLIC_URL", '"https://lab.example.org"'),
        ("CAUSELAB_PUBLIC_URL", "https://lab.example.org/?study=1"),
    ],
)
def test_a_malformed_variable_is_refused_by_name(tmp_path, name, value):
    result = list_runs(tmp_path, **{name: value})
    assert (result.exit_code, name in result.stderr) == (1, True)


@pytest.mark.parametrize("url", ["https://lab.example.org/~kim/lab-2", "http://[::1]:8000"])
def test_a_public_url_is_taken_without_its_last_slash(monkeypatch, sqlite_url, url):
    monkeypatch.setenv("DATABASE_URL", sqlite_url)
    monkeypatch.setenv("CAUSELAB_PUBLIC_URL", f"{url}/")
    assert Settings.from_environment().public_url == url


def test_the_database_stays_in_a_folder_of_any_name(tmp_path):
    folder = tmp_path / "données? 100%25 #1"
    assert list_runs(folder).exit_code == 0
    assert list(tmp_path.iterdir()) == [folder]
    assert (folder / "causelab.db").exists()


def test_a_data_folder_that_cannot_be_made_is_refused(tmp_path):
    (tmp_path / "file").touch()
    assert "CAUSELAB_DATA_DIR" in list_runs(tmp_path / "file" / "data").stderr


def test_a_file_that_is_no_database_is_refused(tmp_path):
    (tmp_path / "causelab.db").write_text("participant,answer\n" * 100)
    assert "not a database. Check CAUSELAB_DATA_DIR" in list_runs(tmp_path).stderr


def test_a_database_that_fails_during_a_command_is_named_as_the_cause(tmp_path):
    list_runs(tmp_path)
    with closing(sqlite3.connect(tmp_path / "causelab.db")) as connection:
        connection.execute("DROP TABLE cells")
    assert "Cannot use the database: no such table" in list_runs(tmp_path).stderr

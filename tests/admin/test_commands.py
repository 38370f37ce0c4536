"""`causelab account` and `causelab run`."""

import json

import pytest
from click.testing import CliRunner

from causelab.app import accounts
from causelab.app.cli import main
from causelab.app.runs import run_named
from tests.support.admin import PASSWORD


@pytest.fixture
def causelab(sqlite_url):
    def run(line, *more, typed=None, refused=False):
        runner = CliRunner(env={"DATABASE_URL": sqlite_url})
        result = runner.invoke(
            main, [*line.split(), *more, "--json"], typed, catch_exceptions=False
        )
        assert bool(result.exit_code) == refused, result.output
        return result.stderr if refused else json.loads(result.stdout)

    return run


def test_accounts_are_made_reset_and_removed(app, db, causelab):
    assert "at least 12" in causelab("account create lead", typed="", refused=True)
    assert causelab("account create lead", typed=f"{PASSWORD}\r\n")["role"] == "admin"
    assert accounts.sign_in(db, "lead", PASSWORD).role == "admin"
    invited = causelab("account create second --link")
    assert invited["role"] == "researcher"
    assert "Choose a password" in app.test_client().get(invited["link"]).text
    assert "is taken" in causelab("account create demo --link", refused=True)
    assert "no spaces" in causelab("account create --link", "two words", refused=True)

    causelab("account reset lead", typed="an entirely new one\n")
    with pytest.raises(accounts.WrongPassword):
        accounts.sign_in(db, "lead", PASSWORD)
    assert accounts.sign_in(db, "lead", "an entirely new one")
    assert "did you mean 'lead'" in causelab("account reset laed --link", refused=True)

    causelab("account role second rater")
    causelab("account remove lead")
    assert causelab("account list") == [{"name": "second", "role": "rater"}]
    assert causelab("account create third --link")["role"] == "admin"


def test_a_run_is_made_opened_paused_and_closed(db, causelab, tmp_path):
    assert causelab("run create cab")["state"] == "draft"
    assert "placeholder" in causelab("run open cab-1", refused=True)
    assert "target" in causelab("run create cab --target 0", refused=True)
    assert "causelab run list" in causelab("run open nothing", refused=True)

    consent = tmp_path / "consent.md"
    create = "run create cab --slug taxi --target 12 --contact lab@example.org --consent"
    consent.write_bytes("Café\r\nstudy".encode("cp1252"))
    assert "UTF-8" in causelab(create, str(consent), refused=True)
    consent.write_bytes("Café\r\nstudy".encode("utf-8-sig"))
    assert causelab(create, str(consent))["link"] == "/s/taxi"
    assert run_named(db, "taxi").consent == "Café\nstudy"
    for verb, state in [("open", "open"), ("pause", "paused"), ("close", "closed")]:
        assert causelab(f"run {verb} taxi")["state"] == state
    listed = [(run["run"], run["target"], run["usable"]) for run in causelab("run list")]
    assert listed == [("taxi", 12, 0), ("cab-1", None, 0)]


def test_a_run_may_be_named_in_place_of_its_study(causelab):
    causelab("run create cab --slug taxi")
    causelab("simulate cab -n 1")
    causelab("run create cab --slug later")
    assert "causelab simulate cab -n 100 --run later" in causelab("report later", refused=True)
    causelab("simulate cab -n 2")
    assert [causelab(f"report {name}")["people"] for name in ("taxi", "later", "cab")] == [1, 2, 2]
    assert "causelab run list" in causelab("rescore cab", refused=True)
    assert "from 0 to 100" in causelab("simulate cab --sd nan", refused=True)

"""`causelab new` and `causelab check`, and study files in the other commands."""

import json
from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner

from causelab.app.check import check_study_file
from causelab.app.cli import main
from causelab.app.studies.load import built_in_ids, parse_study, study_text
from causelab.app.studies.mistakes import StudyError
from causelab.app.studies.variation import BORROWED, VARIED, variation_of
from tests.editor.mutants import FILES, mutant


@pytest.fixture
def causelab(tmp_path, monkeypatch, sqlite_url):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DATABASE_URL", sqlite_url)
    return lambda line: CliRunner().invoke(main, line.split(), catch_exceptions=False)


@pytest.mark.parametrize("study", built_in_ids())
def test_a_copy_changes_only_its_id_title_and_claim_to_the_published_results(study):
    text = study_text(study)
    copy = variation_of(text, "mine")
    lost = [line.split()[0] for line in text.splitlines() if line not in copy.splitlines()]
    assert lost == ["id", "title", "citation"]
    original, own = parse_study(text), parse_study(copy)
    assert own.id == "mine"
    assert own.source.citation == f"{VARIED} {original.source.citation}"


def test_a_copy_of_a_copy_says_it_once():
    copy = variation_of(variation_of(study_text("cab"), "first"), "second")
    assert copy.count(VARIED) == copy.count(BORROWED) == 1
    assert parse_study(copy).title.endswith("faded paint (second)")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("mine.toml", "already there"),
        ("blicket", "is taken"),
        ("ä!", "letters, digits"),
        ("nowhere/other", "Cannot write"),
    ],
)
def test_new_refuses_and_overwrites_nothing(causelab, name, message):
    Path("mine.toml").write_text("precious")
    result = causelab(f"new {name} --from cab")
    assert result.exit_code == 1
    assert message in result.stderr
    assert [path.read_text() for path in Path().glob("**/*.toml")] == ["precious"]


def test_check_gives_json_and_a_failing_exit(causelab):
    Path("mine.toml").write_text(study_text("cab").replace("minutes", "minuts"))
    result = causelab("check mine.toml --json")
    assert result.exit_code == 1
    (mistake,) = json.loads(result.stdout)["mistakes"]
    assert (mistake["line"], mistake["place"]) == (5, "minuts")
    assert "unknown study" in causelab("check .").stderr


def test_check_notes_a_borrowed_id_and_a_factor_named_like_a_column(causelab):
    Path("mine.toml").write_text(study_text("cab").replace("scenario", "source"))
    first, second = json.loads(causelab("check mine.toml --json").stdout)["notes"]
    assert "built-in study's id" in first
    assert "'source__factor'" in second


def test_every_command_takes_a_path_and_names_the_line_of_a_mistake(causelab):
    causelab("new mine --from cab")
    Path("answers.csv").write_text("participant,condition,answer\np1,faded-paint,41\n")
    reading = [
        "check {}",
        "predict study {}",
        "simulate {} -n 4",
        "import {} answers.csv",
        "power {} --studies 20",
        "run create {}",
    ]
    for line in [*reading, "report {}", "export {} --out out", "new second --from {}"]:
        assert (result := causelab(line.format("mine.toml"))).exit_code == 0, result.output
    Path("bad.toml").write_text(Path("mine.toml").read_text().replace("old-paint", "paint"))
    for line in reading:
        assert "line 43, " in causelab(line.format("bad.toml")).stderr, line


def test_a_mutated_file_is_sound_or_has_a_mistake_with_a_line():
    refused = 0
    for seed in range(100):
        text = mutant(FILES[seed % len(FILES)].read_text("utf-8"), Random(seed))
        try:
            check_study_file(text)
        except StudyError as error:
            refused += 1
            assert all(m.line or not m.place for m in error.mistakes), seed
    assert 0 < refused < 100

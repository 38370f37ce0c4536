"""The docs on study files are run, or generated, so that they cannot go stale."""

import csv
import re
import shlex
from pathlib import Path

from click.testing import CliRunner

from causelab.app.check import check_study_file
from causelab.app.cli import main
from scripts.format_reference import PAGE, Reference, page

DOCS = PAGE.parent


def blocks(path):
    return re.findall(r"^```(\w+)\n(.*?)^```", path.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def run(line):
    return CliRunner().invoke(main, shlex.split(line)[1:], catch_exceptions=False)


def test_the_reference_is_current_and_describes_every_key():
    reference = Reference()
    current = page(reference)
    assert reference.undescribed == []
    assert PAGE.read_text("utf-8") == current, "Run: python scripts/format_reference.py"


def test_the_references_own_study_is_sound():
    ((_, text),) = blocks(PAGE)
    assert list(check_study_file(text).conditions) == ["on", "off"]


def test_the_tutorial_leads_from_a_copy_to_its_data(tmp_path, monkeypatch, sqlite_url):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DATABASE_URL", sqlite_url)
    Path("consent.md").write_text("I agree to take part.")
    study = Path("common-cabs.toml")
    for language, block in blocks(DOCS / "tutorial.md"):
        if language == "sh":
            for line in block.splitlines():
                assert (result := run(line)).exit_code == 0, result.output
        elif language == "console":
            command, printed = block.removeprefix("$ ").split("\n", 1)
            assert run(command).output == printed
        else:
            for old, new in re.findall(r"- (.*)\n\+ (.*)\n", block):
                text = study.read_text("utf-8")
                assert old in text
                study.write_text(text.replace(old, new), "utf-8")
    with Path("data/scores.csv").open(encoding="utf-8-sig") as file:
        scores = [row for row in csv.DictReader(file) if row["model"] == "causal-bayes"]
    assert len(scores) == 60
    assert {(row["source"], row["prediction"][:4]) for row in scores} == {("simulated", "63.1")}

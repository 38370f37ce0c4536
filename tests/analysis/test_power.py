"""Power and model recovery."""

import json

import pytest
from click.testing import CliRunner

from causelab.app.analysis.claims import claims_of
from causelab.app.analysis.populations import NO_EFFECT, PUBLISHED
from causelab.app.analysis.power import power_curve
from causelab.app.cli import main
from causelab.app.results.power import Assumptions, power
from causelab.app.studies.simulated import Noise
from tests.support.results import design_of


def claim(study, name):
    return next(each for each in claims_of(design_of(study)) if each.test.name == name)


def test_cab_at_the_published_rates():
    curve = power_curve(claim("cab", "scenario"), PUBLISHED, Noise(), [12, 24], 2000, seed=0)
    assert curve.power == pytest.approx({12: 0.63, 24: 0.93}, abs=0.025)
    assert (curve.too_few, curve.enough) == (12, 24)


@pytest.mark.parametrize(
    ("study", "name"),
    [
        ("cab", "scenario"),
        ("mammogram-probabilistic", "scenario"),
        ("class-team", "three-way"),
        ("class-team", "team-height"),
        ("secret-mission", "modal-gender-height"),
        ("pond-strength", "delay"),
        ("correlated-cues", "positive-zero"),
    ],
)
def test_with_no_effect_a_directed_claim_replicates_less_often_than_the_level(study, name):
    curve = power_curve(claim(study, name), NO_EFFECT, Noise(), [18], 500, seed=0)
    assert curve.power[18] < 0.05


def test_with_no_effect_an_undirected_claim_on_repeated_answers_keeps_the_level():
    undirected = claim("pond-classification", "variability")
    curve = power_curve(undirected, NO_EFFECT, Noise(), [6], 1000, seed=0)
    assert curve.power[6] == pytest.approx(0.05, abs=0.02)


def test_the_generating_model_ranks_first_unless_noise_hides_it():
    def recovered(sd, n):
        assumed = Assumptions(noise=Noise(sd), sizes=[n], recovery_size=n, studies=30)
        return [
            row.ranked_first[row.model] for row in power(design_of("blicket"), assumed).recovery
        ]

    assert recovered(10, 40) == pytest.approx([1, 1, 1])
    assert min(recovered(100, 2)) < 0.7


def test_the_command_prints_json_or_tables_and_writes_figures(tmp_path):
    arguments = [
        "power",
        "mammogram-believability",
        "--from",
        "published",
        "-n",
        "60",
        "--studies=40",
    ]
    printed = json.loads(CliRunner().invoke(main, [*arguments, "--json"]).stdout)
    assert [list(test["power"]) for test in printed["tests"]] == [[], ["60"]]
    text = CliRunner().invoke(main, [*arguments, "--figures", str(tmp_path)]).stdout
    assert "says nothing about the measure of the claim 'scenario'" in text
    assert "Simulated people" in (tmp_path / "mammogram-believability-power.svg").read_text()


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("--from=causal-bays", "did you mean 'causal-bayes'"),
        ("-n1", "from 2 to"),
        ("-n99999999", "from 2 to"),
        ("--sd=nan", "SD must be"),
        ("--studies=0", "from 1 to"),
    ],
)
def test_bad_assumptions_are_refused(option, words):
    result = CliRunner().invoke(main, ["power", "cab", option])
    assert (result.exit_code, words in result.stderr) == (1, True)

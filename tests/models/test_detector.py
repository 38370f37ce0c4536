import numpy as np
import pytest

from causelab.models.detector import Detector, Trial
from causelab.models.networks import Network, NoisyOr, Table


def trials(text):
    return [Trial(trial[:-1], trial[-1] == "+") for trial in text.split()]


@pytest.mark.parametrize(
    ("sequence", "expected"),
    [
        ("A+ B- AB+ AB+", (1, 0.107939)),
        ("A+ A+ A+ B- B+ B+", (1, 1)),
        ("AB+ AB+ A+", (1, 0.547511)),
        ("AB+ AB+ A-", (0.180999, 0.918100)),
    ],
)
def test_the_four_tasks(sequence, expected):
    posterior = Detector().posterior("AB", trials(sequence))
    assert (posterior["A"], posterior["B"]) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("p", [1 / 6, 0.5, 5 / 6])
def test_a_perfect_detector_blocks_back_to_the_base_rate(p):
    curve = Detector(p, strength=1).learning_curve("AB", trials("AB+ A+"))
    expected = [{"A": p, "B": p}, {"A": 1 / (2 - p), "B": 1 / (2 - p)}, {"A": 1, "B": p}]
    assert curve == [pytest.approx(step) for step in expected]


@pytest.mark.parametrize("seed", range(15))
def test_it_agrees_with_the_network_that_it_describes(seed):
    rng = np.random.default_rng(seed)
    rate, strength, background = rng.uniform(0.05, 0.95, 3)
    seen = [Trial([b for b in "ABC" if rng.random() < 0.5], rng.random() < 0.5) for _ in range(6)]
    variables = dict.fromkeys("ABC", Table(rate))
    for number, trial in enumerate(seen):
        variables[str(number)] = NoisyOr(dict.fromkeys(trial.blocks, strength), background)
    given = {str(n): "yes" if trial.activated else "no" for n, trial in enumerate(seen)}
    expected = {block: Network(variables).probability({block: "yes"}, given) for block in "ABC"}
    detector = Detector(rate, strength, background)
    assert detector.posterior("ABC", seen) == pytest.approx(expected)
    assert detector.posterior("CAB", reversed(seen)) == pytest.approx(expected)


def test_thousands_of_trials_do_not_underflow():
    posterior = Detector(background=0.1).posterior("AB", trials("A+ A+ A- B- " * 1000))
    assert posterior == pytest.approx({"A": 1, "B": 0}, abs=1e-9)


@pytest.mark.parametrize(
    ("blocks", "sequence", "message"),
    [
        ("AB", "A+ A-", "Trial 2 cannot happen"),
        ("AB", "+", "Trial 1 cannot happen"),
        ("AB", "A+ C+", "Trial 2 uses C"),
        ("AA", "", "each once"),
        ("ABCDEFGHIJKLMNOPQ", "", "up to 16"),
    ],
)
def test_impossible_input_is_explained(blocks, sequence, message):
    with pytest.raises(ValueError, match=message):
        Detector(strength=1).posterior(blocks, trials(sequence))


def test_a_rate_must_be_a_probability():
    with pytest.raises(ValueError, match="strength is a probability"):
        Detector(strength=90)

"""The rule that says whether a claim replicated."""

from dataclasses import dataclass
from typing import Literal

from causelab.app.analysis.claims import Claim, Sample
from causelab.app.analysis.stats.contrast import Difference
from causelab.app.analysis.stats.result import Result, TooFewData

Verdict = Literal["replicated", "not detected", "opposite", "too few data"]

ALPHA = 0.05
FEWEST_PEOPLE = 5


@dataclass(frozen=True)
class Judgement:
    """A verdict, why it was given, and what it rests on."""

    verdict: Verdict
    reason: str
    result: Result | None = None
    difference: Difference | None = None
    equivalence_p: float | None = None


def judge(claim: Claim, sample: Sample) -> Judgement:
    """Apply the rule. The docs' page on analysis states it in full."""
    result = None
    try:
        result = claim.run(sample)
        if (fewest := claim.fewest_people(sample)) < FEWEST_PEOPLE:
            raise TooFewData(
                f"A verdict needs {FEWEST_PEOPLE} people in each condition; one has {fewest}."
            )
        if claim.test.expect == "no-effect":
            return _of_no_effect(claim, result, claim.differences(sample))
        return _of_effect(claim, result, claim.direction(sample))
    except TooFewData as lack:
        return Judgement("too few data", str(lack), result)


def _of_effect(claim: Claim, result: Result, direction: Difference | None) -> Judgement:
    def ruling(verdict: Verdict, reason: str) -> Judgement:
        return Judgement(verdict, reason, result, direction)

    if result.p >= ALPHA:
        return ruling("not detected", "The planned test cannot rule out chance.")
    if direction is None:
        return ruling("replicated", "The conditions differ by more than chance.")
    low = high = direction.value
    if len(claim.cells) > 2:
        # The test says only that some cells differ, not that the claimed ones do.
        low, high = direction.interval(1 - ALPHA)
    elif claim.test.kind == "mann-whitney" and claim.test.lower:
        low = high = result.effect.value
    if low > 0 and direction.interval()[0] <= 0:
        # The test weighs more than this difference: every kind of answer, say, or their ranks.
        return ruling(
            "replicated",
            "The conditions differ by the planned test, and in the claimed direction. "
            "This one difference, taken alone, could be chance.",
        )
    if low > 0:
        return ruling("replicated", "The difference is beyond chance, and as claimed.")
    if high < 0:
        return ruling("opposite", "The difference is beyond chance, but the other way round.")
    return ruling("not detected", "The conditions differ, but not clearly in the way claimed.")


def _of_no_effect(claim: Claim, result: Result, differences: list[Difference]) -> Judgement:
    p = max(difference.equivalence_p(claim.margin) for difference in differences)
    margin = f"{claim.margin:g} {claim.unit}"
    largest = max(differences, key=lambda difference: abs(difference.value))

    def ruling(verdict: Verdict, reason: str) -> Judgement:
        return Judgement(verdict, reason, result, largest, p)

    if p < ALPHA:
        return ruling("replicated", f"Any difference is reliably smaller than {margin}.")
    if result.p < ALPHA:
        return ruling("opposite", "There is a difference beyond chance, where none was claimed.")
    return ruling("not detected", f"No difference is clear, but one of {margin} is possible.")

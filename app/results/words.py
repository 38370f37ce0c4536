"""The report's figures in words, the same on the page and in the terminal."""

from collections import Counter
from typing import Any

from causelab.app.analysis.fits import Fit
from causelab.app.results.report import NOT_EVIDENCE, Estimate, Finding, Measured, Outcome, Report

SYMBOLS = {"anova": "F", "chi-square": "χ²", "t": "t", "mann-whitney": "U"}
WORTH_SAYING = 0.05
"""The least gap between two r² that gets a remark."""


def headline(report: Report) -> str:
    """The verdicts in one line."""
    tally, claims = Counter(test.verdict for test in report.tests), len(report.tests)
    if not claims:
        return "This study plans no tests"
    if tally["too few data"] == claims:
        return "Too few data to tell"
    # Only real people can replicate anything.
    held = f"held in {report.source} data" if report.source in NOT_EVIDENCE else "replicated"
    if tally["replicated"] == claims:
        return {1: "The claim", 2: "Both claims"}.get(claims, f"All {claims} claims") + f" {held}"
    if claims == 1:
        return (
            "The data contradict the claim" if tally["opposite"] else "The claim was not detected"
        )
    return f"{tally['replicated'] or 'None'} of {claims} claims {held}"


def sample(report: Report) -> str:
    """Who the report is about, such as `47 imported participants`."""
    people = f"{report.people:,} {report.source} participant{'s' * (report.people != 1)}"
    return people + (f", and {report.working:,} under way" if report.working else "")


def number(value: float | None, digits: int = 1) -> str:
    """A number with a true minus sign, and no minus on zero."""
    return "" if value is None else f"{value:z,.{digits}f}".replace("-", "−")


def p_value(p: float) -> str:
    """`p = .024`, or `p < .001`."""
    # A p just under the level must not be rounded up to it.
    digits = 4 if 0.0495 <= p < 0.05 else 3
    return "p < .001" if p < 0.001 else f"p = {p:.{digits}f}".replace(" 0.", " .")


def outcome(test: Outcome) -> str:
    """A test as a paper prints it."""
    if test.p is None or test.statistic is None:
        return ""
    if test.symbol not in SYMBOLS.values():
        return p_value(test.p)
    return f"{_statistic(test.symbol, test.df, test.statistic)}, {p_value(test.p)}"


def published(test: Finding) -> str:
    """The paper's result in the same form."""
    given: dict[str, Any] = test.published or {}
    parts = [f"p {given['p']}"] if given.get("p") else []
    if given.get("statistic") is not None:
        parts.insert(
            0, _statistic(SYMBOLS.get(test.kind, "value"), given["df"], given["statistic"])
        )
    return ", ".join(parts)


def interval(bounds: tuple[float, float] | None, digits: int = 1) -> str:
    """`[0.12, 0.57]`."""
    return f"[{number(bounds[0], digits)}, {number(bounds[1], digits)}]" if bounds else ""


def effect(size: Estimate | None) -> str:
    """A standardised effect with its interval."""
    return f"{size.name} = {number(size.value, 2)} {interval(size.interval, 2)}" if size else ""


def difference(test: Finding) -> str:
    """The difference that a claim is about, in the answers' units."""
    if not (size := test.difference):
        return ""
    lead = "Largest difference" if test.expect == "no-effect" else "Difference"
    low, high = map(number, size.interval)
    return f"{lead}: {number(size.value)} {size.name} (95% interval {low} to {high})."


def fit_note(fit: Fit) -> str:
    """Any fitted value, and whatever else must be said of a fit."""
    fitted = f"Best {fit.fitted[0].replace('_', ' ')}: {fit.fitted[1]:.3g}. " if fit.fitted else ""
    return fitted + fit.note


def better_as_answers(fits: list[Fit]) -> str:
    """A warning where the ranking changes once the models are on the answer's scale."""
    rivals = [fit for fit in fits if (fit.r or 0) > 0 and fit.points == fits[0].points]
    first, best = fits[0], max(rivals, key=lambda fit: fit.r2_as_answers or 0, default=fits[0])
    to_beat = max(first.r2 or 0, first.r2_as_answers or 0) + WORTH_SAYING
    if (best.r2_as_answers or 0) < to_beat:
        return ""
    return (
        f"{best.label} fits best as answers (r² = {number(best.r2_as_answers, 2)}). "
        f"{first.label} ranks first because the ranking, like the papers', fits a straight line, "
        "which cannot follow answers that level off at the ends of their scale."
    )


def ceiling(measure: Measured, fits: list[Fit]) -> str:
    """What the noise ceiling means, and why a model is above it if one is."""
    if (limit := measure.noise_ceiling) is None:
        return ""
    said = f"With this much noise, a perfect model could expect about {number(limit, 2)}"
    passed = any((fit.r2 or 0) > limit + WORTH_SAYING for fit in fits)
    return f"{said}: the noise ceiling." + " It is an estimate, which luck can pass." * passed


def unused(measure: Measured) -> str:
    """How many of a measure's answers are in no figure or test, and why."""
    counts = {"Uncoded": measure.uncoded, "Unreadable": measure.unreadable}
    said = (f"{why} answers: {n:,} of {measure.answers:,}." for why, n in counts.items() if n)
    return " ".join(f"{sentence} They count in no figure or test." for sentence in said)


def _statistic(symbol: str | None, df: tuple[float, ...], value: float) -> str:
    degrees = ", ".join(f"{round(each, 1):.10g}" for each in df)
    return f"{symbol}{f'({degrees})' if df else ''} = {number(value, 2 if df else 1)}"

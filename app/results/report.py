"""The replication report: verdicts, figures' data and fits, for the dashboard and the command."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from causelab.app.analysis.claims import Claim, claims_of
from causelab.app.analysis.fits import Fit, fit_models, noise_ceiling, resample
from causelab.app.analysis.populations import PUBLISHED, origins
from causelab.app.analysis.stats.result import Result, TooFewData
from causelab.app.analysis.summary import Point, Summary
from causelab.app.analysis.variables import NONE, Answers
from causelab.app.analysis.verdicts import Verdict, judge
from causelab.app.results.reading import Reader, Reading
from causelab.app.runs import Selection
from causelab.app.store.database import Database
from causelab.app.store.tables import Source

PRESENTED = {
    "animated": "with an animation",
    "text": "as text alone",
    "crossed": "with an animation to half the people and as text alone to the rest",
}
NOT_EVIDENCE = {
    "simulated": "These people are simulated. They show how the report works, and "
    "are no evidence that anything replicates.",
    "preview": "These are researchers' own previews, and no evidence that anything replicates.",
}


@dataclass(frozen=True)
class Estimate:
    """A size with its 95% interval."""

    name: str
    value: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class Outcome:
    """A test's figures. An exact test's statistic is its p."""

    symbol: str | None = None
    statistic: float | None = None
    df: tuple[float, ...] = ()
    p: float | None = None
    n: int = 0
    effect: Estimate | None = None
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class Finding(Outcome):
    """One claim's verdict, with the figures of the test that decides it."""

    name: str
    claim: str
    kind: str
    method: str
    measure: str
    expect: str
    verdict: Verdict
    reason: str
    interim: bool
    difference: Estimate | None
    equivalence_p: float | None
    as_published: Outcome | None
    """The test as the paper ran it, where that takes one person's answers as independent."""
    published: dict[str, Any] | None


@dataclass(frozen=True)
class Measured:
    """One measure's figure."""

    name: str
    label: str
    kind: str
    factors: dict[str, str]
    span: tuple[float, float]
    models: list[str]
    """The study's own first."""
    answers: int
    uncoded: int
    unreadable: int
    noise_ceiling: float | None
    points: list[Point]


@dataclass(frozen=True)
class Report:
    """Everything that the results page shows."""

    study: str
    title: str
    citation: str | None
    run: str
    revision: int
    source: Source
    people: int
    working: int
    left_out: int
    target: int | None
    interim: str | None
    """Why the verdicts are not final, if they are not."""
    notes: list[str]
    tests: list[Finding]
    fits: list[Fit]
    measures: list[Measured]

    def as_json(self) -> dict[str, Any]:
        """The report as plain data, with no NaN."""
        return asdict(self)

    def fits_of(self, measure: Measured) -> list[Fit]:
        """One measure's fits, best first."""
        return [fit for fit in self.fits if fit.measure == measure.name]


def report(database: Database, selection: Selection) -> Report:
    """The report on one source of one run."""
    return report_on(Reader(database, selection.run.id, selection.source).read())


def report_on(reading: Reading) -> Report:
    """Analyse a reading."""
    run, study, interim = reading.run, reading.run.study, _why_interim(reading)
    measured = [_measure(answers) for answers in reading.answers.values()]
    return Report(
        study=study.id,
        title=study.title,
        citation=study.source.citation if study.source else None,
        run=run.slug,
        revision=run.revision,
        source=reading.source,
        people=reading.finished.total(),
        working=reading.working,
        left_out=reading.left_out,
        target=run.target and run.target * len(run.design.groups),
        interim=interim,
        notes=_notes(reading),
        tests=[
            _finding(claim, reading.answers[claim.test.measure], bool(interim))
            for claim in claims_of(run.design)
        ],
        fits=[fit for _, fits in measured for fit in fits],
        measures=[measure for measure, _ in measured],
    )


def _why_interim(reading: Reading) -> str | None:
    run = reading.run
    if short := sum(max(0, (run.target or 0) - reading.finished[g]) for g in run.design.groups):
        return f"The run is {short:,} short of its target."
    if not run.target and reading.source == "live" and run.state != "closed":
        return "The run has no target and is not closed."
    if reading.working:
        return "Some people have not finished."
    if any(map(_uncoded, reading.answers.values())):
        return "Some answers are not coded yet."
    return None


def _notes(reading: Reading) -> list[str]:
    notes = [NOT_EVIDENCE[reading.source]] if reading.source in NOT_EVIDENCE else []
    if reading.source == "simulated" and (offered := origins(reading.run.design)):
        usual, label = next(iter(offered.items()))
        followed = label.lower() if usual == PUBLISHED else f"the model “{label}”, with noise"
        notes[0] += f" By default they follow {followed}."
    original, shown = reading.run.study.source, reading.run.presentation
    # Imported answers were gathered elsewhere, in a way that the run cannot know.
    if original and original.presentation != shown and reading.source != "imported":
        notes.append(
            f"This run departs from the original: it presents the story {PRESENTED[shown]}, "
            f"and the original did so {PRESENTED[original.presentation]}."
        )
    return notes


def _uncoded(answers: Answers) -> int:
    return int(np.sum(answers.category == NONE)) if answers.variable.is_coded else 0


def _measure(answers: Answers) -> tuple[Measured, list[Fit]]:
    variable, measure, summary = answers.variable, answers.variable.measure, Summary(answers)
    resampled = resample(summary) if answers.predictions else None
    fits, predicted = fit_models(summary, resampled)
    unusable = np.isnan(answers.number) if measure.kind == "mean" else answers.category == NONE
    return Measured(
        name=measure.name,
        label=measure.label,
        kind=measure.kind,
        factors={name: variable.factors[name].label or name for name in measure.by},
        span=variable.span,
        models=list(variable.models),
        answers=len(answers.person),
        uncoded=_uncoded(answers),
        unreadable=0 if variable.is_coded else int(unusable.sum()),
        noise_ceiling=noise_ceiling(summary, resampled),
        points=summary.points(predicted),
    ), fits


def _finding(claim: Claim, answers: Answers, interim: bool) -> Finding:
    test, sample = claim.test, claim.sample(answers)
    judged, as_published, difference = judge(claim, sample), None, None
    if test.published_as_independent and judged.result:
        try:
            as_published = _outcome(claim.run_as_independent(sample))
        except TooFewData as lack:
            as_published = Outcome(note=str(lack))
    if found := judged.difference:
        difference = Estimate(claim.unit, found.value, found.interval())
    uncoded = _uncoded(answers) if judged.verdict == "too few data" else 0
    return Finding(
        **vars(_outcome(judged.result) if judged.result else Outcome()),
        name=test.name,
        claim=test.claim,
        kind=test.kind,
        method=claim.method,
        measure=test.measure,
        expect=test.expect,
        verdict=judged.verdict,
        reason=judged.reason + (f" Uncoded answers: {uncoded:,}." if uncoded else ""),
        interim=interim,
        difference=difference,
        equivalence_p=judged.equivalence_p,
        as_published=as_published,
        published=test.published.model_dump() if test.published else None,
    )


def _outcome(result: Result) -> Outcome:
    effect = Estimate(result.effect.name, result.effect.value, result.effect.interval())
    return Outcome(
        result.symbol, result.statistic, result.df, result.p, result.n, effect, result.note
    )

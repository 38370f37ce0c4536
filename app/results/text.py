"""The report as plain text."""

from collections.abc import Iterator

from causelab.app.plumbing.text_table import table
from causelab.app.results import words
from causelab.app.results.report import Finding, Measured, Report


def as_text(report: Report) -> str:
    """The verdicts, then each measure's conditions and models."""
    interim = f" Interim: {report.interim}" if report.interim else ""
    parts = [
        "\n".join([report.title, f"Run {report.run}: {words.sample(report)}.", *report.notes]),
        f"{words.headline(report)}.{interim}",
        *("\n  ".join(_finding(test)) for test in report.tests),
    ]
    for measure in report.measures:
        parts += [_conditions(measure), *([_fits(report, measure)] if measure.models else [])]
    return "\n\n".join(parts)


def _finding(test: Finding) -> Iterator[str]:
    yield f"{test.verdict.upper()}{' (interim)' * test.interim}: {test.claim}"
    yield f"{test.reason} {words.difference(test)}".strip()
    if test.p is not None:
        figures = f"{words.outcome(test)}; {words.effect(test.effect)}"
        yield f"{test.method}: {figures}. {test.note}".strip()
    if test.equivalence_p is not None:
        yield f"Equivalence: {words.p_value(test.equivalence_p)}"
    if test.as_published:
        yield f"By the paper's method: {words.outcome(test.as_published) or test.as_published.note}"
    if test.published:
        yield "Published: " + ". ".join(
            filter(None, [words.published(test), test.published["note"]])
        )


def _conditions(measure: Measured) -> str:
    own = measure.models[:1]
    rows = [
        [
            ", ".join(filter(None, [*point.words.values(), point.category])) or "all",
            point.n,
            words.number(point.mean) or "no data",
            words.interval(point.interval),
            words.number(point.published),
            *(words.number(point.predictions.get(model), 2) for model in own),
        ]
        for point in measure.points
    ]
    quantity = "mean" if measure.kind == "mean" else "%"
    header = ["condition", "n", quantity, "95% interval", "published", *own]
    return "\n".join(filter(None, [measure.label, words.unused(measure), table(header, rows)]))


def _fits(report: Report, measure: Measured) -> str:
    fits = report.fits_of(measure)
    rows = [
        [
            fit.rank or "",
            fit.label,
            f"{words.number(fit.r2, 2)} {words.interval(fit.interval, 2)}".strip(),
            words.number(fit.published_r2, 2),
            words.number(fit.r2_as_answers, 2),
            words.number(fit.error),
            "" if fit.agreement is None else f"{fit.agreement:.0f}%",
            words.fit_note(fit),
        ]
        for fit in fits
    ]
    header = ["rank", "model", "r²", "published", "as answers", "error", "same answer", "note"]
    used = [column for column in zip(header, *rows, strict=True) if any(column[1:])]
    titles, *lines = zip(*used, strict=True)
    remarks = words.ceiling(measure, fits), words.better_as_answers(fits)
    return "\n".join(filter(None, [table(titles, lines), *remarks]))

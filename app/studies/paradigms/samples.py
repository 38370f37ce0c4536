"""A sample of cases, shown all at once, to be judged against a theory with two causes."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import product
from typing import Annotated, Self

from pydantic import Field, model_validator

from causelab.app.studies.declared import Declared
from causelab.app.studies.paradigms.base import (
    Context,
    FreeParameter,
    Model,
    Paradigm,
    Prediction,
    Seen,
    Stimulus,
)
from causelab.app.studies.timeline import Timeline
from causelab.models import cues

MOST_CASES = 48

Cause = Annotated[int, Field(ge=1, le=2)]
Shape = Annotated[float, Field(ge=0.1, le=100)]
Likelihood = Callable[[tuple[int, ...], "Settings"], float]


class Variable(Declared):
    """One of the three things measured on each case."""

    name: str = Field(min_length=1, max_length=40)
    """What it is called."""
    present: str = Field(min_length=1, max_length=16)
    """The word for the state that the theory is about, such as High."""
    absent: str = Field(min_length=1, max_length=16)
    """The word for its other state, such as Normal."""


class Sample(Declared):
    """A sample above a causal diagram."""

    variables: list[Variable] = Field(min_length=3, max_length=3)
    """The two causes, then the effect."""
    counts: list[Annotated[int, Field(ge=0)]] = Field([0] * 8, min_length=8, max_length=8)
    """The number of cases 000, 001, 010, ... 111 of (cause 1, cause 2, effect), up to 48 in all.
    Each person sees them in a random order. With none, the diagram stands alone."""
    links: list[Cause] = Field([1, 2], max_length=2)
    """The causes, 1 or 2, that have an arrow to the effect in the diagram."""

    @model_validator(mode="after")
    def _fits_the_screen(self) -> Self:
        if sum(self.counts) > MOST_CASES:
            raise ValueError(f"its counts total {sum(self.counts)}; use up to {MOST_CASES} cases")
        return self


class Settings(Declared):
    """The models' expectations. Each prior is a beta distribution's two shapes, from 0.1 to 100."""

    base_rate: tuple[Shape, Shape] = cues.UNIFORM.base_rate
    """The prior on how often each cause is present."""
    strength: tuple[Shape, Shape] = cues.UNIFORM.strength
    """The prior on the probability that a cause brings about the effect."""
    background: tuple[Shape, Shape] = cues.UNIFORM.background
    """The prior on the probability that something else does."""
    log_odds: float = Field(2, ge=-cues.MAX_LOG_ODDS, le=cues.MAX_LOG_ODDS)
    """The natural log of the odds ratio between the causes that `expected-correlation` expects.
    Live scores use this value, and the report fits it."""

    @property
    def priors(self) -> cues.Priors:
        """The priors as the models take them."""
        return cues.Priors(self.base_rate, self.strength, self.background)


class Judgment(Declared):
    """What a question asks. An empty table asks how likely the sample is, given both links."""

    graph: list[Cause] | None = Field(None, max_length=2)
    """Asks instead for the probability that exactly these causes, 1 or 2, produce the effect."""


def build(sample: Sample, context: Context) -> Stimulus:
    """A still of the cases, in an order that says nothing about the sample."""
    kinds = zip(product((0, 1), repeat=3), sample.counts, strict=True)
    cases = [list(kind) for kind, count in kinds for _ in range(count)]
    context.random.shuffle(cases)
    words = [[f"{v.name}: {v.absent}", f"{v.name}: {v.present}"] for v in sample.variables]
    lines = [
        f"{number}. " + ", ".join(word[state] for word, state in zip(words, case, strict=True))
        for number, case in enumerate(cases, 1)
    ]
    links = _indexes(sample.links)
    lines += [f"{words[cause][1]} → {words[2][1]}" for cause in links]
    timeline = Timeline(
        scene="samples",
        duration=0,
        description=". ".join(lines or [variable.name for variable in sample.variables]),
        setting={
            "variables": [variable.model_dump() for variable in sample.variables],
            "cases": cases,
            "links": list(links),
        },
    )
    return Stimulus(timeline, {"counts": sample.counts})


def _indexes(causes: Sequence[int]) -> tuple[int, ...]:
    return tuple(sorted({cause - 1 for cause in causes}))


@lru_cache(maxsize=1024)
def _rating(likelihood: Likelihood, counts: tuple[int, ...], settings: Settings) -> Prediction:
    nats = likelihood(counts, settings)
    # The probability of a typical case puts samples of any size on one scale.
    return Prediction(nats, "log likelihood", math.exp(nats / sum(counts)))


def _rate_sample(
    likelihood: Likelihood, seen: Seen[Settings], judgments: Sequence[Judgment]
) -> list[Prediction | None]:
    counts = tuple(seen.facts["counts"])
    return [
        _rating(likelihood, counts, seen.settings) if any(counts) and asked.graph is None else None
        for asked in judgments
    ]


_graph_posterior = lru_cache(maxsize=256)(cues.graph_posterior)


def _rate_graphs(seen: Seen[Settings], judgments: Sequence[Judgment]) -> list[Prediction]:
    posterior = _graph_posterior(tuple(seen.facts["counts"]), seen.settings.priors)
    return [
        Prediction(posterior[-1], "probability", posterior[-1])
        if asked.graph is None
        else Prediction.probability(posterior[cues.GRAPHS.index(_indexes(asked.graph))])
        for asked in judgments
    ]


def _using(
    model: Callable[[Sequence[int], cues.Priors], float], priors: cues.Priors | None = None
) -> Callable[[Seen[Settings], Sequence[Judgment]], list[Prediction | None]]:
    return partial(_rate_sample, lambda counts, settings: model(counts, priors or settings.priors))


def _expected_correlation(counts: tuple[int, ...], settings: Settings) -> float:
    return cues.expected_correlation(counts, settings.log_odds, settings.priors)


paradigm = Paradigm(
    summary="A sample of cases with two causes and an effect, shown at once above a diagram.",
    parameters=Sample,
    settings=Settings,
    about=Judgment,
    events={},
    build=build,
    models=[
        Model(
            "expected-correlation",
            "Expected correlation",
            "Rates the whole sample's likelihood, expecting the two causes to go together.",
            partial(_rate_sample, _expected_correlation),
            FreeParameter("log_odds", -6, 6),
        ),
        Model(
            "unconditional",
            "Unconditional",
            "Rates the whole sample's likelihood, expecting the two causes to be independent.",
            _using(cues.unconditional),
        ),
        Model(
            "conditional",
            "Conditional",
            "Rates only how often the effect occurs, taking the causes as given.",
            _using(cues.conditional),
        ),
        Model(
            "unconditional-informed",
            "Unconditional, informed prior",
            "The unconditional model, expecting strong causes that each occur half the time.",
            _using(cues.unconditional, cues.INFORMED),
        ),
        Model(
            "conditional-informed",
            "Conditional, informed prior",
            "The conditional model, expecting strong causes and a weak background.",
            _using(cues.conditional, cues.INFORMED),
        ),
        Model(
            "unconditional-mean-log",
            "Unconditional, mean log",
            "The unconditional model as the paper's table has it: the mean of the log likelihood.",
            _using(cues.unconditional_mean_log),
        ),
        Model(
            "conditional-mean-log",
            "Conditional, mean log",
            "The conditional model as the paper's table has it: the mean of the log likelihood.",
            _using(cues.conditional_mean_log),
        ),
        Model(
            "sequence",
            "Sequence",
            "Rates how well the causes predict each case's effect, one case at a time.",
            _using(cues.sequence),
        ),
        Model(
            "graph-posterior",
            "Graph posterior",
            "Weighs the four theories in which each cause does or does not produce the effect.",
            _rate_graphs,
        ),
    ],
)

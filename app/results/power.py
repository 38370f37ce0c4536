"""A power analysis of a study, for the dashboard and the command."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from causelab.app.analysis.claims import claims_of
from causelab.app.analysis.populations import (
    NO_EFFECT,
    PUBLISHED,
    has_published_answers,
    is_categorical,
    is_contested,
)
from causelab.app.analysis.power import Curve, Recovery, power_curve, recovery
from causelab.app.analysis.variables import variables_of
from causelab.app.errors import Refusal
from causelab.app.studies.design import Design
from causelab.app.studies.mistakes import unknown
from causelab.app.studies.simulated import Noise

SIZES = (6, 12, 18, 24, 36, 48, 72, 96)
MOST_SIZES = 20
MOST_PEOPLE = 20_000
MOST_STUDIES = 100_000
RECOVERY_STUDIES = 200


@dataclass(frozen=True)
class Assumptions:
    """What a power analysis takes as given."""

    origin: str | None = None
    """A model's id, `published` or `no-effect`. By default, the first that the study has."""
    noise: Noise = Noise()  # noqa: RUF009
    sizes: Sequence[int] = SIZES
    """The numbers of people in each between-person condition."""
    recovery_size: int = 24
    studies: int | None = None
    """Simulated studies at each size; by default, `usual_studies`."""
    seed: int = 0


@dataclass(frozen=True)
class Power:
    """A power analysis. Everything in it is simulated."""

    study: str
    title: str
    origin: str
    population: str
    """The people who were simulated, in words."""
    groups: int
    studies: int
    tests: list[Curve]
    recovery_measure: str | None
    recovery_size: int
    recovery_studies: int
    recovery: list[Recovery]

    def as_json(self) -> dict[str, Any]:
        """The analysis as plain data."""
        return asdict(self)


def origins_of(design: Design) -> dict[str, str]:
    """What people can be simulated from, in words, with the likeliest choice first."""
    variables = list(variables_of(design).values())
    models = {name: m.label for variable in variables for name, m in variable.models.items()}
    reported = [has_published_answers(variable) for variable in variables]
    published = {PUBLISHED: "The published answers"} if any(reported) else {}
    first = published if reported and reported[0] else {}
    return first | models | published | {NO_EFFECT: "No effect at all"}


def usual_studies(design: Design) -> int:
    """Simulated studies at each size: 1,000, or down to 200 where there are many claims."""
    return min(1000, max(200, 20 // max(len(design.study.tests), 1) * 100))


def power(
    design: Design, assumed: Assumptions, advance: Callable[[float], None] = lambda _: None
) -> Power:
    """Simulate the study many times over. `advance` hears of each share of the work done."""
    claims, origins = claims_of(design), origins_of(design)
    origin, sizes = assumed.origin or next(iter(origins)), sorted(set(assumed.sizes))
    if origin not in origins:
        raise Refusal(f"Cannot simulate from that: {unknown('origin', origin, origins)}")
    _check(assumed, len(design.groups))
    studies = assumed.studies or usual_studies(design)
    rivalled = next(filter(is_contested, variables_of(design).values()), None)
    share = 1 / max(1, len(claims) * len(sizes) + (len(rivalled.models) if rivalled else 0))
    curves = [
        power_curve(c, origin, assumed.noise, sizes, studies, assumed.seed, lambda: advance(share))
        for c in claims
    ]
    recovered, repeats = [], min(studies, RECOVERY_STUDIES)
    if rivalled:
        for model in rivalled.models:
            row = recovery(
                rivalled, model, assumed.noise, assumed.recovery_size, repeats, assumed.seed
            )
            recovered += [row] if row else []
            advance(share)
    return Power(
        study=design.study.id,
        title=design.study.title,
        origin=origin,
        population=_in_words(origin, origins[origin], assumed.noise, design),
        groups=len(design.groups),
        studies=studies,
        tests=curves,
        recovery_measure=rivalled.measure.label if rivalled else None,
        recovery_size=assumed.recovery_size,
        recovery_studies=repeats,
        recovery=recovered,
    )


def _check(assumed: Assumptions, groups: int) -> None:
    most = MOST_PEOPLE // groups
    if not all(2 <= n <= most for n in (*assumed.sizes, assumed.recovery_size)):
        raise Refusal(f"The people in each condition must number from 2 to {most:,}.")
    if not 1 <= len(assumed.sizes) <= MOST_SIZES:
        raise Refusal(f"Give from 1 to {MOST_SIZES} numbers of people.")
    if not assumed.noise.sd:
        raise Refusal("The SD must be above 0, as no test can judge answers that do not vary.")
    if assumed.studies is not None and not 1 <= assumed.studies <= MOST_STUDIES:
        raise Refusal(f"The simulated studies must number from 1 to {MOST_STUDIES:,}.")


def _in_words(origin: str, label: str, noise: Noise, design: Design) -> str:
    """The population, with only the kinds of noise that reach this study's answers."""
    ways = {PUBLISHED: "answer as was published", NO_EFFECT: "answer alike in every condition"}
    categorical = [is_categorical(variable) for variable in variables_of(design).values()]
    parts = [f"Simulated people {ways.get(origin, f'follow the model “{label}”')}"]
    if not all(categorical):
        parts.append(f"ratings have an SD of {noise.sd:g}% of their scale")
    if any(categorical) and origin not in ways:
        parts.append(f"{noise.lapse:g}% of categorical answers are random")
    return "; ".join(parts) + "."

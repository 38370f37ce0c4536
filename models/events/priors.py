"""What the learner believes before any event, and the choices that the papers leave open."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, get_args

Range = tuple[float, float]
MeanPrior = Literal["uniform", "log-uniform"]
FamilyName = Literal["gamma", "exponential", "normal", "uniform", "fixed"]

MEAN_PRIORS, FAMILIES = get_args(MeanPrior), get_args(FamilyName)
SMALLEST, LARGEST = 1e-18, 1e18


@dataclass(frozen=True)
class Priors:
    """Ranges of the parameters, each uniform unless said. Equal bounds fix a value."""

    #: The mean delay, in seconds.
    mean: Range = (0.1, 10.0)
    #: The delay's shape: its SD is its mean over the square root of this.
    shape: Range = (1.0, 21.0)
    #: The chance that an entry of an object with the power sets off an effect.
    strength: Range = (0.1, 0.9)
    #: Effects a second that no object causes.
    background: Range = (0.05, 0.2)
    mean_prior: MeanPrior = "uniform"
    #: The delay's family, or several with their prior weights.
    family: FamilyName | Mapping[FamilyName, float] = "gamma"
    #: The SD of delays around a fixed one, in seconds.
    tolerance: float = 0.05
    #: A shorter delay counts as this many seconds.
    floor: float = 1 / 60
    #: Whether an entry still pending at the end counts against its object.
    count_unfinished: bool = True

    def __post_init__(self) -> None:
        for name in ("mean", "shape", "strength", "background"):
            object.__setattr__(self, name, tuple(getattr(self, name)))
        _check_range("mean", self.mean, SMALLEST, LARGEST)
        _check_range("shape", self.shape, 0.01, 10_000)
        _check_range("strength", self.strength, 0, 1)
        _check_range("background", self.background, 0, LARGEST)
        _check_positive("strength's upper bound", self.strength[1])
        _check_positive("background's upper bound", self.background[1])
        _check_positive("tolerance", self.tolerance)
        _check_positive("floor", self.floor)
        if self.mean_prior not in MEAN_PRIORS:
            raise ValueError(
                f"The mean's prior is uniform or log-uniform, not {self.mean_prior!r}."
            )
        if not self.family:
            raise ValueError("Name at least one delay family.")
        for name, weight in self.families.items():
            if name not in FAMILIES:
                known = ", ".join(FAMILIES)
                raise ValueError(f"There is no delay family {name!r}. Choose from {known}.")
            _check_positive(f"weight of the {name} family", weight)

    def __hash__(self) -> int:
        return hash((self.mean, self.shape, self.strength, self.background))

    @property
    def families(self) -> Mapping[FamilyName, float]:
        """Each delay family's prior weight."""
        return {self.family: 1.0} if isinstance(self.family, str) else self.family


@dataclass(frozen=True)
class RivalSettings:
    """The rivals' own settings. Times are in seconds."""

    #: fixed-delay: the mean of the exponential prior on the delay.
    expected_delay: float = 1.0
    #: scalar-expectancy: the delay's SD as a fraction of its mean.
    weber_fraction: float = 0.15
    #: contingency: the range of slice widths.
    widths: Range = (0.1, 10.0)
    #: delta-p, causal-power, chi-square, causal-support: the one slice width.
    window: float = 5.0

    def __post_init__(self) -> None:
        _check_range("widths", self.widths, SMALLEST, LARGEST)
        for name in ("expected_delay", "weber_fraction", "window"):
            _check_positive(name.replace("_", " "), getattr(self, name))


def _check_range(name: str, bounds: Range, least: float, most: float) -> None:
    """Refuse bounds that are out of order or out of range."""
    low, high = bounds
    if not least <= low <= high <= most:
        raise ValueError(
            f"The {name} needs a lower and then an upper bound, from {least:g} to {most:g}, "
            f"not {low:g} and {high:g}."
        )


def _check_positive(name: str, value: float) -> None:
    """Refuse a value that is zero, negative, infinite or no number."""
    if not SMALLEST <= value < math.inf:
        raise ValueError(f"The {name} must be a number above 0, not {value:g}.")

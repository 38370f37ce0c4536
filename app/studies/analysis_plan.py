"""The analysis that a study file plans: measures, tests, published results and exclusions."""

from typing import Literal

from pydantic import Field

from causelab.app.studies.declared import Declared, Id, Where

Flag = Literal[
    "hidden",
    "timing",
    "second-viewing",
    "focus-lost",
    "pasted",
    "automated",
    "fast",
    "failed-check",
]


class PublishedCell(Declared):
    """What the paper's text reports for some of a measure's cells."""

    where: Where = {}
    """The levels that it covers."""
    n: int | None = Field(None, gt=0)
    """The number of people."""
    mean: float | None = None
    """Their mean."""
    counts: dict[str, int] = {}
    """How many answers fell in each category."""


class Measure(Declared):
    """One dependent variable, with a figure and a fit of each model."""

    name: Id
    """Names it in tests and reports."""
    label: str
    """What it is, in plain words."""
    question: Id
    """The question whose answers it takes."""
    minus: Id | None = None
    """Another question of the same trial, whose answer is subtracted."""
    kind: Literal["mean", "share", "categories"] = "mean"
    """The mean of the numbers, the share in one category, or the share in each."""
    category: Id | None = None
    """For a share, the category that counts."""
    where: Where = {}
    """Takes only the trials with these levels."""
    by: list[str] = Field([], max_length=4)
    """The factors that make its cells. The first runs along the figure's x axis."""
    published_r2: dict[str, float] = {}
    """The published r² of each model."""
    published: list[PublishedCell] = []
    """The published means or counts."""


class PublishedTest(Declared):
    """A test's result as the paper gives it."""

    statistic: float | None = None
    """The value of F, chi-square or the like."""
    df: list[float] = []
    """Its degrees of freedom."""
    p: str = ""
    """The p value as printed, such as `< .05` or `= .27`."""
    note: str = ""
    """Anything that a reader comparing the two should know."""


class PlannedTest(Declared):
    """A claim, and the test that decides it."""

    name: Id
    """Names it in reports."""
    claim: str
    """The claim, in plain words."""
    kind: Literal["anova", "chi-square", "fisher", "mann-whitney", "t", "modal"]
    """The test. An ANOVA is factorial, repeated-measures or mixed, as its factors are. `modal`
    tests that `category` is a commoner answer than each other."""
    measure: Id
    """The measure that it tests."""
    where: Where = {}
    """Takes only the trials with these levels."""
    factors: list[str] = Field([], max_length=4)
    """The factors in the test. A t test with none compares the mean with zero."""
    effect: list[str] = []
    """In an ANOVA, the factor or interaction that the claim is about; by default, all of them."""
    pool: dict[str, list[str]] = {}
    """Categories to count as one, under the key's name."""
    expect: Literal["effect", "no-effect"] = "effect"
    """Whether the claim is of an effect, or of none."""
    higher: list[Where] = []
    """The claim's direction: the cells that should average more than those in `lower`."""
    lower: list[Where] = []
    """The cells that should average less. With none, `higher` is compared with zero."""
    category: Id | None = None
    """For categories, the one whose share gives the direction."""
    margin: float | None = Field(None, gt=0)
    """For a claim of no effect, the largest difference that is negligible, in answer units
    (percentage points for shares). By default, a tenth of the scale."""
    published_as_independent: bool = False
    """The paper treated one person's several answers as independent; report that test too."""
    published: PublishedTest | None = None
    """The published result."""


class Exclusion(Declared):
    """A rule that leaves a finished person out of the analysis and reopens their place."""

    flag: Flag
    """The flag that it counts."""
    more_than: int = Field(0, ge=0)
    """Excludes people with the flag on more than this many steps."""

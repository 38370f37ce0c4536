"""A planned test laid over its variable's design, and run on answers."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, product

import numpy as np

from causelab.app.analysis.stats import anova, counts, groups
from causelab.app.analysis.stats.contrast import Difference, difference, person_means
from causelab.app.analysis.stats.result import (
    EMPTY_CELL,
    Floats,
    Ints,
    Mask,
    Result,
    TooFewData,
)
from causelab.app.analysis.variables import NONE, Answers, Variable, variables_of
from causelab.app.errors import Refusal
from causelab.app.studies.analysis_plan import PlannedTest
from causelab.app.studies.declared import Where
from causelab.app.studies.design import Design
from causelab.app.studies.mistakes import at, unknown

COUNTED = ("chi-square", "fisher", "modal")
DEFAULT_MARGIN = 0.1
METHODS = {
    "anova": "ANOVA",
    "chi-square": "Chi-square test",
    "fisher": "Fisher's exact test",
    "mann-whitney": "Mann-Whitney test",
    "t": "One-sample t test",
    "modal": "Exact sign test",
}


@dataclass(frozen=True)
class Sample:
    """The answers that a claim is about. `person` counts from 0."""

    person: Ints
    asking: Ints
    values: Floats
    category: Ints


class Claim:
    """Everything about a planned test that is known before any data. Refuses an unsound one."""

    def __init__(self, test: PlannedTest, variable: Variable) -> None:
        self.test, self.variable = test, variable
        self.counted = test.category or variable.measure.category
        self.unit = "percentage points" if self.counted else "points"
        self.effect = test.effect or test.factors
        low, high = (0, 100) if self.counted else variable.span
        self.margin = test.margin or DEFAULT_MARGIN * (high - low)
        self.cell, self.cells = variable.cells(test.factors, variable.where(test.where))
        self.chosen: Mask = self.cell != NONE
        self.within = [name for name in test.factors if self._varies_within_people(name)]
        self._check()
        self._column = self._pooled_columns()
        named = [name for where in test.higher + test.lower for name in where]
        self._side_cell, cells = variable.cells(sorted({*test.factors, *named}), self.chosen)
        self._weights = self._side(test.higher, len(cells)) - self._side(test.lower, len(cells))
        if test.higher and not self._weights.any():
            raise Refusal("`higher` and `lower` name the same cells; make them differ")

    @property
    def method(self) -> str:
        """The test's name in full."""
        if self.test.kind == "anova" and self.within:
            return "Repeated-measures ANOVA" if self.within == self.test.factors else "Mixed ANOVA"
        if self.test.kind == "t" and self.test.factors:
            return "Paired t test" if self.within else "Welch's t test"
        return METHODS[self.test.kind]

    def sample(self, answers: Answers) -> Sample:
        """Pick out the answers that the test uses."""
        values = answers.values(self.counted)
        usable = answers.category != NONE if self.test.kind in COUNTED else ~np.isnan(values)
        rows = usable & self.chosen[answers.asking]
        person = np.unique(answers.person[rows], return_inverse=True)[1]
        return Sample(person, answers.asking[rows], values[rows], answers.category[rows])

    def fewest_people(self, sample: Sample) -> int:
        """The number of people in the test's emptiest cell."""
        seen = np.zeros((sample.person.max(initial=0) + 1, len(self.cells)), bool)
        seen[sample.person, self.cell[sample.asking]] = True
        return int(seen.sum(axis=0).min())

    def run(self, sample: Sample) -> Result:
        """The test that decides the claim."""
        if not self.fewest_people(sample):
            raise TooFewData(EMPTY_CELL)
        if self.test.kind in COUNTED:
            return self._on_counts(sample)
        if self.test.kind == "anova":
            between = self._levels(sample)
            within = {name: between.pop(name) for name in self.within}
            return anova.repeated(sample.values, sample.person, between, within, self.effect)
        means = self._means(sample, self.cell)
        if len(self.cells) == 1:
            return groups.one_sample_t(means[:, 0])
        # The group that should be higher goes first, so a positive effect is the claimed one.
        if self._weights[self._side_cell[self.cell == 0]].sum() < 0:
            means = means[:, ::-1]
        if self.within:
            return groups.one_sample_t(_known(means[:, 0] - means[:, 1]))
        compare = groups.welch_t if self.test.kind == "t" else groups.mann_whitney
        return compare(_known(means[:, 0]), _known(means[:, 1]))

    def run_as_independent(self, sample: Sample) -> Result:
        """The ANOVA that takes one person's several answers for several people's."""
        return anova.factorial(sample.values, self._levels(sample), self.effect)

    def direction(self, sample: Sample) -> Difference | None:
        """How far the cells that should be higher are above those that should be lower."""
        if self.test.kind == "modal":
            ahead = sample.values - 100.0 * (self._column[sample.category] == self._rival(sample))
            return difference(ahead[:, None], np.ones(1))
        if not self.test.higher:
            return None
        return difference(self._means(sample, self._side_cell), self._weights)

    def differences(self, sample: Sample) -> list[Difference]:
        """Each pairwise difference of the effect; for an interaction, each difference of those."""
        choices = []
        for name in self.test.factors:
            levels = np.array([str(cell[name]) for cell in self.cells])
            members = [1.0 * (levels == level) for level in dict.fromkeys(levels)]
            pairs = [a - b for a, b in combinations(members, 2)]
            choices.append(
                pairs if name in self.effect else [np.full(len(levels), 1 / len(members))]
            )
        means, one = self._means(sample, self.cell), np.ones(len(self.cells))
        return [difference(means, np.prod([one, *parts], axis=0)) for parts in product(*choices)]

    def _on_counts(self, sample: Sample) -> Result:
        table = np.zeros((len(self.cells), len(self._column)), np.int64)
        np.add.at(table, (self.cell[sample.asking], self._column[sample.category]), 1)
        if self.test.kind == "modal":
            wins = np.count_nonzero(sample.values)
            return counts.sign_test(int(wins), int(table[0, self._rival(sample)]))
        return counts.fisher(table) if self.test.kind == "fisher" else counts.chi_square(table)

    def _rival(self, sample: Sample) -> int:
        """The column of the commonest answer but the claimed one."""
        tally = np.bincount(self._column[sample.category], minlength=len(self._column))
        tally[self._column[self.variable.category(self.counted)]] = -1
        return int(tally.argmax())

    def _means(self, sample: Sample, cell: Ints) -> Floats:
        values = np.where(cell[sample.asking] == NONE, np.nan, sample.values)
        return person_means(values, sample.person, cell[sample.asking], int(cell.max()) + 1)

    def _levels(self, sample: Sample) -> dict[str, Ints]:
        return {name: self.variable.levels(name)[sample.asking] for name in self.test.factors}

    def _side(self, side: list[Where], cells: int) -> Floats:
        weights = np.zeros(cells)
        for where in side:
            named = self._side_cell[self.variable.where(where) & (self._side_cell != NONE)]
            if not len(named):
                raise Refusal(f"none of the test's trials has the levels {where}")
            weights[named] = 1
        return weights / max(weights.sum(), 1)

    def _pooled_columns(self) -> Ints:
        column = np.arange(len(self.variable.categories))
        for pooled in filter(None, self.test.pool.values()):
            positions = [self.variable.category(name) for name in pooled]
            column[positions] = positions[0]
        return column

    def _people(self) -> list[tuple[str, int]]:
        return [self.variable.askings[i].key[:2] for i in np.flatnonzero(self.chosen)]

    def _varies_within_people(self, factor: str) -> bool:
        people, levels = self._people(), self.variable.levels(factor)[self.chosen].tolist()
        return len(set(zip(people, levels, strict=True))) > len(set(people))

    def _check(self) -> None:
        test, cells, people = self.test, len(self.cells), self._people()
        sizes = [len({cell[name] for cell in self.cells}) for name in test.factors]
        counted = test.kind in COUNTED
        directed = test.higher or test.kind == "modal" or test.expect == "no-effect"
        faults = {
            "no trial has these levels; change `where` or `factors`": not cells,
            "`where` leaves one of `factors` with a single level; drop it": 1 in sizes,
            "`effect` may name only those in `factors`": not set(self.effect) <= set(test.factors),
            "the test needs `factors`": not sizes and test.kind not in ("t", "modal"),
            "a `modal` test takes `where`, not `factors`": sizes and test.kind == "modal",
            "a `modal` test can only claim an effect": test.kind == "modal"
            and test.expect != "effect",
            "the factors are not fully crossed; drop one, or narrow `where`": (
                cells != np.prod(sizes) and (not counted or test.expect == "no-effect")
            ),
            "the test compares two cells; narrow `where` to two": (
                test.kind in ("t", "mann-whitney") and cells > 2
            ),
            "Mann-Whitney compares separate groups; use `t`": (
                test.kind == "mann-whitney" and self.within
            ),
            "counts need one answer a person; narrow `where`, or use `anova` on a share": (
                counted and len(set(people)) < len(people)
            ),
            "the question has no categories to count": counted and not self.variable.categories,
            "the claim needs the `category` that it is about": (
                counted and directed and not self.counted
            ),
            "`lower` needs `higher`": test.lower and not test.higher,
        }
        for message in (message for message, found in faults.items() if found):
            raise Refusal(message)
        if self.counted:
            self.variable.category(self.counted)


@lru_cache(maxsize=32)
def claims_of(design: Design) -> list[Claim]:
    """A study's planned tests. Raises `StudyError` where its analysis cannot be run."""
    variables, claims = variables_of(design), []
    for index, test in enumerate(design.study.tests):
        with at("tests", index):
            if test.measure not in variables:
                raise Refusal(unknown("measure", test.measure, variables))
            claims.append(Claim(test, variables[test.measure]))
    return claims


def _known(values: Floats) -> Floats:
    return values[~np.isnan(values)]

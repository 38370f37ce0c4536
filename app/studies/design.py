"""A study's conditions and counterbalancing."""

import itertools
import math
from collections.abc import Mapping, Sequence
from functools import cached_property

from causelab.app.studies.declared import Level, as_text
from causelab.app.studies.format import Factor, Presentation, Study
from causelab.app.studies.mistakes import Mistake, StudyError

Levels = dict[str, Level]
MOST_CELLS = 2000
EVERYONE = "all"
PRESENTATION = Factor(
    name="presentation",
    label="Presentation",
    levels=["animated", "text"],
    assign="counterbalance",
)


class Design:
    """The crossing of a study's factors.

    A person belongs to one *group*, a crossing of the between factors, and gets one *variant* of
    it, a crossing of the counterbalancing factors. A *condition* crosses between and within
    factors, so with no within factor the conditions are the groups.
    """

    def __init__(self, study: Study, presentation: Presentation | None = None) -> None:
        self.study = study
        self.presentation = presentation or study.presentation
        self.factors = [*study.factors, *([PRESENTATION] if self.presentation == "crossed" else [])]
        self._between = study.factors_assigned("between")
        self._design = study.factors_assigned("between", "within")
        self._balanced = [factor for factor in self.factors if factor.assign == "counterbalance"]
        cells = math.prod(len(factor.levels) for factor in self._design + self._balanced)
        if cells > MOST_CELLS:
            message = f"they cross to {cells:,} cells, and the most is {MOST_CELLS:,}; drop levels"
            raise StudyError(Mistake(("factors",), message))

    @cached_property
    def groups(self) -> dict[str, Levels]:
        """The levels of each group, by its id."""
        return {_id(self._between, levels): levels for levels in _crossing(self._between)}

    @cached_property
    def conditions(self) -> dict[str, Levels]:
        """The levels of each condition, by its id."""
        return {_id(self._design, levels): levels for levels in _crossing(self._design)}

    @cached_property
    def variants(self) -> list[Levels]:
        """The counterbalancing levels of each variant."""
        return _crossing(self._balanced)

    @cached_property
    def cells(self) -> list[tuple[str, int]]:
        """Each group with each variant's position."""
        return list(itertools.product(self.groups, range(len(self.variants))))

    def levels_of(self, group: str, variant: int) -> Levels:
        """The levels that hold throughout one person's study."""
        return self.groups[group] | self.variants[variant]

    def label_of(self, name: str) -> str:
        """A group's or a condition's levels, in a few words."""
        levels = self.groups[name] if name in self.groups else self.conditions[name]
        words = (f.worded(levels[f.name]) for f in self._design if f.name in levels)
        return " · ".join(words) or "Everyone"

    def condition_of(self, levels: Mapping[str, Level]) -> str:
        """The id of a step's condition, or of its group if it is outside the within factors."""
        complete = all(factor.name in levels for factor in self._design)
        return _id(self._design if complete else self._between, levels)


def _crossing(factors: Sequence[Factor]) -> list[Levels]:
    names = [factor.name for factor in factors]
    crossed = itertools.product(*(factor.levels for factor in factors))
    return [dict(zip(names, levels, strict=True)) for levels in crossed]


def _id(factors: Sequence[Factor], levels: Mapping[str, Level]) -> str:
    return "_".join(as_text(levels[factor.name]) for factor in factors) or EVERYONE

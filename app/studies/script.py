"""A study's steps for one group and variant: everything that is settled before any chance."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import Any

from causelab.app.errors import Refusal
from causelab.app.studies.declared import Declared, matches
from causelab.app.studies.design import Design, Levels
from causelab.app.studies.mistakes import Place, at, filled_from, unknown, validated
from causelab.app.studies.paradigms import paradigm_named
from causelab.app.studies.placeholders import fill
from causelab.app.studies.steps import STEPS, Block, Check, Conditional, Page, Trial

MOST_STEPS = 300
DEEPEST_BLOCK = 4


@dataclass(frozen=True)
class Scripted:
    """A step with its placeholders filled and its paradigm's tables validated."""

    place: Place
    step: Page | Check | Trial
    levels: Levels
    values: dict[str, Any]
    parameters: Declared | None = None
    settings: dict[str, Any] | None = None


@dataclass(frozen=True)
class Shuffled:
    """Repetitions whose order each person's seed decides."""

    repetitions: list[list["Scripted | Shuffled"]]


Script = list[Scripted | Shuffled]


@lru_cache(maxsize=4096)
def script_for(design: Design, group: str, variant: int) -> Script:
    """Unroll the blocks and fill the placeholders."""
    return _Writer(design).steps(design.study.steps, design.levels_of(group, variant), ())


def in_order(script: Script, random: Random) -> Iterator[Scripted]:
    """One person's steps."""
    for part in script:
        if isinstance(part, Shuffled):
            for repetition in random.sample(part.repetitions, len(part.repetitions)):
                yield from in_order(repetition, random)
        else:
            yield part


def steps_of(design: Design, group: str, variant: int) -> Iterator[Scripted]:
    """One cell's steps, in one of the orders that they may come in."""
    return in_order(script_for(design, group, variant), Random(0))


def every_step(design: Design) -> Iterator[Scripted]:
    """The steps of every group and variant."""
    for cell in design.cells:
        yield from steps_of(design, *cell)


class _Writer:
    def __init__(self, design: Design) -> None:
        self.design = design
        self.factors = {factor.name: factor for factor in design.factors}
        self.work = 0
        self.written = 0

    def steps(
        self, tables: Sequence[dict[str, Any]], fixed: dict[str, Any], place: Place
    ) -> Script:
        values = self.values(fixed)
        script: Script = []
        for index, table in enumerate(tables):
            here = (*place, "steps", index)
            with filled_from(values):
                with at(*here):
                    step = self.step(table, values)
                if isinstance(step, Block):
                    script += self.block(step, fixed, values, here)
                elif step:
                    script.append(self.scripted(step, values, here))
        return script

    def values(self, fixed: dict[str, Any]) -> dict[str, Any]:
        values = dict(fixed)
        for table in self.design.study.values:
            if matches(table.when, values):
                values |= (table.model_extra or {}) | fixed
        return values

    def step(
        self, table: dict[str, Any], values: dict[str, Any]
    ) -> Page | Check | Trial | Block | None:
        self.work += 1
        if self.written > MOST_STEPS or self.work > 10 * MOST_STEPS:
            raise Refusal(f"one person would get over {MOST_STEPS} steps; use fewer rows")
        if not matches(validated(Conditional, {"when": table.get("when", {})}).when, values):
            return None
        kind = str(table.get("kind", ""))
        if kind not in STEPS:
            with at("kind"):
                raise Refusal(unknown("kind", kind, STEPS))
        # A block's steps are filled later, once for each row.
        own = {key: part for key, part in table.items() if key != "steps"}
        step: Page | Check | Trial | Block = validated(STEPS[kind], table | fill(own, values))
        return step

    def block(
        self, block: Block, fixed: dict[str, Any], values: dict[str, Any], place: Place
    ) -> Script:
        with at(*place):
            if place.count("steps") > DEEPEST_BLOCK:
                raise Refusal(f"blocks nest at most {DEEPEST_BLOCK} deep")
            rows = self.ordered(block, values)
        repetitions = [
            self.steps(
                block.steps, fixed | row | ({block.position: n} if block.position else {}), place
            )
            for n, row in enumerate(rows, 1)
        ]
        if block.order == "shuffled":
            return [Shuffled(repetitions)]
        return list(itertools.chain(*repetitions))

    def ordered(self, block: Block, values: dict[str, Any]) -> list[dict[str, Any]]:
        if block.order_by is None:
            return block.rows
        if block.order_by not in self.factors or block.order_by not in values:
            raise Refusal(unknown("factor", block.order_by, self.factors.keys() & values.keys()))
        levels, size = self.factors[block.order_by].levels, len(block.rows)
        orders = size if block.order == "latin-square" else math.factorial(size)
        if len(levels) != orders:
            raise Refusal(f"give '{block.order_by}' one level for each of the {orders:,} orders")
        turn = levels.index(self.levels(values)[block.order_by])
        if block.order == "all-orders":
            return list(list(itertools.permutations(block.rows))[turn])
        # Williams's square: with an even number of rows, each also follows each other once.
        offsets = ((n + 1) // 2 if n % 2 else -n // 2 for n in range(size))
        return [block.rows[(turn + offset) % size] for offset in offsets]

    def levels(self, values: dict[str, Any]) -> Levels:
        levels = {name: fill(values[name], values) for name in self.factors if name in values}
        for name, level in levels.items():
            if level not in self.factors[name].levels:
                raise Refusal(unknown(f"level of {name}", level, self.factors[name].levels))
        return levels

    def scripted(
        self, step: Page | Check | Trial, values: dict[str, Any], place: Place
    ) -> Scripted:
        self.written += 1
        with at(*place):
            levels = self.levels(values)
        if not isinstance(step, Trial):
            return Scripted(place, step, levels, values)
        with at(*place, "paradigm"):
            paradigm = paradigm_named(step.paradigm)
        with at(*place, "scene"):
            parameters = validated(paradigm.parameters, step.scene)
        for index, question in enumerate(step.questions):
            if question.about is not None:
                with at(*place, "questions", index, "about"):
                    validated(paradigm.about, question.about)
        with at("settings", step.paradigm):
            settings = fill(self.design.study.settings.get(step.paradigm, {}), values)
            validated(paradigm.settings, settings)
        return Scripted(place, step, levels, values, parameters, settings)

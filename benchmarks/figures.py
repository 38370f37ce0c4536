"""Measurements as rows of a Markdown table."""

import os
import platform
import re
import statistics
import subprocess
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

import psutil

from scripts.programs import find_chromium, find_postgres

HEADER = "| Work | Causelab | Beside | Ratio | Target | Result |\n|---|---|---|---|---|---|"
Result = TypeVar("Result")


class Target(NamedTuple):
    """A goal in words, and the test of a figure against it."""

    words: str
    is_met: Callable[[float], bool]


def at_least(limit: float) -> Target:
    """A floor."""
    return Target(f"≥ {number(limit)}", lambda figure: figure >= limit)


def at_most(limit: float, unit: str = "") -> Target:
    """A ceiling."""
    return Target(f"≤ {number(limit)} {unit}".strip(), lambda figure: figure <= limit)


@dataclass(frozen=True)
class Row:
    """One line of the table. `met` is None where there is no target."""

    work: str
    ours: str = ""
    beside: str = ""
    ratio: str = ""
    target: str = ""
    met: bool | None = None

    def markdown(self, judged: bool = True) -> str:
        """The line."""
        result = {True: "met", False: "**missed**", None: ""}[self.met if judged else None]
        cells = self.work, self.ours, self.beside, self.ratio, self.target, result
        return f"| {' | '.join(cells)} |"


def number(figure: float) -> str:
    """Three significant digits, and no exponent."""
    return f"{figure:,.0f}" if abs(figure) >= 100 else f"{round(figure, 4):.3g}"


def spread(figures: Sequence[float], unit: str = "") -> str:
    """The median, and the range if there is one."""
    low, high = number(min(figures)), number(max(figures))
    middle = f"{number(statistics.median(figures))} {unit}".strip()
    return middle if low == high else f"{middle} ({low}–{high})"


def alone(work: str, unit: str, ours: Sequence[float], target: Target | None = None) -> Row:
    """A figure with nothing beside it."""
    met = target.is_met(statistics.median(ours)) if target else None
    return Row(work, spread(ours, unit), target=target.words if target else "", met=met)


def compare(
    work: str,
    unit: str,
    ours: Sequence[float],
    name: str,
    others: Sequence[float],
    target: Target | None = None,
) -> Row:
    """Ours over the other's, repeat by repeat. The median ratio is judged."""
    ratios = [mine / other for mine, other in zip(ours, others, strict=True)]
    judged = alone(work, "", ratios, target)
    beside = f"{name}: {spread(others, unit)}"
    return Row(work, spread(ours, unit), beside, judged.ours, judged.target, judged.met)


def in_turn(repeats: int, jobs: Iterable[Callable[[], Result]]) -> list[list[Result]]:
    """Each job's results. They take turns, and a different one goes first each time."""
    turns: list[tuple[Callable[[], Result], list[Result]]] = [(job, []) for job in jobs]
    for repeat in range(repeats):
        first = repeat % len(turns)
        for job, results in turns[first:] + turns[:first]:
            results.append(job())
    return [results for _, results in turns]


def machine() -> str:
    """What the figures were measured on, and how busy it was."""
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"{next(iter(processor), platform.machine())}, {os.cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB, {platform.system()}; "
        f"Python {platform.python_version()}, Postgres {_version(f'{find_postgres()}/postgres')}, "
        f"Chromium {_version(f'{find_chromium()}')}. Load at the start: {os.getloadavg()[0]:.1f}."
    )


def _version(program: str) -> str:
    printed = subprocess.run([program, "--version"], capture_output=True, text=True, check=True)
    return str(re.findall(r"\d+\.\d+", printed.stdout)[0])

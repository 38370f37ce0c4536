"""Exact inference in small causal Bayesian networks, and the rules that people may use instead.

>>> clinic = Network({
...     "cancer": Table(0.01),
...     "positive": Table({"yes": 0.8, "no": 0.096}, parents=["cancer"]),
... })
>>> round(clinic.probability({"cancer": "yes"}, given={"positive": "yes"}), 4)
0.0776
>>> round(clinic.probability({"cancer": "yes"}, do={"positive": "yes"}), 4)
0.01
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, product
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

MAX_VARIABLES = 40
MAX_CELLS = 2**20
BINARY = ("yes", "no")

Array = NDArray[np.float64]
States = Mapping[str, str]
Row = float | Sequence[float]


@dataclass(frozen=True)
class Table:
    """A variable whose distribution is listed for each combination of its parents' states.

    A row holds each state's probability or, for two states, only the first's. Rows are named by
    the parents' states in order, as in "yes, no". A variable without parents takes one bare row.
    """

    rows: Row | Mapping[str, Row]
    parents: Sequence[str] = ()
    states: Sequence[str] = BINARY

    def tabulate(self, parent_states: Sequence[Sequence[str]]) -> Array:
        """The probabilities, with one axis for each parent and the last for the variable."""
        listed = self.rows if isinstance(self.rows, Mapping) else {"": self.rows}
        rows = {", ".join(map(str.strip, name.split(","))): row for name, row in listed.items()}
        needed = [", ".join(states) for states in product(*parent_states)]
        if self.parents and "" in rows:
            raise ValueError(f"it has parents, so give it a row for each of {_quoted(needed)}.")
        if not self.parents and "" not in rows:
            raise ValueError("it has rows but no parents. Name its parents, or give one row.")
        for name in rows:
            _require("row", name, needed)
        if missing := [name for name in needed if name not in rows]:
            raise ValueError(f"its table lacks a row. Add {_quoted(missing)}.")
        table: Array = np.array([self._distribution(name, rows[name]) for name in needed])
        return np.reshape(table, [*map(len, parent_states), -1])

    def _distribution(self, name: str, row: Row) -> Array:
        place = f"the row '{name}'" if name else "its table"
        values = _probabilities(np.ravel(row))
        if values.size == 1 and len(self.states) == 2:
            return np.append(values, 1 - values)
        if values.size != len(self.states):
            raise ValueError(f"{place} needs one probability for each of {_quoted(self.states)}.")
        if abs(values.sum() - 1) > 1e-6:
            raise ValueError(f"{place} sums to {values.sum():.7g}. Make it sum to 1.")
        return values / float(values.sum())


@dataclass(frozen=True)
class NoisyOr:
    """A variable that each parent brings about independently. A first state means "present"."""

    strengths: Mapping[str, float]
    background: float = 0.0
    states: Sequence[str] = BINARY

    @property
    def parents(self) -> Sequence[str]:
        """The causes."""
        return tuple(self.strengths)

    def tabulate(self, parent_states: Sequence[Sequence[str]]) -> Array:
        """The probabilities, with one axis for each parent and the last for the variable."""
        if len(self.states) != 2:
            raise ValueError("a noisy-OR has two states. Use a table for more.")
        background, *strengths = _probabilities([self.background, *self.strengths.values()])
        absent = np.array(1 - background)
        for strength, states in zip(strengths, parent_states, strict=True):
            absent = np.multiply.outer(absent, [1 - strength] + [1] * (len(states) - 1))
        return np.stack([1 - absent, absent], axis=-1)


class Network:
    """Named variables, each with the mechanism by which its parents set it."""

    def __init__(self, variables: Mapping[str, Table | NoisyOr]) -> None:
        if not 0 < len(variables) <= MAX_VARIABLES:
            raise ValueError(f"A network has 1 to {MAX_VARIABLES} variables, not {len(variables)}.")
        self.variables = dict(variables)
        parents = {name: variable.parents for name, variable in variables.items()}
        try:
            TopologicalSorter(parents).prepare()
        except CycleError as error:
            cycle = " -> ".join(error.args[1])
            raise ValueError(f"The links form a cycle, {cycle}. Remove one of them.") from None
        self._tables = {name: self._tabulate(name) for name in variables}

    @property
    def links(self) -> list[tuple[str, str]]:
        """Every arrow, as (cause, effect)."""
        return [(cause, name) for name, node in self.variables.items() for cause in node.parents]

    def check(self, states: States) -> None:
        """Raise ValueError at a variable or state that the network lacks."""
        for name, state in states.items():
            _require("variable", name, self.variables)
            _require(f"state of '{name}' called", state, self.variables[name].states)

    def intervene(self, settings: States) -> "Network":
        """The network in which these variables are cut from their causes and set."""
        self.check(settings)
        variables = dict(self.variables)
        for name, setting in settings.items():
            states = variables[name].states
            variables[name] = Table([float(state == setting) for state in states], states=states)
        return Network(variables)

    def probability(
        self, outcome: States, given: States | None = None, do: States | None = None
    ) -> float:
        """The probability of `outcome`, having observed `given` after the intervention `do`."""
        if do:
            return self.intervene(do).probability(outcome, given)
        given = given or {}
        evidence = self._mass(given)
        if evidence == 0:
            observed = " and ".join(f"{name} = {state}" for name, state in given.items())
            raise ValueError(f"In this network {observed} cannot happen. Change it, or the tables.")
        return min(self._mass(outcome, given) / evidence, 1.0)

    def distribution(
        self, name: str, given: States | None = None, do: States | None = None
    ) -> dict[str, float]:
        """The probability of each state of one variable."""
        _require("variable", name, self.variables)
        states = self.variables[name].states
        return {state: self.probability({name: state}, given, do) for state in states}

    def d_separated(self, first: str, second: str, given: Collection[str] = ()) -> bool:
        """Whether the graph alone makes two variables independent, once `given` is known."""
        for name in (first, second, *given):
            _require("variable", name, self.variables)
        ancestors = _reachable([first, second, *given], lambda name: self.variables[name].parents)
        moral: dict[str, set[str]] = {name: set() for name in ancestors}
        for name in ancestors:
            for one, other in combinations({name, *self.variables[name].parents} - {*given}, 2):
                moral[one].add(other)
                moral[other].add(one)
        return second not in _reachable([first], moral.__getitem__)

    def _tabulate(self, name: str) -> Array:
        variable = self.variables[name]
        try:
            if len({*variable.states}) != max(len(variable.states), 2):
                raise ValueError("give it two or more states, all different.")
            if len({*variable.parents}) != len(variable.parents):
                raise ValueError("name each parent once.")
            for parent in variable.parents:
                _require("variable", parent, self.variables)
            parent_states = [self.variables[parent].states for parent in variable.parents]
            if prod(map(len, (*parent_states, variable.states))) > MAX_CELLS:
                raise ValueError(f"its table has over {MAX_CELLS:,} cells. Give it fewer parents.")
            return variable.tabulate(parent_states)
        except ValueError as error:
            raise ValueError(f"Variable '{name}': {error}") from None

    def _mass(self, *observations: States) -> float:
        """The probability that all the observations hold."""
        tables = dict(self._tables)
        for observed in observations:
            self.check(observed)
            for name, state in observed.items():
                tables[name] = tables[name] * [s == state for s in self.variables[name].states]
        axis = {name: number for number, name in enumerate(self.variables)}
        factors = [
            (tables[name], [axis[other] for other in (*variable.parents, name)])
            for name, variable in self.variables.items()
        ]
        return _sum_product(factors, [len(variable.states) for variable in self.variables.values()])


@dataclass(frozen=True)
class Problem:
    """A judgment: how likely is the hypothesis, given the evidence about one case?

    `context` says which group the case comes from, such as a class or a team. `base_rate` is the
    hypothesis's stated rate in that group; by default, the rate that the network implies.
    """

    network: Network
    hypothesis: States
    evidence: States
    context: States = field(default_factory=dict)
    base_rate: float | None = None

    def without_context(self) -> "Problem":
        """The same judgment about a case from the whole population."""
        return replace(self, context={}, base_rate=None)

    def hit_rate(self) -> float:
        """P(evidence | hypothesis) in the whole population."""
        return self.network.probability(self.evidence, self.hypothesis)

    def false_positive_rate(self) -> float:
        """P(evidence | not hypothesis) in the whole population."""
        prior = self.network.probability(self.hypothesis)
        if prior == 1:
            raise ValueError("The hypothesis is certain in this network. Give it a rate below 1.")
        rest = self.network.probability(self.evidence) - prior * self.hit_rate()
        return min(max(rest / (1 - prior), 0.0), 1.0)


def causal_bayes(problem: Problem) -> float:
    """Inference over the network, which uses a base rate only where the graph makes it matter."""
    return problem.network.probability(problem.hypothesis, {**problem.context, **problem.evidence})


def classical_bayes(problem: Problem) -> float:
    """Bayes' rule with the stated base rate as the prior, whatever the causal structure."""
    prior = problem.base_rate
    if prior is None:
        prior = problem.network.probability(problem.hypothesis, problem.context)
    hits = prior * problem.hit_rate()
    positives = hits + (1 - prior) * problem.false_positive_rate()
    if positives == 0:
        raise ValueError("At this base rate the evidence cannot happen. Change the base rate.")
    return hits / positives


def base_rate_neglect(problem: Problem) -> float:
    """Answer with the hit rate."""
    return problem.hit_rate()


def inverse(problem: Problem) -> float:
    """Answer with one minus the false-positive rate."""
    return 1 - problem.false_positive_rate()


def _sum_product(factors: list[tuple[Array, list[int]]], sizes: Sequence[int]) -> float:
    """Variable elimination, taking next the variable that needs the smallest table."""

    def scope(variable: int) -> set[int]:
        return {axis for _, axes in factors if variable in axes for axis in axes}

    def cells(variable: int) -> int:
        return prod(sizes[axis] for axis in scope(variable))

    remaining = list(range(len(sizes)))
    while remaining:
        remaining.remove(variable := min(remaining, key=cells))
        if cells(variable) > MAX_CELLS:
            raise ValueError("The network is too dense for exact inference. Remove some links.")
        kept = sorted(scope(variable) - {variable})
        operands: list[Any] = [part for f in factors if variable in f[1] for part in f]
        factors = [factor for factor in factors if variable not in factor[1]]
        factors.append((np.einsum(*operands, kept), kept))
    return prod(float(table) for table, _ in factors)


def _reachable(start: Iterable[str], neighbours: Callable[[str], Iterable[str]]) -> set[str]:
    found: set[str] = set()
    frontier = {*start}
    while frontier:
        found |= frontier
        frontier = {other for name in frontier for other in neighbours(name)} - found
    return found


def _probabilities(values: Iterable[float]) -> Array:
    array = np.fromiter(values, float)
    for value in array:
        if not 0 <= value <= 1:
            raise ValueError(f"{value:g} is not a probability. Use 0 to 1, as in 0.8 for 80%.")
    return array


def _require(kind: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        near = get_close_matches(name, list(known), n=1)
        mend = f"Did you mean '{near[0]}'?" if near else f"Use one of {_quoted(known)}."
        raise ValueError(f"there is no {kind} '{name}'. {mend}")


def _quoted(names: Iterable[str]) -> str:
    shown = [f"'{name}'" for name in names]
    return ", ".join(shown[:12]) + (" and more" if len(shown) > 12 else "")

"""Reading a table of answers, one to a row, against a study's design."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import IO

from causelab.app.errors import Refusal
from causelab.app.plumbing.tabular import Row, column_name, read_table
from causelab.app.store.csv_cells import unguarded
from causelab.app.studies.declared import as_text
from causelab.app.studies.design import Design
from causelab.app.studies.mistakes import unknown
from causelab.app.studies.percent import read_percent
from causelab.app.studies.questions import UNCLEAR, Choice, Percent, Question, Ranged, Text
from causelab.app.studies.records import LONGEST_ANSWER, Answer
from causelab.app.studies.script import steps_of

MOST_PEOPLE = 5000
LONGEST_LABEL = 200
MISSING = ("na", "n/a", "#n/a", "nan")
ALIASES = {"participant_id": "participant", "subject": "participant", "response": "answer"}


class BadRows(Refusal):
    """Every row that cannot be imported, each with its cause."""

    def __init__(self, problems: Sequence[str]) -> None:
        super().__init__("\n".join(["Nothing was imported. Mend these rows:", *problems]))
        self.problems = problems


@dataclass(frozen=True)
class Respondent:
    """One person in the table. Their answers are keyed by trial and question."""

    label: str
    first_row: Row
    group: str
    variant: int
    assumed: list[str]
    answers: dict[tuple[str, str], Answer]


@dataclass(frozen=True)
class Sheet:
    """A whole table, found fit to import."""

    respondents: list[Respondent]
    blank_rows: int


@dataclass(frozen=True)
class Slot:
    """A question where the design puts it."""

    condition: str
    trial: str
    question: Question


def read_sheet(design: Design, file: IO[bytes], name: str) -> Sheet:
    """Read the table, or raise `BadRows`."""
    required = ["participant", *["condition"] * (len(design.groups) > 1), "answer"]
    rows = read_table(file, name, required, ALIASES)
    rows_of: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        if row["answer"]:
            # The file may be one of Causelab's own, whose text is guarded.
            row = replace(row, cells={name: unguarded(cell) for name, cell in row.cells.items()})
            rows_of[row["participant"]].append(row)
    if len(rows_of) > MOST_PEOPLE:
        raise Refusal(f"{name} has more than {MOST_PEOPLE:,} people. Split it into parts.")
    reader = _Reader(design)
    people = [person for rows in rows_of.values() if (person := reader.respondent(rows))]
    if reader.problems:
        raise BadRows([reader.problems[line] for line in sorted(reader.problems)])
    if not people:
        raise Refusal(f"{name} has no answers below its header. Add a row for each answer.")
    return Sheet(people, len(rows) - sum(len(person.answers) for person in people))


def blank_sheet(design: Design) -> list[list[str]]:
    """A table to fill in: its header, and the rows of one person in each group."""
    reader, balanced = _Reader(design), design.variants[0]
    rows = [
        [f"p{number}", slot.condition, slot.trial, slot.question.id, "", *[""] * len(balanced)]
        for number, group in enumerate(design.groups, 1)
        for slot in reader.of_interest(reader.slots(group, 0))
    ]
    return [["participant", "condition", "trial", "question", "answer", *balanced], *rows]


class _Reader:
    """Places each person's rows in the design, and gathers the problems of those that misfit."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self.problems: dict[int, str] = {}
        self.conditions = design.groups | design.conditions
        self.between = design.study.factors_assigned("between")
        self.measured = {name for m in design.study.measures for name in (m.question, m.minus)}
        self.slots = cache(self._slots)
        self.slot = cache(self._slot)

    def respondent(self, rows: list[Row]) -> Respondent | None:
        placed = []
        for row in rows:
            try:
                placed.append((row, *self._place(row)))
            except Refusal as refusal:
                self._note(row, refusal)
        if not placed:
            return None
        first, group, variants = placed[0]
        for row, other_group, others in placed:
            if other_group != group or not set(variants) & set(others):
                self._note(row, f"row {first.line} has this participant in another condition.")
            else:
                variants = [variant for variant in variants if variant in others]
        fitting = [row for row, *_ in placed if row.line not in self.problems]
        levels = [self.design.variants[variant] for variant in variants]
        assumed = [name for name in levels[0] if len({each[name] for each in levels}) > 1]
        answers = self._answers(fitting, group, variants[0])
        label = first["participant"]
        return Respondent(label, first, group, variants[0], assumed, answers) if answers else None

    def of_interest(self, slots: list[Slot]) -> list[Slot]:
        """The questions that the study measures, if any of these are."""
        return [slot for slot in slots if slot.question.id in self.measured] or slots

    def _note(self, row: Row, problem: object) -> None:
        self.problems[row.line] = str(row.refusal(str(problem)))

    def _place(self, row: Row) -> tuple[str, list[int]]:
        """A row's group, and the variants in which it could have been answered."""
        if not 0 < len(row["participant"]) <= LONGEST_LABEL:
            raise Refusal(f"participant needs an id of 1 to {LONGEST_LABEL} characters.")
        condition = next(iter(self.design.groups))
        if row["condition"] or self.between:
            condition = _named("condition", row["condition"], self.conditions)
        levels = self.conditions[condition]
        group = self.design.condition_of({f.name: levels[f.name] for f in self.between})
        variants = list(range(len(self.design.variants)))
        for name in self.design.variants[0]:
            if given := row[column_name(name)]:
                of_variant = [as_text(variant[name]) for variant in self.design.variants]
                level = _named(name, given, dict.fromkeys(of_variant))
                variants = [variant for variant in variants if of_variant[variant] == level]
        found = {v: self.slot(group, v, *_address(row)) for v in variants}
        if fitting := [variant for variant, slot in found.items() if isinstance(slot, Slot)]:
            return group, fitting
        raise Refusal(found[variants[0]])

    def _slots(self, group: str, variant: int) -> list[Slot]:
        return [
            Slot(self.design.condition_of(scripted.levels), scripted.step.id, question)
            for scripted in steps_of(self.design, group, variant)
            for question in scripted.step.questions
        ]

    def _slot(
        self, group: str, variant: int, condition: str, trial: str, question: str
    ) -> Slot | str:
        """The one question that these cells can mean, or else what is wrong with them."""
        slots = self.slots(group, variant)
        try:
            if trial:
                trial = _named("trial", trial, dict.fromkeys(slot.trial for slot in slots))
                slots = [slot for slot in slots if slot.trial == trial]
            if question:
                question = _named("question", question, dict.fromkeys(s.question.id for s in slots))
                slots = [slot for slot in slots if slot.question.id == question]
        except Refusal as refusal:
            return str(refusal)
        if condition and (condition := _named("condition", condition, self.conditions)) != group:
            slots = [slot for slot in slots if slot.condition in (condition, group)]
        slots = self.of_interest(slots)
        if not slots:
            return f"the condition {condition or group} has no such question. Check the trial."
        if len(trials := dict.fromkeys(slot.trial for slot in slots)) > 1:
            return f"a trial column must say which of these it answers: {', '.join(trials)}."
        if len(slots) > 1:
            ids = ", ".join(slot.question.id for slot in slots)
            return f"a question column must say which of these it answers: {ids}."
        return slots[0]

    def _answers(self, rows: list[Row], group: str, variant: int) -> dict[tuple[str, str], Answer]:
        answers: dict[tuple[str, str], Answer] = {}
        lines: dict[tuple[str, str], int] = {}
        for row in rows:
            slot = self.slot(group, variant, *_address(row))
            assert isinstance(slot, Slot)
            key = slot.trial, slot.question.id
            if lines.setdefault(key, row.line) != row.line:
                self._note(row, f"row {lines[key]} has this participant's answer already.")
                continue
            try:
                if answer := _answer(slot.question, row):
                    answers[key] = answer
            except Refusal as refusal:
                self.problems[row.line] = str(refusal)
        return answers


def _address(row: Row) -> tuple[str, str, str]:
    return row["condition"], row["trial"], row["question"]


def _named(what: str, given: str, known: Collection[str]) -> str:
    """The known name that a cell means, whatever its case and its spaces or hyphens."""
    if given in known:
        return given
    alike = [name for name in known if _loosely(name) == _loosely(given)]
    if len(alike) != 1:
        raise Refusal(unknown(what, given[:LONGEST_LABEL], known))
    return alike[0]


def _loosely(name: str) -> tuple[bool, str]:
    return name.startswith("-"), column_name(name) or name


def _answer(question: Question, row: Row) -> Answer | None:
    """The answer as the browser would have sent it, or none where the cell marks a missing one."""
    text = row["answer"]
    if len(text) > LONGEST_ANSWER:
        raise row.refusal(f"an answer may have at most {LONGEST_ANSWER:,} characters.")
    if isinstance(question, Choice):
        for position, option in enumerate(question.options):
            if text.casefold() in (option.id.casefold(), option.label.casefold()):
                return Answer(typed=str(position))
    if text.casefold() in MISSING and not isinstance(question, Text):
        return None
    if isinstance(question, Choice):
        raise row.refusal(unknown("option", text[:LONGEST_LABEL], question.categories))
    if isinstance(question, Ranged):
        return Answer(typed=_within_range(question, row))
    if isinstance(question, Percent) and text.casefold() != UNCLEAR:
        reading = read_percent(row["meant"] or text)
        if reading.choices:
            raise row.refusal(f"{text} could mean {' or '.join(reading.choices)}. Write which.")
        if reading.value is None:
            raise row.refusal(
                f"{text[:40]!r} is not a chance from 0 to 100%. Write it like 25, 25% or 1 in 4, "
                f"or write {UNCLEAR} to keep it as an unclear answer."
            )
        return Answer(typed=text, meant=row["meant"][:LONGEST_ANSWER] or None)
    return Answer(typed=text)


def _within_range(question: Ranged, row: Row) -> str:
    if question.span == (0, 100):
        row = replace(row, cells={"answer": row["answer"].removesuffix("%").strip()})
    typed = as_text(row.number("answer"))
    try:
        question.read(typed)
    except Refusal as refusal:
        raise row.refusal(f"{refusal}, not {typed}.") from None
    return typed

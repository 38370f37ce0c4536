"""Writes the reference in docs/study-format.md from the declarations."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from causelab.app.studies import allowance, check, design, load, placeholders, script
from causelab.app.studies.declared import Id, Name, Where
from causelab.app.studies.format import Study
from causelab.app.studies.paradigms import paradigm_named, paradigm_names
from causelab.app.studies.questions import Asked, Question
from causelab.app.studies.steps import STEPS, Screen

PAGE = Path(__file__).parents[1] / "docs" / "study-format.md"
MARK = "<!-- The rest is written by scripts/format_reference.py. -->\n"
Table = type[BaseModel]

WORDS: dict[object, str] = {
    str: "text",
    int: "whole number",
    float: "number",
    bool: "true or false",
    Any: "anything",
}
BOUNDS = {
    "gt": "above {:,g}",
    "ge": "from {:,g}",
    "lt": "below {:,g}",
    "le": "up to {:,g}",
    "min_length": "length from {:,}",
    "max_length": "length up to {:,}",
}
PATTERNS = {get_args(Id)[1].pattern: "id", get_args(Name)[1].pattern: "name"}
LIMITS = {
    "Bytes in the file": load.LARGEST_FILE,
    "Characters in the `title`": check.LONGEST_TITLE,
    "Cells: conditions × counterbalancing": design.MOST_CELLS,
    "Steps for one person": script.MOST_STEPS,
    "Cells × the steps of the longest plan": check.MOST_PLANNED,
    "Cells × the events of the fullest plan": check.MOST_EVENTS,
    "Blocks within blocks": script.DEEPEST_BLOCK,
    "Trials `given` to one trial, with those given to them": check.MOST_GIVEN,
    "Depth of lists and tables in the file": load.DEEPEST_NESTING,
    "Depth of lists, tables and placeholders in a step": placeholders.DEEPEST,
    "Characters in one text of a step, filled in": placeholders.LONGEST_TEXT,
    f"Characters in one step, filled in, with {allowance.VALUE} more for each value": (
        placeholders.LARGEST_STEP
    ),
    "The same for a whole cell, × the number of cells": allowance.LARGEST_STUDY,
    "Seconds of processor time to try every cell and its models": allowance.MOST_SECONDS,
}


class Reference:
    """Each table gets one section, named for the first key that reaches it."""

    def __init__(self) -> None:
        self.headings: dict[Table, str] = {}
        self.undescribed: list[str] = []

    def lines(self) -> Iterator[str]:
        yield "\n## Limits\n"
        yield from _table(["What", "At most"], [[what, f"{n:,}"] for what, n in LIMITS.items()])
        yield "\n## The study"
        yield from self.section(Study, "Top level", "")
        yield "\n## Steps\n\nEach of `steps` has a `kind`, which decides its other keys."
        self.headings |= dict.fromkeys(kinds := get_args(get_args(Question)[0]), "Questions")
        yield from self.section(Screen, "Every page, check and trial", "")
        for kind, step in STEPS.items():
            yield from self.section(step, f"The `{kind}` step", "", Screen)
        yield "\n## Questions\n\nEach of a step's `questions` has a `kind` too."
        yield from self.section(Asked, "Every question", "")
        for question in kinds:
            (kind,) = get_args(question.model_fields["kind"].annotation)
            yield from self.section(question, f"The `{kind}` question", f"{kind}: ", Asked)
        for name in paradigm_names():
            yield from self.paradigm(name)

    def paradigm(self, name: str) -> Iterator[str]:
        paradigm = paradigm_named(name)
        yield f"\n## The `{name}` paradigm\n\n{paradigm.summary}\n"
        models = [[f"`{model.id}`", model.label, model.summary] for model in paradigm.models]
        yield from _table(["Model", "Name", "What it does"], models)
        tables = {
            "scene": paradigm.parameters,
            "about": paradigm.about,
            "settings": paradigm.settings,
        }
        for key, table in tables.items():
            if table in self.headings:
                yield f"\n### `{name}: {key}`\n\nThe keys of {self.link(table)}."
            else:
                yield from self.section(table, f"`{name}: {key}`", f"{name}: {key}.")

    def section(
        self, table: Table, heading: str, prefix: str, shared: Table | None = None
    ) -> Iterator[str]:
        """A table's keys, but for those of a `shared` base, and then the tables within it."""
        self.headings.setdefault(table, heading)
        listed = ["kind"] if shared else []
        listed += shared.model_fields if shared and issubclass(table, shared) else []
        fields = {key: field for key, field in table.model_fields.items() if key not in listed}
        inner = {
            each: key
            for key, field in fields.items()
            for each in _tables_in(field.annotation)
            if each not in self.headings
        }
        self.headings |= {each: f"`{prefix}{key}`" for each, key in inner.items()}
        self.undescribed += [prefix + key for key, f in fields.items() if not f.description]
        yield f"\n### {heading}\n\n{_one_line(table.__doc__)}"
        if fields:
            yield ""
            rows = [self.row(key, field) for key, field in fields.items()]
            yield from _table(["Key", "Value", "Default", "Meaning"], rows)
        for each, key in inner.items():
            yield from self.section(each, self.headings[each], f"{prefix}{key}.")

    def row(self, key: str, field: FieldInfo) -> list[str]:
        kind = self.bounded(field.annotation, field.metadata)
        return [f"`{key}`", kind, _default(field), _one_line(field.description)]

    def bounded(self, annotation: Any, marks: list[Any]) -> str:
        marks = [mark for each in marks for mark in getattr(each, "metadata", [each])]
        if named := next(
            filter(None, (PATTERNS.get(getattr(m, "pattern", "")) for m in marks)), ""
        ):
            return named
        bounds = [
            words.format(limit)
            for name, words in BOUNDS.items()
            for mark in marks
            if (limit := getattr(mark, name, None)) is not None
        ]
        limits = ", ".join(bounds).replace(", length up", " up").replace(", up", " up")
        return self.kind(annotation) + (f" ({limits})" if limits else "")

    def kind(self, annotation: Any) -> str:
        origin, parts = get_origin(annotation), get_args(annotation)
        if annotation == Where:
            return "levels"
        if origin is Annotated:
            return self.bounded(parts[0], list(parts[1:]))
        if origin in (Union, UnionType):
            return " or ".join(dict.fromkeys(self.kind(p) for p in parts if p is not NoneType))
        if origin is Literal:
            return ", ".join(f"`{json.dumps(part)}`" for part in parts)
        if origin is list:
            return f"list of {self.kind(parts[0])}"
        if origin is tuple:
            return f"list of {len(parts)}, each a {self.kind(parts[0])}"
        if origin is dict:
            return "table" if parts[1] is Any else f"table of {self.kind(parts[1])}"
        return WORDS.get(annotation) or self.link(annotation)

    def link(self, table: Table) -> str:
        heading = self.headings[table]
        return f"[{heading}](#{re.sub(r'[^a-z0-9_ -]', '', heading.lower()).replace(' ', '-')})"


def _tables_in(annotation: Any) -> list[Table]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return [annotation]
    return [table for part in get_args(annotation) for table in _tables_in(part)]


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "**required**"
    if isinstance(field.default, BaseModel) or field.default in (None, "", [], {}):
        return ""
    return f"`{json.dumps(field.default, ensure_ascii=False)}`"


def _one_line(text: str | None) -> str:
    return " ".join((text or "").split())


def _table(header: list[str], rows: list[list[str]]) -> Iterator[str]:
    for row in header, ["---"] * len(header), *rows:
        yield "| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |"


def page(reference: Reference) -> str:
    """The page's own introduction, and the reference as it should be."""
    introduction = PAGE.read_text("utf-8").partition(MARK)[0]
    return introduction + MARK + "\n".join(reference.lines()) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(Reference()), "utf-8")

"""Errors in a study file, each with its place, its cause and the mend."""

import difflib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from causelab.app.errors import Refusal
from causelab.app.studies.allowance import TABLE, spend

Place = tuple[str | int, ...]
T = TypeVar("T", bound=BaseModel)
MOST_GATHERED = 100
_MENDS = {
    "string_type": "write it as text, in quotes",
    "int_type": "write a whole number",
    "int_parsing": "write a whole number",
    "int_parsing_size": "write a smaller whole number",
    "int_from_float": "write a whole number",
    "float_type": "write a number, such as 0.5",
    "float_parsing": "write a number, such as 0.5, with no unit",
    "finite_number": "write a finite number",
    "bool_type": "write true or false",
    "bool_parsing": "write true or false",
    "list_type": "write a list, in [square brackets]",
    "tuple_type": "write a list, in [square brackets]",
    "dict_type": "write a table, such as {{ key = value }}",
    "model_type": "write a table, such as {{ key = value }}",
    "model_attributes_type": "write a table, such as {{ key = value }}",
    "greater_than": "make it more than {gt}",
    "greater_than_equal": "make it {ge} or more",
    "less_than": "make it less than {lt}",
    "less_than_equal": "make it {le} or less",
    "too_short": "give it at least {min_length}",
    "too_long": "give it at most {max_length}",
    "string_too_short": "write at least {min_length} character",
    "string_too_long": "shorten it to {max_length} characters",
}
_PATTERNS = {
    "^[A-Za-z0-9]": "use only letters from a to z, digits, dots, hyphens and underscores",
    "^[a-z]": "use only small letters from a to z, digits and underscores, a letter first",
    "^[A-Za-z]{2,3}": "use a language tag, such as en or pt-BR",
    "^[A-Z]$": "use one capital letter",
}


@dataclass(frozen=True)
class Mistake:
    """One error, at a path of keys and positions in the file."""

    place: Place
    message: str
    line: int | None = None
    values: Mapping[str, Any] | None = field(default=None, compare=False, repr=False)
    """What the placeholders stood for there, by which a faulty value is traced to its line."""
    condition: str = field(default="", compare=False)
    """A condition that has it, unless all do."""

    @property
    def path(self) -> str:
        """Its place as people write it, counting from 1: `steps[2].text`."""
        keys = (f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in self.place)
        return "".join(keys).lstrip(".")

    def __str__(self) -> str:
        where = ", ".join(filter(None, [f"line {self.line}" if self.line else "", self.path]))
        return f"{where}: {self.message}" if where else self.message


class StudyError(Refusal):
    """A study file that cannot be used."""

    def __init__(self, *mistakes: Mistake) -> None:
        super().__init__(*mistakes)
        self.mistakes = mistakes

    def __str__(self) -> str:
        return "\n".join(map(str, self.mistakes))


def unknown(what: str, name: object, known: Iterable[object]) -> str:
    """Say that a name is unknown, and offer the nearest known one or else all of them."""
    name, names = _brief(name), [_brief(each) for each in known]
    if nearest := difflib.get_close_matches(name, names[:1000], 1):
        return f"unknown {what} '{name}'; did you mean '{nearest[0]}'?"
    listing = ", ".join(names[:30]) + (", …" if names[30:] else "")
    return f"unknown {what} '{name}'; " + (f"use one of {listing}" if names else "remove it")


def _brief(value: object) -> str:
    text = str(value)
    return text if len(text) <= 200 else f"{text[:60]}…"


@contextmanager
def at(*place: str | int) -> Iterator[None]:
    """Put any refusal raised inside at this place in the file."""
    try:
        yield
    except StudyError as error:
        raise StudyError(*(replace(m, place=place + m.place) for m in error.mistakes)) from None
    except Refusal as refusal:
        raise StudyError(Mistake(place, str(refusal))) from None


@contextmanager
def filled_from(values: Mapping[str, Any]) -> Iterator[None]:
    """Note what the placeholders stand for on any mistake raised inside."""
    try:
        yield
    except StudyError as error:
        raise StudyError(*(replace(m, values=m.values or values) for m in error.mistakes)) from None


def validated(model: type[T], data: object) -> T:
    """Validate part of a study file."""
    spend(TABLE)
    try:
        return model.model_validate(data)
    except ValidationError as invalid:
        mistakes: dict[object, Mistake] = {}
        for error in invalid.errors()[:MOST_GATHERED]:
            mistake = _explained(error, model, data)
            # A value that fits no member of a union fails once for each: keep the first.
            mistakes.setdefault(mistake if error["type"] == "missing" else mistake.place, mistake)
        raise StudyError(*mistakes.values()) from None


def _explained(error: ErrorDetails, model: Any, data: Any) -> Mistake:
    place: list[str | int] = []
    owners = [model]
    keys: list[str] = []
    for key in error["loc"]:
        tagged = [owner for owner in owners if key in _kinds(owner)]
        if tagged and isinstance(data, dict) and key == data.get("kind") and len(owners) > 1:
            owners = tagged
        elif _holds(data, key):
            place.append(key)
            data = data[key]
            keys = [name for owner in owners for name in owner.model_fields]
            fields = [owner.model_fields[key] for owner in owners if key in owner.model_fields]
            owners = [m for field in fields for m in _models_in(field.annotation)] or owners
    return Mistake(tuple(place), _message(error, keys))


def _message(error: ErrorDetails, keys: list[str]) -> str:
    found, context = error["input"], error.get("ctx", {})
    match error["type"]:
        case "extra_forbidden":
            return unknown("key", error["loc"][-1], keys)
        case "missing" if isinstance(error["loc"][-1], int):
            return "the list is too short; add its other value"
        case "missing":
            return f"the key '{error['loc'][-1]}' is missing; add it"
        case "union_tag_not_found":
            return "the key 'kind' is missing; add it"
        case "union_tag_invalid":
            return unknown("kind", context["tag"], _unquoted(context["expected_tags"]))
        case "literal_error":
            return unknown("value", found, _unquoted(context["expected"]))
        case "string_pattern_mismatch":
            mends = (m for start, m in _PATTERNS.items() if context["pattern"].startswith(start))
            return f"it is {_described(found)}; {next(mends, 'match ' + context['pattern'])}"
        case kind if kind in _MENDS:
            limits = {name: _described(limit) for name, limit in context.items()}
            return f"it is {_described(found)}; {_MENDS[kind].format_map(limits)}"
    return error["msg"].removeprefix("Value error, ")


def _described(value: object) -> str:
    match value:
        case dict():
            return f"a table of {len(value)}"
        case list():
            return f"a list of {len(value)}"
        case str():
            return f"'{_brief(value)}'"
        case float():
            return f"{value:.12g}"
    return str(value).lower()


def _kinds(model: type[BaseModel]) -> tuple[object, ...]:
    return get_args(model.model_fields["kind"].annotation) if "kind" in model.model_fields else ()


def _holds(data: object, key: str | int) -> bool:
    if isinstance(data, list):
        return isinstance(key, int) and key < len(data)
    return isinstance(data, dict) and key in data


def _models_in(annotation: object) -> list[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return [annotation]
    return [model for argument in get_args(annotation) for model in _models_in(argument)]


def _unquoted(listing: str) -> list[str]:
    return listing.split("'")[1::2]

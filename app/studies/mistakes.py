"""Errors in a study file, each with its place, its cause and the mend."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from causelab.app.errors import Refusal

Place = tuple[str | int, ...]
T = TypeVar("T", bound=BaseModel)


@dataclass(frozen=True)
class Mistake:
    """One error, at a path of keys and positions in the file."""

    place: Place
    message: str

    def __str__(self) -> str:
        path = "".join(f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in self.place)
        return f"{path.lstrip('.')}: {self.message}" if path else self.message


class StudyError(Refusal):
    """A study file that cannot be used."""

    def __init__(self, *mistakes: Mistake) -> None:
        super().__init__(*mistakes)
        self.mistakes = mistakes

    def __str__(self) -> str:
        return "\n".join(map(str, self.mistakes))


def unknown(what: str, name: object, known: Iterable[object]) -> str:
    """Say that a name is unknown, and offer the nearest known one or else all of them."""
    names = [str(each) for each in known]
    if nearest := difflib.get_close_matches(str(name), names, 1):
        return f"unknown {what} '{name}'; did you mean '{nearest[0]}'?"
    return f"unknown {what} '{name}'; " + (
        f"use one of {', '.join(names)}" if names else "remove it"
    )


@contextmanager
def at(*place: str | int) -> Iterator[None]:
    """Put any refusal raised inside at this place in the file."""
    try:
        yield
    except StudyError as error:
        raise StudyError(*(Mistake(place + m.place, m.message) for m in error.mistakes)) from None
    except Refusal as refusal:
        raise StudyError(Mistake(place, str(refusal))) from None


def validated(model: type[T], data: object) -> T:
    """Validate part of a study file."""
    try:
        return model.model_validate(data)
    except ValidationError as invalid:
        mistakes: dict[object, Mistake] = {}
        for error in invalid.errors():
            mistake = _explained(error, model, data)
            # A value that fits no member of a union fails once for each: keep the first.
            mistakes.setdefault(mistake if error["type"] == "missing" else mistake.place, mistake)
        raise StudyError(*mistakes.values()) from None


def _explained(error: ErrorDetails, model: Any, data: Any) -> Mistake:
    place: list[str | int] = []
    owners = [model]
    keys: list[str] = []
    for key in error["loc"]:
        if isinstance(data, dict) and key not in data and key == data.get("kind"):
            owners = [o for o in owners if key in get_args(o.model_fields["kind"].annotation)]
        elif _holds(data, key):
            place.append(key)
            data = data[key]
            keys = [name for owner in owners for name in owner.model_fields]
            fields = [owner.model_fields[key] for owner in owners if key in owner.model_fields]
            owners = [m for field in fields for m in _models_in(field.annotation)] or owners
    if error["type"] == "extra_forbidden":
        message = unknown("key", error["loc"][-1], keys)
    elif error["type"] == "missing":
        message = f"the key '{error['loc'][-1]}' is missing; add it"
    elif error["type"] == "union_tag_invalid":
        message = unknown("kind", error["ctx"]["tag"], _unquoted(error["ctx"]["expected_tags"]))
    elif error["type"] == "literal_error":
        message = unknown("value", error["input"], _unquoted(error["ctx"]["expected"]))
    else:
        message = error["msg"].removeprefix("Value error, ")
    return Mistake(tuple(place), message)


def _holds(data: object, key: str | int) -> bool:
    if isinstance(data, list):
        return isinstance(key, int)
    return isinstance(data, dict) and key in data


def _models_in(annotation: object) -> list[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return [annotation]
    return [model for argument in get_args(annotation) for model in _models_in(argument)]


def _unquoted(listing: str) -> list[str]:
    return listing.split("'")[1::2]

"""`{name}` in a study file: a plain look-up, never an expression."""

import re
from collections.abc import Mapping
from typing import Any

from causelab.app.errors import Refusal
from causelab.app.studies.declared import as_text
from causelab.app.studies.mistakes import at, unknown

_VALUE = re.compile(r"\{([a-z][a-z0-9_]*)\}")
_SCENE_NAME = re.compile(r"\{([\w-]+)\.name\}")
LONGEST_TEXT = 20_000
MOST_ITEMS = 20_000
DEEPEST = 12


def fill(template: Any, values: Mapping[str, Any]) -> Any:
    """Fill in values. A string that is one placeholder becomes the value, whatever its type."""
    items = 0

    def filled(part: Any, depth: int) -> Any:
        nonlocal items
        items += 1
        if depth > DEEPEST or items > MOST_ITEMS:
            raise Refusal("it is too large or nested too deeply; does a value contain itself?")
        if isinstance(part, str):
            if whole := _VALUE.fullmatch(part):
                return filled(_look_up(whole[1], values), depth + 1)
            text = _VALUE.sub(lambda found: as_text(filled(found[0], depth)), part)
            if len(text) > LONGEST_TEXT:
                raise Refusal(f"the text is over {LONGEST_TEXT:,} characters; split it")
            return text
        if isinstance(part, list):
            return [placed(index, item, depth) for index, item in enumerate(part)]
        if isinstance(part, dict):
            return {key: placed(key, item, depth) for key, item in part.items()}
        return part

    def placed(key: str | int, part: Any, depth: int) -> Any:
        with at(key):
            return filled(part, depth + 1)

    return filled(template, 0)


def name_objects(text: str, names: Mapping[str, str]) -> str:
    """Fill in `{A.name}` with what the scene calls its object A for this person."""
    return _SCENE_NAME.sub(lambda found: str(_look_up(found[1], names)), text)


def _look_up(name: str, values: Mapping[str, Any]) -> Any:
    if name not in values:
        raise Refusal(unknown("placeholder", name, values))
    return values[name]

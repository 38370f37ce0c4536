"""`{name}` in a study file: a plain look-up, never an expression."""

import re
from collections.abc import Mapping
from typing import Any

from causelab.app.errors import Refusal
from causelab.app.studies.allowance import VALUE, spend
from causelab.app.studies.declared import as_text
from causelab.app.studies.mistakes import at, unknown

PLACEHOLDER = re.compile(r"\{([a-z][a-z0-9_]*)\}")
_SCENE_NAME = re.compile(r"\{([\w-]+)\.name\}")
LONGEST_TEXT = 20_000
LARGEST_STEP = 500_000
DEEPEST = 12


def fill(template: Any, values: Mapping[str, Any]) -> Any:
    """Fill in values. A string that is one placeholder becomes the value, whatever its type."""
    size = 0

    def filled(part: Any, depth: int) -> Any:
        nonlocal size
        size += VALUE + (len(part) if isinstance(part, str) else 0)
        if depth > DEEPEST:
            raise Refusal(f"values nest at most {DEEPEST} deep; does a value contain itself?")
        if size > LARGEST_STEP:
            raise Refusal(f"filled in, the step is over {LARGEST_STEP:,} characters; split it")
        if isinstance(part, str):
            if whole := PLACEHOLDER.fullmatch(part):
                return filled(_look_up(whole[1], values), depth + 1)
            text = PLACEHOLDER.sub(lambda found: worded(found[0], depth), part)
            if len(text) > LONGEST_TEXT:
                raise Refusal(f"the text is over {LONGEST_TEXT:,} characters; split it")
            return text
        if isinstance(part, list):
            return [placed(index, item, depth) for index, item in enumerate(part)]
        if isinstance(part, dict):
            return {key: placed(key, item, depth) for key, item in part.items()}
        return part

    def worded(placeholder: str, depth: int) -> str:
        if isinstance(value := filled(placeholder, depth), list | dict):
            raise Refusal(f"{placeholder} is a list or table, so put no other text beside it")
        return as_text(value)

    def placed(key: str | int, part: Any, depth: int) -> Any:
        try:
            return filled(part, depth + 1)
        except Refusal:
            with at(key):
                raise

    result = filled(template, 0)
    spend(size)
    return result


def name_objects(text: str, names: Mapping[str, str]) -> str:
    """Fill in `{A.name}` with what the scene calls its object A for this person."""
    return _SCENE_NAME.sub(lambda found: str(_look_up(found[1], names)), text)


def _look_up(name: str, values: Mapping[str, Any]) -> Any:
    if name not in values:
        raise Refusal(unknown("placeholder", name, values))
    return values[name]

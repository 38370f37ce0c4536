"""The paradigms. Each public module or package here but `base` exports one as `paradigm`."""

import importlib
import pkgutil
from functools import cache
from typing import Any

from causelab.app.errors import Refusal
from causelab.app.studies.mistakes import unknown
from causelab.app.studies.paradigms.base import Paradigm


def paradigm_names() -> list[str]:
    """Every paradigm's name."""
    names = (module.name for module in pkgutil.iter_modules(__path__))
    return [name for name in names if name != "base" and not name.startswith("_")]


@cache
def paradigm_named(name: str) -> Paradigm[Any, Any, Any]:
    """Load a paradigm."""
    if name not in paradigm_names():
        raise Refusal(unknown("paradigm", name, paradigm_names()))
    paradigm: Paradigm[Any, Any, Any] = importlib.import_module(f"{__name__}.{name}").paradigm
    return paradigm

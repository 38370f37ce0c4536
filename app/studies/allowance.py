"""A bound on the work of checking, so that a small file cannot unfold without end."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

LARGEST_STUDY = 30_000_000
"""The characters of a study, filled in and summed over its cells."""
VALUE = 20
"""What a value counts for, besides its characters."""
TABLE = 100
"""What validating a table counts for."""
MOST_SECONDS = 30


class Exhausted(Exception):
    """The allowance is used up. It is no `Refusal`, so that nothing catches it and goes on."""


@dataclass
class _Allowance:
    characters: int
    deadline: float


_current: ContextVar[_Allowance | None] = ContextVar("allowance", default=None)


@contextmanager
def allowing(characters: int) -> Iterator[None]:
    """Let the work inside spend this much, within any time that is already running."""
    outer = _current.get()
    deadline = outer.deadline if outer else time.thread_time() + MOST_SECONDS
    token = _current.set(_Allowance(characters, deadline))
    try:
        yield
    finally:
        _current.reset(token)


def spend(characters: int = 0) -> None:
    """Count work against the allowance, if there is one."""
    if allowance := _current.get():
        allowance.characters -= characters
        if allowance.characters < 0:
            raise Exhausted(
                f"filled in for every cell, the study is over {LARGEST_STUDY:,} characters; "
                "use fewer levels or rows, or smaller values"
            )
        if time.thread_time() > allowance.deadline:
            raise Exhausted(
                f"trying every cell takes over {MOST_SECONDS} s; use fewer trials, events or models"
            )

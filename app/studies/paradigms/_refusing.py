"""The models' complaints about their input, as errors in the study file."""

from collections.abc import Iterator
from contextlib import contextmanager

from causelab.app.errors import Refusal


@contextmanager
def refusing() -> Iterator[None]:
    """Turn a model's `ValueError` into a refusal with the same message."""
    try:
        yield
    except ValueError as error:
        raise Refusal(str(error)) from None

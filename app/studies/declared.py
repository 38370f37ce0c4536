"""The base of everything a study file declares, and the small types its parts share."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import BaseModel, ConfigDict, StrictFloat, StrictInt, StrictStr, StringConstraints


class Declared(BaseModel):
    """Refuses unknown keys. Each field's docstring is its entry in the reference and codebook."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        defer_build=True,
    )


Id = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$", max_length=64)]
Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$", max_length=40)]
Level = StrictStr | StrictInt | StrictFloat
Where = dict[str, Level | list[Level]]
"""Names, each with the value it must have, or a list of the values it may have."""


def matches(where: Where, values: Mapping[str, object]) -> bool:
    """Whether every name in `where` has one of the values asked for."""
    return all(
        values.get(name) in (wanted if isinstance(wanted, list) else [wanted])
        for name, wanted in where.items()
    )


def as_text(level: object) -> str:
    """A value as it is written in ids, wording and tables: 1.0 is `1`."""
    return f"{level:.12g}" if isinstance(level, float) else str(level)

"""The kinds of question: what each declares, shows, and makes of an answer."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from causelab.app.errors import Refusal
from causelab.app.studies.declared import Declared, Id, as_text
from causelab.app.studies.percent import read_percent

UNCLEAR = "unclear"
OTHER = "other"


@dataclass(frozen=True, slots=True)
class Value:
    """What an answer comes to: a number, a category, both or neither."""

    number: float | None = None
    category: str | None = None


class Asked(Declared):
    """What every question has."""

    shown_fields: ClassVar[set[str]] = set()

    id: Id
    """Names the question in measures and exports. Participants never see it."""
    prompt: str
    """The question as put."""
    optional: bool = False
    """Whether it may be left blank."""
    about: dict[str, Any] | None = None
    """What the models should predict for it, in the terms of the trial's paradigm."""

    @property
    def span(self) -> tuple[float, float]:
        """The answers that stand for no chance and for certainty."""
        return 0, 100

    @property
    def categories(self) -> list[str]:
        """The categories that its answers fall in, in order."""
        return []

    def read(self, typed: str) -> Value:
        """What an answer comes to. Refuses one that the question's control cannot have given."""
        return Value()

    def worded(self, typed: str) -> str:
        """An answer as the person saw it."""
        return typed

    def categorise(self, number: float) -> str | None:
        """The category of a number."""
        return None

    def shown(self) -> dict[str, Any]:
        """What the browser needs, and nothing that gives the answer away."""
        fields = {"kind", "prompt", "optional", *self.shown_fields}
        return {field: getattr(self, field) for field in sorted(fields)}


class Ranged(Asked):
    """A question answered by a number within limits."""

    min: float = 0
    """The lowest answer."""
    max: float = 100
    """The highest answer."""
    step: float = Field(1, gt=0)
    """The smallest difference between answers."""

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        if self.min >= self.max:
            raise ValueError("min must be below max")
        return self

    @property
    def span(self) -> tuple[float, float]:
        return self.min, self.max

    def read(self, typed: str) -> Value:
        try:
            if self.min <= (number := float(typed)) <= self.max:
                return Value(number)
        except ValueError:
            pass
        raise Refusal(f"the answer must be a number from {self.min:g} to {self.max:g}")


class Slider(Ranged):
    """A rating. It starts with no value and must be touched."""

    shown_fields = {"min", "max", "step", "labels"}

    kind: Literal["slider"]
    labels: list[str] = Field([], max_length=5)
    """Words spread evenly along the scale, from its low end."""


class Number(Ranged):
    """A typed number, such as an age."""

    shown_fields = {"min", "max", "step"}

    kind: Literal["number"]


class Band(Declared):
    """A range of typed answers that is coded as one category."""

    id: Id
    """The category."""
    min: float = 0
    """The lowest percentage in it."""
    max: float = 100
    """The highest percentage in it."""


class Percent(Asked):
    """A typed chance: `25`, `25 %`, `25,4`, `1/4` or `1 in 4`."""

    kind: Literal["percent"]
    bands: list[Band] = []
    """The coding. The first band that holds the answer counts, and the rest are `other`."""

    @property
    def categories(self) -> list[str]:
        return list(dict.fromkeys([*(band.id for band in self.bands), OTHER])) if self.bands else []

    def read(self, typed: str) -> Value:
        number = read_percent(typed).value
        return Value(number, UNCLEAR if number is None else self.categorise(number))

    def categorise(self, number: float) -> str | None:
        rounded = round(number, 9)
        holding = (band.id for band in self.bands if band.min <= rounded <= band.max)
        return next(holding, OTHER if self.bands else None)


class Option(Declared):
    """One answer to a choice."""

    id: Id
    """Its category in the data."""
    label: str
    """Its wording."""
    value: float | None = None
    """The number that it counts as."""


class Choice(Asked):
    """One of several options. The browser answers with the option's position, from 0."""

    kind: Literal["choice"]
    options: list[Option] = Field(min_length=2, max_length=30)
    """The options, in order."""
    correct: Id | None = None
    """In a check, the id of the right option."""

    @model_validator(mode="after")
    def _is_answerable(self) -> Self:
        if len(set(self.categories)) < len(self.options):
            raise ValueError("two options have the same id; give each its own")
        if self.correct not in (None, *self.categories):
            raise ValueError(f"correct must be one of {', '.join(self.categories)}")
        return self

    @property
    def categories(self) -> list[str]:
        return [option.id for option in self.options]

    def read(self, typed: str) -> Value:
        for position, option in enumerate(self.options):
            if typed == as_text(position):
                return Value(option.value, option.id)
        raise Refusal(f"the answer must be an option's position, 0 to {len(self.options) - 1}")

    def worded(self, typed: str) -> str:
        return self.options[int(typed)].label

    def categorise(self, number: float) -> str | None:
        gaps = {o.id: abs(o.value - number) for o in self.options if o.value is not None}
        return min(gaps, key=gaps.__getitem__, default=None)

    def shown(self) -> dict[str, Any]:
        return super().shown() | {"options": [option.label for option in self.options]}


class Text(Asked):
    """Free text, which raters may code."""

    kind: Literal["text"]
    codes: list[Option] = Field([], max_length=9)
    """The raters' codes. A model's prediction is about the first."""
    rubric: str = ""
    """The raters' instructions."""

    @property
    def categories(self) -> list[str]:
        return [code.id for code in self.codes]


Question = Annotated[Slider | Number | Percent | Choice | Text, Field(discriminator="kind")]

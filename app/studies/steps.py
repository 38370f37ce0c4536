"""The steps of a study, as they read once their placeholders are filled."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from causelab.app.studies.declared import Declared, Id, Name, Where
from causelab.app.studies.questions import Choice, Question


class Conditional(Declared):
    """What every step has."""

    when: Where = {}
    """Shows the step only where these factors or values hold."""


class Screen(Conditional):
    """A step that the participant sees."""

    id: Id
    """Names the step in the data; no two of one person's steps share it."""
    title: str = ""
    """Its heading."""
    text: str = ""
    """Its wording, with Markdown's paragraphs, lists, headings and emphasis."""
    questions: list[Question] = Field([], max_length=20)
    """Its questions."""
    shuffle_questions: bool = False
    """Whether each person gets the questions in a random order."""

    @model_validator(mode="after")
    def _names_each_question(self) -> Self:
        if len({question.id for question in self.questions}) < len(self.questions):
            raise ValueError("two questions have the same id; give each its own")
        return self


class Page(Screen):
    """Instructions, or questions that need no scene."""

    kind: Literal["page"]


class Check(Screen):
    """A comprehension check, shown under the text of the latest page."""

    kind: Literal["check"]
    tries: int = Field(2, ge=1, le=5)
    """How many tries a person has."""
    on_fail: Literal["end", "continue"] = "end"
    """Whether failing every try ends the study, or only flags the person."""

    @model_validator(mode="after")
    def _can_be_marked(self) -> Self:
        if not self.questions or not all(
            isinstance(q, Choice) and q.correct for q in self.questions
        ):
            raise ValueError("a check needs choice questions, each with a `correct` option")
        return self


class Trial(Screen):
    """A scene, followed by any questions about it."""

    kind: Literal["trial"]
    paradigm: str
    """The paradigm that builds the scene and predicts the answers."""
    scene: dict[str, Any] = {}
    """The paradigm's parameters."""
    given: list[Id] = []
    """Earlier trials that this one carries on from, and that the models have also seen."""


class Block(Conditional):
    """Steps repeated once for each row."""

    kind: Literal["block"]
    rows: list[dict[Name, Any]] = Field(min_length=1, max_length=200)
    """The values, such as a within-person factor's level, that each repetition sets."""
    order: Literal["listed", "shuffled", "all-orders", "latin-square"] = "listed"
    """The rows' order. The last two are counterbalanced by `order_by`."""
    order_by: Name | None = None
    """The factor whose levels pick the order: one level for each order."""
    position: Name | None = None
    """A name that takes each repetition's position, from 1. Not for shuffled rows."""
    steps: list[dict[str, Any]] = Field(min_length=1)
    """The steps to repeat."""

    @model_validator(mode="after")
    def _can_be_ordered(self) -> Self:
        if (self.order in ("all-orders", "latin-square")) != (self.order_by is not None):
            raise ValueError("`order_by` goes with the orders all-orders and latin-square")
        if self.position and self.order == "shuffled":
            raise ValueError("shuffled rows have no `position`; counterbalance them instead")
        return self


STEPS: dict[str, type[Page | Check | Trial | Block]] = {
    "page": Page,
    "check": Check,
    "trial": Trial,
    "block": Block,
}

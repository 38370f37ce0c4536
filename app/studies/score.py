"""A score: what one model says of one question."""

from typing import NamedTuple


class Score(NamedTuple):
    """A model's prediction of an answer. With the unit `answer`, it is on the question's scale."""

    question: str
    model: str
    prediction: float
    unit: str
    belief: float
    category: str | None
    distance: float | None = None
    """The answer minus the prediction, where the model predicts it outright."""

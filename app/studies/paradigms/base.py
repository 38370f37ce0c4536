"""What a paradigm declares: its parameters, how it builds a scene, and its models."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, Generic, NamedTuple, TypeVar

from causelab.app.studies.declared import Declared
from causelab.app.studies.timeline import Timeline

Parameters = TypeVar("Parameters", bound=Declared)
Settings = TypeVar("Settings", bound=Declared)
About = TypeVar("About", bound=Declared)

ANSWER = "answer"


@dataclass(frozen=True)
class Stimulus:
    """One trial as built for one person."""

    timeline: Timeline
    facts: dict[str, Any] = field(default_factory=dict)
    """JSON that the models need and the browser must not see. It is stored with the plan.
    Its `roles`, if any, say what each of the timeline's objects is, for the exports."""
    names: Mapping[str, str] = field(default_factory=dict)
    """What this person's scene calls each object: `{A.name}` in the trial's wording."""


@dataclass(frozen=True)
class Context:
    """What a trial is built from, besides its parameters."""

    random: Random
    """This trial's source of chance."""
    seed: int
    """The person's seed, for choices that must agree across their trials."""
    given: Sequence[Stimulus] = ()


@dataclass(frozen=True, eq=False)
class Seen(Generic[Settings]):
    """A trial for a model to predict: only the events that were shown, at the times they were."""

    timeline: Timeline
    facts: Mapping[str, Any]
    settings: Settings
    given: Sequence["Seen[Settings]"] = ()


class Prediction(NamedTuple):
    """What a model says about one question."""

    value: float
    unit: str
    """The value's unit. `ANSWER` marks a probability that is the answer outright."""
    belief: float
    """Where on the question's scale, from 0 to 1, someone who followed the model would answer."""
    category: str | None = None
    """The option that they would choose, where the number alone does not say."""

    @staticmethod
    def probability(p: float) -> "Prediction":
        """The answer outright."""
        return Prediction(p, ANSWER, p)

    @staticmethod
    def log_odds(nats: float) -> "Prediction":
        """Evidence, which answers should rise with."""
        return Prediction(nats, "nats", (1 + math.tanh(nats / 2)) / 2)


@dataclass(frozen=True)
class FreeParameter:
    """A setting that the report fits to the people."""

    setting: str
    low: float
    high: float


@dataclass(frozen=True)
class Model(Generic[Settings, About]):
    """A model, as applied to one paradigm."""

    id: str
    label: str
    summary: str
    """One sentence for someone who has not read the papers."""
    predict: Callable[[Seen[Settings], Sequence[About]], Sequence[Prediction | None]]
    """One prediction for each question, or None where the model has none."""
    free: FreeParameter | None = None


@dataclass(frozen=True)
class Paradigm(Generic[Parameters, Settings, About]):
    """The code behind a kind of trial. A `Refusal` from `build` or `predict` is a file's error."""

    summary: str
    parameters: type[Parameters]
    """A trial's `scene` table."""
    settings: type[Settings]
    """The study's `settings` table for this paradigm."""
    about: type[About]
    """A question's `about` table."""
    events: Mapping[str, str]
    """The meaning of each kind of event that it puts in a timeline, for the codebook."""
    build: Callable[[Parameters, Context], Stimulus]
    models: Sequence[Model[Settings, About]]
    captions_suffice: bool = False
    """Whether the `text` presentation may show the captions alone."""
    explain: Callable[[Seen[Settings], Sequence[About]], Timeline | None] | None = None
    """A still picture for the debrief."""

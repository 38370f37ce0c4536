"""The top level of a study file."""

import re
from functools import cached_property
from typing import Any, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from causelab.app.studies.analysis_plan import Exclusion, Measure, PlannedTest
from causelab.app.studies.declared import Declared, Id, Level, Name, Where, as_text
from causelab.app.studies.messages import Messages

Presentation = Literal["animated", "text", "crossed"]


class Factor(Declared):
    """A variable of the design. Each is a placeholder in the steps and a column in the exports."""

    name: Name
    """Its placeholder and column."""
    label: str = ""
    """What it is, in plain words, with its unit."""
    levels: list[Level] = Field(min_length=1, max_length=200)
    """Its values: words or numbers."""
    level_labels: list[str] = []
    """Plain words for each level, for figures."""
    assign: Literal["between", "within", "counterbalance", "trial"] = "between"
    """`between` and `within` factors cross to make the conditions. A `counterbalance` factor is
    balanced within each group of people. A `trial` factor only describes trials. Blocks' rows or
    `values` set the levels of `within` and `trial` factors."""

    @model_validator(mode="after")
    def _has_distinct_levels(self) -> Self:
        if len(set(map(as_text, self.levels))) < len(self.levels):
            raise ValueError("a level is listed twice; remove one")
        if len(self.level_labels) not in (0, len(self.levels)):
            raise ValueError("level_labels needs one label for each level")
        return self

    def worded(self, level: Level) -> str:
        """A level's label, or else the level with the unit that ends the factor's label."""
        if self.level_labels:
            return self.level_labels[self.levels.index(level)]
        unit = not isinstance(level, str) and re.search(r"\((.+)\)$", self.label)
        return f"{as_text(level)} {unit[1]}" if unit else as_text(level)

    @cached_property
    def has_words(self) -> bool:
        """Whether its column is text, rather than numbers."""
        return any(isinstance(level, str) for level in self.levels)


class Values(Declared):
    """Named values for placeholders. Any other key is a value; later tables override earlier."""

    model_config = ConfigDict(extra="allow")

    when: Where = {}
    """Applies only where these factors or earlier values hold."""


class Source(Declared):
    """The published study that this one replicates."""

    citation: str
    """Its reference, with the section."""
    participants: int | None = Field(None, gt=0)
    """How many people it had."""
    presentation: Presentation = "animated"
    """How it showed its stories, so that the report can say when a run differs."""


class Quality(Declared):
    """What counts as a fair viewing."""

    min_width: int = Field(0, ge=0)
    """The narrowest window that may take part, in CSS pixels."""
    when_hidden: Literal["replay", "flag"] = "replay"
    """Whether a scene starts again after its tab was hidden, or goes on and is only flagged."""
    fastest_answer_ms: float = Field(300, ge=0)
    """An answer quicker than this many milliseconds is flagged `fast`."""


class Study(Declared):
    """A study file. In `steps` and `settings`, `{name}` stands for a factor's level or a value."""

    id: Id
    """Names the study in commands and data."""
    title: str
    """Its name for researchers."""
    summary: str = ""
    """What it asks, for researchers."""
    public_title: str = "A study of reasoning"
    """Its name for participants, which should not give it away."""
    minutes: float = Field(5, gt=0, le=600)
    """About how many minutes it takes."""
    language: str = Field("en", pattern=r"^[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*$")
    """The language of its wording, as a tag such as `en` or `pt-BR`."""
    direction: Literal["ltr", "rtl"] = "ltr"
    """The direction of its script."""
    presentation: Presentation = "animated"
    """Whether stories are animated, text alone, or half each. A run may choose otherwise."""
    debrief: str = ""
    """The explanation at the end, in Markdown."""
    models: list[Id] = Field([], max_length=20)
    """The models that score it: the study's own first, then its rivals."""
    settings: dict[str, dict[str, Any]] = {}
    """The models' settings, such as priors, under each paradigm's name."""
    source: Source | None = None
    """The published study."""
    quality: Quality = Quality()
    """What counts as a fair viewing."""
    messages: Messages = Messages()
    """The player's buttons and messages."""
    factors: list[Factor] = Field([], max_length=20)
    """The design."""
    values: list[Values] = Field([], max_length=500)
    """Values for placeholders, which may differ between conditions."""
    steps: list[dict[str, Any]] = Field(min_length=1, max_length=200)
    """What happens between consent and debrief: pages, checks, trials and blocks."""
    measures: list[Measure] = Field([], max_length=30)
    """The dependent variables."""
    tests: list[PlannedTest] = Field([], max_length=50)
    """The planned tests."""
    exclusions: list[Exclusion] = []
    """The rules for leaving people out."""

    def factors_assigned(self, *ways: str) -> list[Factor]:
        """The factors assigned in any of these ways, in the file's order."""
        return [factor for factor in self.factors if factor.assign in ways]

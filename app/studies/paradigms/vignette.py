"""Word problems, told sentence by sentence and answered by the network that the file declares."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import accumulate
from typing import Literal, Self

from pydantic import Field, model_validator

from causelab.app.errors import Refusal
from causelab.app.studies.declared import Declared, Id, Name
from causelab.app.studies.mistakes import at, unknown
from causelab.app.studies.paradigms._refusing import refusing
from causelab.app.studies.paradigms.base import Context, Model, Paradigm, Prediction, Seen, Stimulus
from causelab.app.studies.timeline import Event, Timeline
from causelab.app.studies.wording import as_html
from causelab.models import networks
from causelab.models.networks import Network, NoisyOr, Problem, Table

SHOTS = {
    "street": "night-street two-companies witness court-test mistaken-eye old-paint question",
    "clinic": "clinic scan tumour chance-positive cyst clear result second-scan question",
    "people": "poetry-class engineering-class racing-team volleyball-team agency office "
    "choose-women choose-men choose-short choose-tall gender height meet-man meet-tall question",
}
NO_DIFFERENCE = 1e-9

Rule = Callable[[Problem], float]
Row = float | list[float]


class Sentence(Declared):
    """One part of a story."""

    text: str = Field(min_length=1, max_length=2000)
    """Its wording, in Markdown. It stays on screen for the answer."""
    shot: str = Field(
        "question",
        description="The stage's picture for it. "
        + " ".join(f"For `{stage}`: {', '.join(SHOTS[stage].split())}." for stage in SHOTS),
    )
    seconds: float = Field(6, ge=1, le=60)
    """How long it lasts, in seconds. Keep it equal across conditions."""


class Variable(Declared):
    """A variable of the causal network, with either a `table` or noisy-OR `causes`."""

    label: str = Field("", max_length=60)
    """Its name in the debrief's graph; by default, its key."""
    states: list[Id] = Field(["yes", "no"], min_length=2, max_length=4)
    """Its states. For noisy-OR, the first means present."""
    parents: list[Name] = Field([], max_length=4)
    """The variables that its `table` depends on."""
    table: Row | dict[str, Row] | None = None
    """Probabilities, from 0 to 1: each state's or, for two states, only the first's. With parents,
    one such row for each combination of their states, named like `"yes, no"`."""
    causes: dict[Name, float] = Field({}, max_length=6)
    """The probability, from 0 to 1, that each cause brings it about alone."""
    background: float = Field(0, ge=0, le=1)
    """With `causes`, the probability that it comes about without them."""

    @model_validator(mode="after")
    def _has_one_mechanism(self) -> Self:
        mixed = self.parents if self.causes else self.background
        if (self.table is None) != bool(self.causes) or mixed:
            raise ValueError(
                "give it `table` with any `parents`, or `causes` with any `background`"
            )
        return self

    def mechanism(self) -> Table | NoisyOr:
        """The variable as the engine takes it."""
        if self.table is None:
            return NoisyOr(self.causes, self.background, self.states)
        return Table(self.table, self.parents, self.states)


class Story(Declared):
    """A story and the causal network behind it."""

    stage: Literal["street", "clinic", "people"]
    """The set of pictures. For another subject, take any and set `presentation = "text"`."""
    description: str = Field("Pictures that follow the story's text.", max_length=500)
    """What the animation shows, for people who cannot see it."""
    sentences: list[Sentence] = Field(min_length=1, max_length=30)
    """The story, in order."""
    network: dict[Name, Variable] = Field(min_length=1, max_length=12)
    """The variables. The browser never gets them before the debrief."""


class Settings(Declared):
    """None: a story's numbers are in its network."""


class Comparison(Declared):
    """The options of a question that compares the group with the whole population."""

    lower: Id
    """The option for a hypothesis that is less likely in the group."""
    same: Id
    """The option for no difference."""
    higher: Id
    """The option for a hypothesis that is more likely in the group."""


class Picture(Declared):
    """The debrief's frequency picture."""

    population: int = Field(100, ge=10, le=1000)
    """How many cases it draws."""
    hit: str = Field(max_length=120)
    """The words for cases with the evidence and the hypothesis."""
    false_alarm: str = Field(max_length=120)
    """The words for cases with the evidence but not the hypothesis."""
    rest: str = Field(max_length=120)
    """The words for cases without the evidence."""


class Query(Declared):
    """The probability that a question asks for. Each table gives variables their states."""

    hypothesis: dict[Name, Id] = Field(min_length=1)
    """What is to be judged."""
    evidence: dict[Name, Id] = {}
    """What is known about the case."""
    group: dict[Name, Id] = {}
    """The selected group that the case comes from, if any."""
    base_rate: float | None = Field(None, gt=0, lt=1)
    """The hypothesis's rate as the story states it, which classical Bayes uses as its prior; by
    default, its probability in the group."""
    compare: Comparison | None = None
    """Makes the answer a choice: is the probability lower or higher than outside the group?"""
    picture: Picture | None = None
    """Adds a frequency picture to the debrief."""

    @model_validator(mode="after")
    def _uses_each_variable_once(self) -> Self:
        names = [*self.hypothesis, *self.evidence, *self.group]
        if len(set(names)) < len(names):
            raise ValueError("put each variable in only one of hypothesis, evidence and group")
        if self.compare and not self.group:
            raise ValueError("`compare` needs the `group` to compare with the population")
        return self


class _Facts(Declared):
    network: dict[Name, Variable]


def build(story: Story, context: Context) -> Stimulus:
    """One shot for each sentence, the same for everyone in a condition."""
    shots = SHOTS[story.stage].split()
    for number, sentence in enumerate(story.sentences):
        if sentence.shot not in shots:
            with at("sentences", number, "shot"):
                raise Refusal(unknown(f"{story.stage} shot", sentence.shot, shots))
    # As text, the network is its own key in the caches below.
    declared = _Facts(network=story.network).model_dump_json(exclude_defaults=True)
    with at("network"), refusing():
        _network(declared)
    *starts, duration = accumulate((sentence.seconds for sentence in story.sentences), initial=0.0)
    events = [
        Event(kind="shot", time=start, object=sentence.shot, caption=as_html(sentence.text))
        for start, sentence in zip(starts, story.sentences, strict=True)
    ]
    timeline = Timeline(
        scene=story.stage, duration=duration, description=story.description, events=events
    )
    return Stimulus(timeline, {"network": declared})


def explain(seen: Seen[Settings], queries: Sequence[Query]) -> Timeline:
    """The causal graph and, for the first question that has one, the frequency picture."""
    declared = seen.facts["network"]
    variables = _Facts.model_validate_json(declared).network
    names = list(variables)
    nodes = [variables[name].label or name for name in names]
    links = [
        [names.index(cause), names.index(effect)] for cause, effect in _network(declared).links
    ]
    with refusing():
        pictures = (_groups(_problem(declared, q), q.picture) for q in queries if q.picture)
        groups = next(pictures, [])
    parts = [f"{nodes[cause]} → {nodes[effect]}" for cause, effect in links]
    parts += [f"{group['label']}: {group['count']}" for group in groups]
    return Timeline(
        scene="explanation",
        duration=0,
        description="; ".join(parts or nodes),
        setting={"nodes": nodes, "links": links, "groups": groups},
    )


def _groups(problem: Problem, picture: Picture) -> list[dict[str, str | int]]:
    evidence = picture.population * problem.network.probability(problem.evidence, problem.context)
    hits = round(evidence * networks.causal_bayes(problem))
    return [
        {"label": picture.hit, "count": hits, "role": "hit"},
        {"label": picture.false_alarm, "count": round(evidence) - hits, "role": "false-alarm"},
        {"label": picture.rest, "count": picture.population - round(evidence), "role": "rest"},
    ]


@lru_cache(maxsize=256)
def _network(declared: str) -> Network:
    variables = _Facts.model_validate_json(declared).network
    return Network({name: variable.mechanism() for name, variable in variables.items()})


def _problem(declared: str, query: Query) -> Problem:
    network = _network(declared)
    for part in ("hypothesis", "evidence", "group"):
        with at("about", part), refusing():
            network.check(getattr(query, part))
    return Problem(network, query.hypothesis, query.evidence, query.group, query.base_rate)


def _predict(rule: Rule, seen: Seen[Settings], queries: Sequence[Query]) -> list[Prediction]:
    with refusing():
        return [_answer(rule, seen.facts["network"], query.model_dump_json()) for query in queries]


@lru_cache(maxsize=1024)
def _answer(rule: Rule, declared: str, asked: str) -> Prediction:
    query = Query.model_validate_json(asked)
    problem = _problem(declared, query)
    if not query.compare:
        return Prediction.probability(rule(problem))
    difference = rule(problem) - rule(problem.without_context())
    if abs(difference) < NO_DIFFERENCE:
        difference, option = 0, query.compare.same
    else:
        option = query.compare.higher if difference > 0 else query.compare.lower
    return Prediction(difference, "difference in probability", (1 + difference) / 2, option)


paradigm = Paradigm(
    summary="A word problem about chance, told with pictures or as text alone.",
    parameters=Story,
    settings=Settings,
    about=Query,
    events={"shot": "A sentence of the story appears, with the picture that `object` names."},
    build=build,
    models=[
        Model(
            "causal-bayes",
            "Causal Bayes",
            "Reasons over the story's causes, using a base rate only where they make it matter.",
            partial(_predict, networks.causal_bayes),
        ),
        Model(
            "classical-bayes",
            "Classical Bayes",
            "Applies Bayes' rule to the stated base rate, whatever causes what.",
            partial(_predict, networks.classical_bayes),
        ),
        Model(
            "base-rate-neglect",
            "Base-rate neglect",
            "Answers with the chance of the evidence if the hypothesis were true.",
            partial(_predict, networks.base_rate_neglect),
        ),
        Model(
            "inverse",
            "Inverse",
            "Answers with one minus the false-positive rate.",
            partial(_predict, networks.inverse),
        ),
    ],
    captions_suffice=True,
    explain=explain,
)

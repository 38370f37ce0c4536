"""Blocks set on a blicket detector, which goes off or stays silent."""

import math
import re
from collections.abc import Sequence
from random import Random
from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator

from causelab.app.errors import Refusal
from causelab.app.studies.declared import Declared
from causelab.app.studies.mistakes import at, unknown
from causelab.app.studies.paradigms._chain import ChainSettings, episode_of
from causelab.app.studies.paradigms._refusing import refusing
from causelab.app.studies.paradigms.base import Context, Model, Paradigm, Prediction, Seen, Stimulus
from causelab.app.studies.timeline import Event, Timeline
from causelab.models import contingency, events
from causelab.models.detector import Detector, Trial

LOOKS = 24
MOST_TURNS = 60
MOST_AT_ONCE = 4
LEAD_IN = 1.5
SHORTEST_LIGHT = 0.4

Letter = Annotated[str, Field(pattern=r"^[A-Z]$")]
_TURN = re.compile(r"([A-Z]*)(?:-|(\+)(\d+(?:\.\d+)?)?)")


class Turn(NamedTuple):
    """The blocks set down together, and the seconds until the detector goes off, if it does."""

    blocks: str
    delay: float | None


class Demonstration(Declared):
    """Some blocks, and what happens as they are tried on the detector."""

    blocks: list[Letter] = Field(["A", "B"], min_length=1, max_length=12)
    """A capital letter for each block. Participants never see these: each block gets a random
    look, place and label, and `{A.name}` in the wording is block A's label."""
    first_block: int = Field(1, ge=1, le=LOOKS)
    """Each person has a shuffled box of 24 blocks, and the scene takes its own from this number
    on. Use the same number for the same blocks, and a later one for new blocks."""
    sequence: str = Field("", max_length=1000)
    """Up to 60 turns, such as `A+ B- AB+`: the blocks set down, then whether the detector goes
    off. `A+1.5` goes off after 1.5 seconds. With no letters, the detector is empty for the turn, so
    `+` goes off by itself. With no turns, the scene is a still."""
    shuffle: bool = False
    """Whether each person gets the turns in a random order."""
    delay: float = Field(0, ge=0, le=30)
    """Seconds from the start of a turn to the detector going off, unless the turn says."""
    hold: float = Field(1.8, ge=0.5, le=60)
    """Seconds for which the blocks stay on the detector."""
    light: float | None = Field(None, ge=SHORTEST_LIGHT, le=60)
    """Seconds for which the light stays on; by default, until the blocks lift."""
    pause: float = Field(2, ge=1.6, le=60)
    """Seconds between turns."""
    jitter: float = Field(0, ge=0, le=60)
    """Up to this many seconds are added to each pause, at random."""
    tone: bool = True
    """Whether a tone sounds with the light."""
    trays: list[Annotated[str, Field(max_length=24)]] = Field([], max_length=2)
    """The words on two trays, for blickets and for the rest. Each block is then tried once, alone,
    and sorted."""
    labels: list[Annotated[str, Field(min_length=1, max_length=2)]] = Field(
        list("ABCDEFGHJKLMNPQRSTUVWXYZ"), min_length=LOOKS, max_length=LOOKS
    )
    """The 24 different labels, of one or two characters, that blocks may get."""
    description: str = Field("Blocks are tried on a detector, which may light up.", max_length=500)
    """What the scene shows, for people who cannot see it."""

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        if len({*self.blocks}) < len(self.blocks) or len({*self.labels}) < LOOKS:
            raise ValueError("a block or a label is listed twice; make each different")
        if self.first_block > (last := LOOKS + 1 - len(self.blocks)):
            raise ValueError(f"the box has {LOOKS} blocks; make first_block {last} or less")
        tried = sorted(turn.blocks for turn in self.turns())
        if self.trays and (len(self.trays) != 2 or tried != sorted(self.blocks)):
            raise ValueError("sorting needs two trays, and a sequence with each block once, alone")
        return self

    def turns(self) -> list[Turn]:
        """The sequence, as written."""
        words = self.sequence.replace("−", "-").replace("–", "-").split()
        if len(words) > MOST_TURNS:
            raise ValueError(f"the sequence has {len(words)} turns; use up to {MOST_TURNS}")
        return [self._turn(word) for word in words]

    def _turn(self, word: str) -> Turn:
        if not (parts := _TURN.fullmatch(word)):
            raise ValueError(f"'{word}' in the sequence is no turn; write it like AB+, B- or A+1.5")
        blocks, activated, delay = parts.groups()
        if strangers := {*blocks} - {*self.blocks}:
            raise ValueError(f"'{word}' in the sequence uses {min(strangers)}; add it to `blocks`")
        if not len({*blocks}) == len(blocks) <= MOST_AT_ONCE:
            raise ValueError(f"in the turn '{word}', use up to {MOST_AT_ONCE} blocks, each once")
        if not activated:
            return Turn(blocks, None)
        turn = Turn(blocks, seconds := float(delay or self.delay))
        if (needed := round(seconds + (self.light or SHORTEST_LIGHT), 6)) > self.hold:
            raise ValueError(f"the turn '{word}' cannot fit; make `hold` {needed:g} or more")
        return turn


class Settings(Declared):
    """What the models believe about blocks and the detector."""

    base_rate: float | None = Field(None, gt=0, lt=1)
    """The probability that a block is a blicket; by default, the share of blickets in a sorting
    trial that is `given`, or else 0.5."""
    strength: float = Field(0.9, gt=0, le=1)
    """The probability that a blicket sets the detector off."""
    background: float = Field(0, ge=0, lt=1)
    """The probability that the detector goes off by itself during a turn."""
    chain: ChainSettings = ChainSettings()
    """The chain model's priors. It makes no prediction for more than 6 blocks."""


class Rating(Declared):
    """A question about whether one block is a blicket."""

    block: Letter
    """The block's letter in the scene's `blocks`."""


def build(scene: Demonstration, context: Context) -> Stimulus:
    """Deal this person's blocks, and time the turns."""
    box = Random(f"{context.seed} blocks")
    dealt = list(zip(box.sample(range(LOOKS), LOOKS), box.sample(scene.labels, LOOKS), strict=True))
    own = dict(zip(scene.blocks, dealt[scene.first_block - 1 :], strict=False))
    ids = {block: str(look) for block, (look, _) in own.items()}
    row = [{"id": str(look), "look": look, "label": label} for look, label in own.values()]
    Random(f"{context.seed} places {scene.first_block}").shuffle(row)
    turns = scene.turns()
    if scene.shuffle:
        context.random.shuffle(turns)
    # Left to right, so that the order of the events says nothing about the blocks' roles.
    places = [str(block["id"]) for block in row]
    placed = [sorted((ids[block] for block in turn.blocks), key=places.index) for turn in turns]
    happenings: list[Event] = []
    now = LEAD_IN
    for turn, blocks in zip(turns, placed, strict=True):
        _add_turn(happenings, scene, now, blocks, turn.delay)
        now += scene.hold + scene.pause + context.random.uniform(0, scene.jitter)
    timeline = Timeline(
        scene="detector",
        duration=round(now, 3) if turns else 0,
        description=scene.description,
        setting={"blocks": row, "trays": scene.trays},
        events=happenings,
    )
    outcomes = [[on, turn.delay is not None] for turn, on in zip(turns, placed, strict=True)]
    names = {block: label for block, (_, label) in own.items()}
    roles = {name: block for block, name in ids.items()}
    return Stimulus(timeline, {"roles": roles, "turns": outcomes}, names)


def _add_turn(
    happenings: list[Event],
    scene: Demonstration,
    start: float,
    blocks: list[str],
    delay: float | None,
) -> None:
    def add(kind: str, after: float, **fields: object) -> None:
        time = round(round(start, 3) + after, 6)
        happenings.append(Event.model_validate({"kind": kind, "time": time, **fields}))

    for block in blocks:
        add("enter", 0, object=block)
    if delay is not None:
        add("effect", delay, anchor=len(happenings) - 1 if blocks else None, tone=scene.tone)
        add("rest", delay + scene.light if scene.light else scene.hold)
    for block in blocks:
        add("leave", scene.hold, object=block, detail=f"{delay is None:d}" if scene.trays else None)


def _is_sorting(seen: Seen[Settings]) -> bool:
    return bool(seen.timeline.setting["trays"])


def _evidence(seen: Seen[Settings]) -> list[Seen[Settings]]:
    """This trial and those that it carries on from. A sorting only teaches the base rate."""
    return [*(earlier for earlier in seen.given if not _is_sorting(earlier)), seen]


def _trials(scenes: Sequence[Seen[Settings]]) -> list[Trial]:
    return [Trial(*turn) for scene in scenes for turn in scene.facts["turns"]]


def _rated(seen: Seen[Settings], ratings: Sequence[Rating]) -> list[str]:
    ids = {block: name for name, block in seen.facts["roles"].items()}
    for rating in ratings:
        if rating.block not in ids:
            with at("about", "block"):
                raise Refusal(unknown("block", rating.block, ids))
    return [ids[rating.block] for rating in ratings]


def _noisy_or(seen: Seen[Settings], ratings: Sequence[Rating]) -> list[Prediction]:
    settings, rated, trials = seen.settings, _rated(seen, ratings), _trials(_evidence(seen))
    sorting = _trials([earlier for earlier in seen.given if _is_sorting(earlier)])
    share = sum(trial.activated for trial in sorting) / len(sorting) if sorting else 0.5
    detector = Detector(settings.base_rate or share, settings.strength, settings.background)
    with refusing():
        posterior = detector.posterior(sorted({*rated}.union(*(t.blocks for t in trials))), trials)
    return [Prediction.probability(posterior[block]) for block in rated]


def _chain(seen: Seen[Settings], ratings: Sequence[Rating]) -> Sequence[Prediction | None]:
    rated = _rated(seen, ratings)
    played = [episode_of(scene.timeline) for scene in _evidence(seen) if scene.timeline.duration]
    blocks = dict.fromkeys([*rated, *(block for e in played for block in e.entries)], ())
    if len(blocks) > events.MAX_OBJECTS:
        return [None] * len(rated)
    episodes = [events.Episode({**blocks, **e.entries}, e.effects, e.end) for e in played]
    with refusing():
        support = events.support(episodes, seen.settings.chain.priors()) if episodes else {}
    return [Prediction.log_odds(support.get(block, 0)) for block in rated]


def _delta_p(seen: Seen[Settings], ratings: Sequence[Rating]) -> list[Prediction | None]:
    # The empty, silent detector at the start counts as a turn, or a block that is on the detector
    # in every turn would have nothing to be compared with.
    trials = [Trial((), False), *_trials(_evidence(seen))]
    predictions: list[Prediction | None] = []
    for block in _rated(seen, ratings):
        cases = [(block in trial.blocks, trial.activated) for trial in trials]
        cells = [cases.count((on, lit)) for on in (True, False) for lit in (True, False)]
        value = contingency.delta_p(contingency.Table(*cells))
        prediction = Prediction(value, "difference in probability", max(value, 0))
        predictions.append(None if math.isnan(value) else prediction)
    return predictions


paradigm = Paradigm(
    summary="Blocks are set on a detector, which lights up or stays off.",
    parameters=Demonstration,
    settings=Settings,
    about=Rating,
    events={
        "enter": "A block lands on the detector.",
        "leave": "A block lifts off the detector.",
        "effect": "The detector goes off.",
        "rest": "The detector's light goes out.",
    },
    build=build,
    models=[
        Model(
            "noisy-or",
            "Trial-based Bayes",
            "Weighs every set of blickets by how well it explains each turn, ignoring the timing.",
            _noisy_or,
        ),
        Model(
            "chain",
            "Chain model",
            "Weighs how well each block explains just when the detector went off.",
            _chain,
        ),
        Model(
            "delta-p",
            "Delta-P",
            "Compares how often the detector goes off with a block and without it.",
            _delta_p,
        ),
    ],
)

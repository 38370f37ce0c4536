"""Simulated people: records such as a browser would send, with answers that follow a lead."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random

from causelab.app.errors import Refusal
from causelab.app.studies.declared import as_text
from causelab.app.studies.plan import Step
from causelab.app.studies.questions import Choice, Percent, Question, Ranged, Text
from causelab.app.studies.records import Answer, Record, Viewing
from causelab.app.studies.timeline import Timeline

REFRESH_RATES = (60, 60, 60, 75, 120, 144)
JITTER = 0.0002


@dataclass(frozen=True)
class Noise:
    """How far people stray from their model."""

    sd: float = 20
    """The SD of a rating, as a percentage of its scale. Half its variance is the person's own."""
    lapse: float = 30
    """The percentage of categorical answers that are picked at random."""

    def __post_init__(self) -> None:
        if not (0 <= self.sd <= 100 and 0 <= self.lapse <= 100):
            raise Refusal("The SD must be a number from 0 to 100, and so must the lapses.")

    @property
    def each_part(self) -> float:
        """The SD of a person's bias, and of an answer about it, as a share of the scale."""
        return self.sd / 100 / math.sqrt(2)


@dataclass(frozen=True)
class Lead:
    """What an answer follows: a model's belief and category, or published counts."""

    belief: float | None = None
    category: str | None = None
    counts: Mapping[str, int] = field(default_factory=dict)


class SimulatedPerson:
    """One person, with a display and a bias of their own."""

    def __init__(self, random: Random, noise: Noise) -> None:
        self.random, self.noise = random, noise
        self.refresh_hz = random.choice(REFRESH_RATES)
        self.bias = random.gauss()

    def record(self, step: Step, leads: Mapping[str, Lead]) -> Record:
        """Watch a step and answer it. A check is passed, and an optional aside is left blank."""
        played = step.played
        viewing = self.watch(played) if played and played.duration else None
        answers = [
            None
            if question.optional and question.id not in leads
            else Answer(
                typed=self._typed(question, leads.get(question.id, Lead())),
                rt_ms=round(1000 + self.random.lognormvariate(7.5, 0.5), 1),
            )
            for question in step.questions
        ]
        thinking = max((answer.rt_ms or 0 for answer in answers if answer), default=3000)
        duration = thinking + (1000 * viewing.ended if viewing else 0)
        return Record(answers=answers, viewing=viewing, gap_ms=0, duration_ms=round(duration, 1))

    def watch(self, timeline: Timeline) -> Viewing:
        """Play a timeline on this person's display, with no dropped frame."""
        events, hz = timeline.events, self.refresh_hz

        def frame_of(index: int) -> int:
            event = events[index]
            if event.anchor is None:
                return round(event.time * hz)
            return frame_of(event.anchor) + round((event.time - events[event.anchor].time) * hz)

        frames = [max(frame_of(index), 0) for index in range(len(events))]
        times = {n: round(n / hz + self.random.uniform(0, JITTER), 6) for n in frames}
        ended = max([timeline.duration, *times.values()])
        presses: list[float] = []
        if game := timeline.game:
            effects = [times[n] for n, e in zip(frames, events, strict=True) if e.kind == "effect"]
            counted = effects[: game.count]
            presses = [round(max(t - self.random.uniform(0, game.window), 0), 3) for t in counted]
            ended = min(ended, max([game.not_before, *counted]) + 1 / hz)
        gap = round(1000 / hz, 2)
        return Viewing(
            shown=[times[n] if times[n] <= ended else None for n in frames],
            frame_gaps_ms=[gap if times[n] <= ended else None for n in frames],
            ended=ended,
            refresh_hz=hz,
            longest_gap_ms=gap,
            presses=presses,
        )

    def _typed(self, question: Question, lead: Lead) -> str:
        if isinstance(question, Choice):
            category = question.correct or self._category(question, lead)
            return str(question.categories.index(category))
        if isinstance(question, Text):
            code = self._category(question, lead) if question.codes else "no code"
            return f"Simulated answer: {code}"
        if isinstance(question, Percent) and question.bands:
            if lead.counts:
                return self._percent_in(question, self._category(question, lead))
            if lead.belief is None or self._lapses():
                return self._percent_in(question, self.random.choice(question.categories))
            return f"{100 * lead.belief:.1f}%"
        stray = (self.bias + self.random.gauss()) * self.noise.each_part
        share = min(max((0.5 if lead.belief is None else lead.belief) + stray, 0), 1)
        if isinstance(question, Ranged):
            steps = round(share * (question.max - question.min) / question.step)
            return as_text(min(question.min + steps * question.step, question.max))
        return f"{100 * share:.0f}%"

    def _lapses(self) -> bool:
        return 100 * self.random.random() < self.noise.lapse

    def _category(self, question: Question, lead: Lead) -> str:
        if lead.counts:
            return self.random.choices(list(lead.counts), list(lead.counts.values()))[0]
        if lead.belief is None or self._lapses():
            return self.random.choice(question.categories)
        first, *others = question.categories
        believed = (
            first if self.random.random() < lead.belief else self.random.choice(others or [first])
        )
        return lead.category or believed

    def _percent_in(self, question: Percent, category: str) -> str:
        """A round percentage in a category: its bands' edges, or else any whole number."""
        edges = [edge for band in question.bands for edge in (band.min, band.max)]
        fitting = [n for n in (*range(101), *edges) if question.categorise(n) == category]
        return f"{as_text(self.random.choice(fitting or edges))}%"


def simulated_code(typed: str) -> str:
    """The code that a simulated person's free text was written to get."""
    return typed.rpartition(": ")[2]

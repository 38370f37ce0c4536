"""Coding free text: two raters, blind to condition and to each other, and an adjudicator."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from sqlalchemy import Connection

from causelab.app.errors import Conflict, NotFound, Refusal
from causelab.app.runs import Selection
from causelab.app.store import audit, codes, participants, runs
from causelab.app.store.codes import Coded, Key, Pile, Seat
from causelab.app.store.database import Database
from causelab.app.studies.design import Design
from causelab.app.studies.mistakes import unknown
from causelab.app.studies.questions import Text
from causelab.app.studies.script import every_step


@lru_cache(maxsize=64)
def coded_questions(design: Design) -> dict[tuple[str, str], Text]:
    """The study's questions that raters code, by their step's id and their own."""
    return {
        (scripted.step.id, question.id): question
        for scripted in every_step(design)
        for question in scripted.step.questions
        if isinstance(question, Text) and question.codes
    }


def pile_of(selection: Selection) -> Pile:
    """The answers that raters code."""
    return Pile(selection.run.id, selection.source, coded_questions(selection.run.design))


def question_of(connection: Connection, answer: Coded) -> Text:
    """An answer's question, from its person's own plan, as the rubric may be theirs alone."""
    plan = participants.plans_of(connection, [answer.participant_id])[answer.participant_id]
    questions = plan[answer.step].questions
    return next(q for q in questions if q.id == answer.question and isinstance(q, Text))


def own_code(answer: Coded, rater: str) -> str | None:
    """The code that this rater gave."""
    return {answer.first_rater: answer.first, answer.second_rater: answer.second}.get(rater)


def give_code(database: Database, selection: Selection, key: Key, rater: str, code: str) -> None:
    """Store a rater's code. They may change only their last, so that it stays independent."""
    with database.write() as connection:
        answer = _locked(connection, selection, key, code)
        if (given := own_code(answer, rater)) == code:
            return
        if given and answer.adjudicated:
            raise Conflict("That answer has been adjudicated, so your code stands.")
        if given and codes.last_of(connection, pile_of(selection), rater) != key:
            raise Conflict("Only your last code can be changed, so that one stands.")
        if not given and answer.second:
            raise Conflict("Two other raters coded that answer first, so it did not need yours.")
        seat: Seat = "first" if answer.first_rater in (None, rater) else "second"
        codes.put(connection, key, seat, rater, code)


def adjudicate(database: Database, selection: Selection, key: Key, actor: str, code: str) -> None:
    """Settle an answer on which the raters differ. Both of their codes stay."""
    with database.write() as connection:
        answer = _locked(connection, selection, key, code)
        if answer.second in (None, answer.first):
            raise Conflict("Only an answer on which two raters differ can be adjudicated.")
        codes.put(connection, key, "adjudicator", actor, code)
        reference = participants.by_ids(connection, [key[0]])[0].reference
        audit.log(connection, actor, "adjudicate", reference, answer.question)


def _locked(connection: Connection, selection: Selection, key: Key, code: str) -> Coded:
    runs.touch(connection, selection.run.id)
    if not (answer := codes.answer(connection, pile_of(selection), key)):
        raise NotFound("That answer is no longer there. Its participant may have withdrawn.")
    if code not in (offered := question_of(connection, answer).categories):
        raise Refusal(unknown("code", code, offered))
    return answer


@dataclass(frozen=True)
class Agreement:
    """How well two raters agree on one question, before any adjudication."""

    question: str
    raters: tuple[str, str]
    pairs: Mapping[tuple[str, str], int]
    """How many answers got each pair of codes, in the order of `raters`."""

    @property
    def answers(self) -> int:
        """How many answers both coded."""
        return sum(self.pairs.values())

    @property
    def agreed(self) -> int:
        """How many they coded alike."""
        return sum(count for (one, other), count in self.pairs.items() if one == other)

    @property
    def kappa(self) -> float | None:
        """Cohen's kappa; none while both have only ever given one and the same code."""
        ones: Counter[str] = Counter()
        others: Counter[str] = Counter()
        for (one, other), count in self.pairs.items():
            ones[one] += count
            others[other] += count
        by_chance = sum(ones[code] * others[code] for code in ones)
        room = self.answers**2 - by_chance
        return (self.answers * self.agreed - by_chance) / room if room else None


@dataclass(frozen=True)
class Progress:
    """How far a pile has been coded."""

    tally: Sequence[Coded]

    @property
    def stages(self) -> Counter[str]:
        """How many answers are `uncoded`, coded `once`, `disputed` and `settled`."""
        stages: Counter[str] = Counter()
        for row in self.tally:
            stage = "disputed" if row.second else "once" if row.first else "uncoded"
            stages["settled" if row.final else stage] += row.answers
        return stages

    def done_by(self, rater: str) -> int:
        """How many answers this rater has coded."""
        return sum(row.answers for row in self.tally if own_code(row, rater))

    def left_for(self, rater: str) -> int:
        """How many they can still code."""
        return sum(row.answers for row in self.tally if not (row.second or own_code(row, rater)))

    @property
    def agreements(self) -> list[Agreement]:
        """The agreement of each pair of raters, whichever of them came to an answer first."""
        tables: dict[tuple[str, tuple[str, str]], Counter[tuple[str, str]]] = defaultdict(Counter)
        for row in self.tally:
            if row.second:
                one, other = sorted([(row.first_rater, row.first), (row.second_rater, row.second)])
                tables[row.question, (one[0], other[0])][one[1], other[1]] += row.answers
        return [Agreement(*key, tables[key]) for key in sorted(tables)]


def progress_of(connection: Connection, selection: Selection) -> Progress:
    """How far one source's answers have been coded."""
    return Progress(codes.tally(connection, pile_of(selection)))

"""Finding a mistake's line, through any placeholders that brought the faulty value there."""

import re
import tomllib
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from causelab.app.studies.declared import Where, as_text, matches
from causelab.app.studies.mistakes import Mistake, Place, StudyError
from causelab.app.studies.placeholders import DEEPEST, PLACEHOLDER
from causelab.app.studies.positions import positions

MOST_SHOWN = 20
_NAMED = re.compile(r"(?<!\w)'([^']+)'|`([^`]+)`")


@contextmanager
def with_lines(text: str) -> Iterator[None]:
    """Give each mistake raised inside its line in this valid TOML."""
    try:
        yield
    except StudyError as error:
        file = _File(text)
        found = dict.fromkeys(file.locate(mistake) for mistake in error.mistakes)
        first = sorted(found, key=lambda mistake: mistake.line or 0)[:MOST_SHOWN]
        raise StudyError(*map(_with_condition, first)) from None


def _with_condition(mistake: Mistake) -> Mistake:
    where = f" (in the condition {mistake.condition})" if mistake.condition else ""
    return Mistake(mistake.place, mistake.message + where, mistake.line)


def walk(value: Any, place: Place = ()) -> Iterator[tuple[Place, Any]]:
    """A value and everything in it, each with its place."""
    yield place, value
    for key, part in _parts(value).items():
        yield from walk(part, (*place, key))


def _parts(value: Any) -> Mapping[Any, Any]:
    if isinstance(value, list):
        return dict(enumerate(value))
    return value if isinstance(value, dict) else {}


@dataclass(frozen=True)
class _Stop:
    """A place in the file, and the first placeholder on the way there with its own place."""

    place: Place
    through: tuple[str, Place] | None = None

    def then(self, key: str | int) -> "_Stop":
        return replace(self, place=(*self.place, key))


class _File:
    def __init__(self, text: str) -> None:
        self.text = text
        self.spans = positions(text)
        self.written = dict(walk(tomllib.loads(text)))
        self.definitions: dict[object, list[Place]] = defaultdict(list)
        for place in self.written:
            in_values = place[:1] == ("values",) and len(place) > 2
            if (in_values or place[-3:-2] == ("rows",)) and isinstance(place[-2], int):
                self.definitions[place[-1]].append(place)

    def locate(self, mistake: Mistake) -> Mistake:
        values, stop = mistake.values or {}, _Stop(())
        for key in mistake.place:
            stop = self.resolved(stop, values)
            if stop.then(key).place in self.written:
                stop = stop.then(key)
        message = mistake.message
        words = [*map("".join, _NAMED.findall(message.partition("did you mean")[0]))]
        named = filter(None, (self.naming(word, stop, values) for word in words))
        stop = next(named, None) or self.resolved(stop, values)
        if stop.through:
            name, use = stop.through
            message += f" (line {self.line(use, name)} takes it as {{{name}}})"
        line = self.line(stop.place, words[0] if words else "")
        return replace(mistake, message=message, line=line)

    def resolved(self, stop: _Stop, values: Mapping[str, Any]) -> _Stop:
        """Where a value that is one placeholder was really written."""
        for _ in range(DEEPEST):
            value = self.written[stop.place]
            whole = PLACEHOLDER.fullmatch(value) if isinstance(value, str) else None
            if not (whole and (source := self.source(whole[1], stop, values))):
                break
            stop = source
        return stop

    def source(self, name: str, use: _Stop, values: Mapping[str, Any]) -> _Stop | None:
        """The definition that gave a name its value: one in the nearest block, else the last."""
        step = use.through[1] if use.through else use.place
        same = [p for p in self.definitions[name] if self.written[p] == values.get(name)]
        chosen = [p for p in same if p[0] == "steps" and p[:-3] == step[: len(p) - 3]] or [
            p for p in same if p[0] == "values" and matches(self.when(p), values)
        ]
        return _Stop(chosen[-1], use.through or (name, use.place)) if chosen else None

    def when(self, place: Place) -> Where:
        where: Where = self.written[place[:2]].get("when", {})
        return where

    def naming(self, word: str, start: _Stop, values: Mapping[str, Any]) -> _Stop | None:
        """The nearest key, value or placeholder under a place that is the word a message quotes."""
        queue, met = deque([start] if start.place else []), set()
        while queue:
            stop = queue.popleft()
            if stop.place in met:
                continue
            met.add(stop.place)
            value = self.written[stop.place]
            if stop.place[-1] == word:
                return self.resolved(stop, values)
            if parts := _parts(value):
                queue += map(stop.then, parts)
            elif as_text(value) == word or _use_of(word).search(str(value)):
                return stop
            else:
                names = dict.fromkeys(PLACEHOLDER.findall(str(value)))
                queue += filter(None, (self.source(name, stop, values) for name in names))
        return None

    def line(self, place: Place, word: str) -> int | None:
        """A place's line or, in a long text, the line that has the word as a placeholder."""
        if not (span := self.spans.get(place)):
            return None
        used = isinstance(self.written[place], str) and _use_of(word).search(
            self.text, span.start, span.end
        )
        return self.text.count("\n", 0, used.start() if used else span.start) + 1


def _use_of(word: str) -> re.Pattern[str]:
    return re.compile(rf"\{{{re.escape(word)}(\.name)?\}}")

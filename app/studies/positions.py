"""Where each key and list item stands in a TOML text, which the parser does not tell."""

import re
import tomllib
from collections import Counter
from dataclasses import dataclass

from causelab.app.studies.mistakes import Place

_STRING = r"""  "(?:[^"\\\n]|\\.)*+"  |  '[^'\n]*+'  """
KEY_PART = rf"[ \t]*+ (?: [\w-]++ | {_STRING} ) [ \t]*+"
_KEY = re.compile(rf"{KEY_PART} (?: \. {KEY_PART} )*+", re.VERBOSE)
_SCALAR = re.compile(
    rf"""  "{{3}} (?: [^"\\] | \\. | "(?!"") )*+ "{{3,5}}  |  '{{3}} .*? '{{3,5}}
        |  {_STRING}  |  [^,\]}}\n\#]+  """,
    re.VERBOSE | re.DOTALL,
)
_BETWEEN = re.compile(r"(?:[\s,=]|#.*)*+")


@dataclass(frozen=True)
class Span:
    """A value's characters, or the header or key that first names a table."""

    start: int
    end: int


def positions(text: str) -> dict[Place, Span]:
    """The span of everything in a text that is known to be valid TOML."""
    return _Reader(text).document()


class _Reader:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self.spans: dict[Place, Span] = {}
        self.lengths: Counter[Place] = Counter()

    def document(self) -> dict[Place, Span]:
        table: Place = ()
        while following := self.peek():
            if following == "[":
                table = self.header()
            else:
                self.value(self.key(table))
        return self.spans

    def peek(self) -> str:
        self.take(_BETWEEN)
        return self.text[self.at : self.at + 1]

    def take(self, pattern: re.Pattern[str]) -> Span:
        found = pattern.match(self.text, self.at)
        assert found
        self.at = found.end()
        return Span(*found.span())

    def header(self) -> Place:
        start = self.at
        brackets = 2 if self.text.startswith("[[", start) else 1
        self.at += brackets
        place = self.key(())
        self.at += brackets
        if brackets == 2:
            self.lengths[place] += 1
            place += (self.lengths[place] - 1,)
        self.spans[place] = Span(start, self.at)
        return place

    def key(self, place: Place) -> Place:
        span = self.take(_KEY)
        nested = tomllib.loads(f"{self.text[span.start : span.end]} = 0")
        while nested:
            if place in self.lengths:
                place += (self.lengths[place] - 1,)
            ((name, nested),) = nested.items()
            place += (name,)
            self.spans.setdefault(place, span)
        return place

    def value(self, place: Place) -> None:
        opening, start = self.peek(), self.at
        if opening in "[{":
            self.at += 1
            index = 0
            while self.peek() not in "]}":
                self.value((*place, index) if opening == "[" else self.key(place))
                index += 1
            self.at += 1
        else:
            self.take(_SCALAR)
        self.spans[place] = Span(start, self.at)

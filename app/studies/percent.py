"""Reading a chance as people type it."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

_SIGNS = str.maketrans("\u066b\u066c\u066a\u2044", ".,%/")
_NUMBER = r"(?:\d+(?:[.,]\d+)?|[.,]\d+)"
_THOUSANDS = r"[1-9]\d{0,2}(?:[., ]\d{3})+"
_HEDGE = r"(?:about|around|roughly|approx(?:\.|imately)?|[~≈])? ?"
_TAIL = r"(?: chance)?\.?"
_PERCENT = re.compile(rf"{_HEDGE}(% ?)?({_NUMBER}) ?(%|per ?cent|pct)?{_TAIL}")
_FRACTION = re.compile(
    rf"{_HEDGE}({_THOUSANDS}|{_NUMBER}) ?(?:/|in|out of|of) ?({_THOUSANDS}|{_NUMBER}){_TAIL}"
)
LONGEST = 40


@dataclass(frozen=True)
class Reading:
    """The percentage meant, or None with any `choices` to put to the person."""

    value: float | None
    choices: tuple[str, ...] = ()


def read_percent(typed: str) -> Reading:
    """Read `25`, `25 %`, `25,4`, `1/4` or `1 in 4`. A bare `0.25` could mean two things.

    >>> read_percent("1 in 4")
    Reading(value=25.0, choices=())
    >>> read_percent("0.25")
    Reading(value=None, choices=('25%', '0.25%'))
    """
    text = " ".join(unicodedata.normalize("NFKC", typed).translate(_SIGNS).lower().split())
    if len(text) > LONGEST:
        return Reading(None)
    if fraction := _FRACTION.fullmatch(text):
        part, whole = map(_count, fraction.groups())
        return Reading(100 * part / whole if whole and part <= whole else None)
    if not (percent := _PERCENT.fullmatch(text)):
        return Reading(None)
    value = Decimal(percent[2].replace(",", "."))
    if 0 < value < 1 and not (percent[1] or percent[3]):
        return Reading(None, (f"{(100 * value).normalize():f}%", f"{value:f}%"))
    return Reading(float(value) if value <= 100 else None)


def _count(text: str) -> float:
    grouped = re.fullmatch(_THOUSANDS, text)
    return float(re.sub(r"\D", "", text) if grouped else text.replace(",", "."))

"""Reads a log of events: the columns `time` (seconds), `event` and, optionally, `episode`."""

import unicodedata
from pathlib import Path
from typing import NamedTuple

from causelab.app.errors import Refusal
from causelab.app.plumbing.tabular import Row, read_file
from causelab.models.events import BACKGROUND, MAX_OBJECTS, Episode

MAX_EVENTS = 10_000
LATEST = 1e12
EFFECT, END = "effect", "end"
ALIASES = dict.fromkeys(["time_s", "time_sec", "time_seconds", "seconds"], "time")


class _Event(NamedTuple):
    time: float
    name: str
    row: Row


def read_log(path: Path) -> dict[str, Episode]:
    """The episodes by name, in numerical order if they are numbered, else as they come."""
    rows = read_file(path, required=["time", "event"], aliases=ALIASES)
    if not rows:
        raise Refusal(f"{path.name} has no events. Add a row for each, below the header.")
    if len(rows) > MAX_EVENTS:
        raise rows[MAX_EVENTS].refusal(f"a log holds at most {MAX_EVENTS:,} events. Shorten it.")
    has_episodes = any(row["episode"] for row in rows)
    episodes: dict[str, list[_Event]] = {}
    objects = set()
    for row in rows:
        event = _event(row)
        if event.name not in (EFFECT, END):
            objects.add(event.name)
        if len(objects) > MAX_OBJECTS:
            raise row.refusal(
                f"{event.name[:40]!r} is object number {len(objects)}, and a log holds at most "
                f"{MAX_OBJECTS}. Check the spelling, or leave some objects out."
            )
        if has_episodes and not row["episode"]:
            raise row.refusal("episode is empty. Name the episode in every row, or in none.")
        episodes.setdefault(_episode_name(row), []).append(event)
    if not objects:
        raise Refusal(
            f"{path.name} has no object. Add a row with its name for each of its entries."
        )
    order = list(episodes)
    if all(name.isdecimal() for name in order):
        order.sort(key=lambda name: (len(name), name))
    spellings = _spellings(rows)
    return {name: _episode(episodes[name], spellings) for name in order}


def _spellings(rows: list[Row]) -> dict[str, str]:
    """Names keep their capitals, unless the log shows that it is careless of letter case."""
    written = {_tidy(row["event"]) for row in rows}
    spellings = {name.lower(): name for name in written}
    careful = all(spellings.get(word, word) == word for word in (EFFECT, END))
    return spellings if careful and len(spellings) == len(written) else {}


def _event(row: Row) -> _Event:
    time, name = row.number("time"), _tidy(row["event"]).lower()
    if not 0 <= time <= LATEST:
        raise row.refusal(
            f"time is {row['time']}. Give seconds from the episode's start, from 0 to {LATEST:g}."
        )
    if not name:
        raise row.refusal(f"event is empty. Write an object's name, {EFFECT} or {END}.")
    if name == BACKGROUND:
        raise row.refusal(f"no object may be called {BACKGROUND}. Rename it, or write {EFFECT}.")
    return _Event(time, name, row)


def _tidy(name: str) -> str:
    """A name without the differences that nobody means: spacing, Unicode forms, a full stop."""
    return " ".join(unicodedata.normalize("NFKC", name).split()).removesuffix(".")


def _episode_name(row: Row) -> str:
    """Spreadsheets write episode 1 as 1, 01 or 1.0."""
    name = _tidy(row["episode"]).lower()
    whole, _, fraction = name.replace(",", ".").partition(".")
    return (whole.lstrip("0") or "0") if whole.isdecimal() and not fraction.strip("0") else name


def _episode(events: list[_Event], spellings: dict[str, str]) -> Episode:
    times: dict[str, list[float]] = {}
    end = min((e for e in events if e.name == END), key=lambda e: e.time, default=None)
    for event in events:
        if end and event.time > end.time:
            raise event.row.refusal(
                f"{event.name[:40]} at {event.time:g} s comes after the end at {end.time:g} s "
                f"(row {end.row.line}). Correct a time, or give it an episode of its own."
            )
        times.setdefault(spellings.get(event.name, event.name), []).append(event.time)
    entries = {name: found for name, found in times.items() if name not in (EFFECT, END)}
    return Episode(entries, times.get(EFFECT, []), end.time if end else None)

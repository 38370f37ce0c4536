"""Plain words for the names that the tables use. Templates have this module as `words`."""

from collections.abc import Iterable, Mapping

from causelab.app.analysis.verdicts import ALPHA as ALPHA
from causelab.app.analysis.verdicts import FEWEST_PEOPLE as FEWEST_PEOPLE
from causelab.app.studies.declared import Level
from causelab.app.studies.design import Design
from causelab.app.studies.questions import Option

SOURCES = {
    "live": "People who took part through this run's link.",
    "imported": "Answers that were collected elsewhere and uploaded.",
    "simulated": "A program made these answers. They say nothing about real people.",
    "preview": "Researchers trying the study. They never count towards the target.",
}
WAYS_IN = {
    "live": ("settings", "Get the link, or preview the study"),
    "imported": ("data", "Import answers"),
    "simulated": ("settings", "Add simulated people"),
    "preview": ("settings", "Preview the study"),
}
"""The tab at which each source gets its people, and what to do there."""
RUN_STATES = {
    "draft": "Only previews can start it.",
    "open": "It is taking participants.",
    "paused": "Nobody new can start. Those who have started can finish.",
    "full": "Every condition has its people. It reopens if one is excluded.",
    "closed": "Nobody new can start. Those who have started can finish.",
}
STATUSES = {
    "working": "In progress",
    "timed-out": "Timed out",
    "failed-check": "Failed the check",
    "withdrawn": "Withdrawn",
    "excluded": "Excluded",
    "included": "Included",
}
DEPARTURES = {
    "no-consent": "did not consent",
    "incompatible-device": "had an unsuitable device",
    "screened-out": "found no place",
}
FLAGS = {
    "hidden": "The tab was hidden during a scene",
    "timing": "A delay was not shown as planned",
    "second-viewing": "A trial was started more than once",
    "focus-lost": "They left the window during a trial",
    "pasted": "An answer was pasted",
    "automated": "A program seems to have controlled the browser",
    "fast": "An answer came very quickly",
    "failed-check": "They failed a comprehension check",
    "late": "They finished after their place had lapsed",
}
PRESENTATIONS = {"animated": "Animated", "text": "Text alone", "crossed": "Half of the people each"}
ROLES = {
    "admin": "Everything, with accounts and the audit log",
    "researcher": "Runs, results, participants and data",
    "rater": "Only the coding page, blind to condition",
}


def levels(design: Design, of: Mapping[str, Level]) -> list[tuple[str, str]]:
    """The label of each factor that has a level here, and that of its level."""
    present = (factor for factor in design.factors if factor.name in of)
    return [(f.label or f.name.capitalize(), f.worded(of[f.name])) for f in present]


def group_heading(design: Design) -> str:
    """The factors whose levels a group's label gives, in the same order."""
    first = next(iter(design.groups.values()))
    return " · ".join(factor for factor, _ in levels(design, first)) or "Condition"


def groups(design: Design) -> dict[str, str]:
    """Each group's few words, by its id."""
    return {name: design.label_of(name) for name in design.groups}


def option_labels(options: Iterable[Option]) -> dict[str, str]:
    """Each option's wording, by its id."""
    return {option.id: option.label for option in options}


def count(how_many: int, noun: str) -> str:
    """A number with its noun, which takes an s in the plural."""
    return f"{how_many:,} {noun}{'' if how_many == 1 else 's'}"


def seconds(milliseconds: float | None) -> str:
    """A time in seconds, to a tenth."""
    return number(milliseconds and milliseconds / 1000, 1)


def number(value: float | None, decimals: int = 0) -> str:
    """A rounded number, or a dash for none."""
    return "–" if value is None else f"{value:z,.{decimals}f}"

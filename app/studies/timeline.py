"""What a scene draws, and when. `static/scenes/types.js` gives each scene's setting and events."""

from typing import Any, NamedTuple

from pydantic import BaseModel


class Event(BaseModel):
    """Something that happens in one frame."""

    kind: str
    time: float
    """Seconds from the scene's start."""
    object: str | None = None
    detail: str | None = None
    anchor: int | None = None
    """The index of the event, earlier or later, from which the player times this one. The browser
    sees it, so anchor uncaused effects too wherever anchors would tell what causes what."""
    caption: str | None = None
    """HTML that appears beside the scene."""
    tone: bool | None = None


class Game(BaseModel):
    """The "now" button: the scene ends after `count` counted presses, but not before a time."""

    count: int
    not_before: float
    window: float
    """Seconds early at which a press stops winning points."""


class Timeline(BaseModel):
    """A scene. All of it goes to the browser, so nothing in it may name a condition or a cause."""

    scene: str
    duration: float
    description: str
    setting: dict[str, Any] = {}
    events: list[Event] = []
    game: Game | None = None


class ShownEvent(NamedTuple):
    """An event that was shown, or a press, in seconds. Delays run from the event's anchor."""

    event: int
    kind: str
    object: str | None
    role: str | None
    anchor: int | None
    planned: float | None
    shown: float
    planned_delay: float | None
    shown_delay: float | None
    frame_gap_ms: float | None
    mistimed: bool

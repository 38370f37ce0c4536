"""How faithfully a step was shown and answered: its events' timing, and its flags."""

from collections.abc import Iterator, Sequence

from causelab.app.studies.analysis_plan import Flag
from causelab.app.studies.format import Quality
from causelab.app.studies.plan import Step
from causelab.app.studies.records import Record, failed_check
from causelab.app.studies.timeline import ShownEvent

CLOCK_SLACK = 0.001
LONG_FRAME = 1.5


def shown_events(step: Step, record: Record) -> Iterator[ShownEvent]:
    """Each event that was shown, then each press.

    A delay is mistimed if it is over half a frame plus 1 ms off its plan, or if either of its ends
    lies near a long frame, where the browser's own account of the time cannot be trusted.
    """
    viewing = record.viewing
    if not (viewing and step.timeline):
        return
    events, roles = step.timeline.events, step.facts.get("roles", {})
    frame = 1 / viewing.refresh_hz
    for index, (event, shown) in enumerate(zip(events, viewing.shown, strict=True)):
        if shown is None:
            continue
        planned_delay = shown_delay = None
        gap, mistimed = viewing.frame_gaps_ms[index], False
        if event.anchor is not None and (start := viewing.shown[event.anchor]) is not None:
            planned_delay = round(event.time - events[event.anchor].time, 6)
            shown_delay = round(shown - start, 6)
            longest = max(gap or 0, viewing.frame_gaps_ms[event.anchor] or 0) / 1000
            off = abs(shown_delay - planned_delay) > frame / 2 + CLOCK_SLACK
            mistimed = off or longest > LONG_FRAME * frame
        yield ShownEvent(
            index, event.kind, event.object, roles.get(event.object), event.anchor,
            event.time, shown, planned_delay, shown_delay, gap, mistimed,
        )  # fmt: skip
    for index, time in enumerate(viewing.presses, len(events)):
        yield ShownEvent(index, "press", None, None, None, None, time, None, None, None, False)


def flags(step: Step, record: Record, events: Sequence[ShownEvent], quality: Quality) -> list[Flag]:
    """What a researcher might want to know about how a step went."""
    answers = [answer for answer in record.answers if answer]
    times = [answer.rt_ms for answer in answers if answer.rt_ms is not None]
    watched = record.viewing is not None
    raised: dict[Flag, bool] = {
        "hidden": watched and record.hidden_ms > 0,
        "timing": any(event.mistimed for event in events),
        "second-viewing": step.kind == "trial" and record.viewings > 1,
        "focus-lost": step.kind == "trial" and record.focus_losses > 0,
        "pasted": any(answer.pasted for answer in answers),
        "automated": record.automated,
        "fast": step.kind == "trial" and any(time < quality.fastest_answer_ms for time in times),
        "failed-check": failed_check(step, record),
    }
    return [flag for flag, is_raised in raised.items() if is_raised]

"""The clock, as its own log and the pixels tell it."""

import pytest
from playwright.sync_api import expect

from causelab.app.analysis.quality import flags, shown_events
from causelab.app.studies.format import Quality

POND = 2
NARROW = {"width": 420, "height": 500}
# Notes the frames in which each splash and the explosion first colour their pixel.
PROBE = """() => {
  const canvas = document.querySelector("canvas");
  const ctx = canvas.getContext("2d");
  const white = ([r, g, b]) => Math.min(r, g, b) > 245;
  const spots = {
    "near-left": [338, 384, white],
    "near-right": [622, 384, white],
    effect: [480, 285, ([r, , b]) => r > 240 && b < 120],
  };
  const on = {};
  window.seen = [];
  display.observers.push((time) => {
    const scale = canvas.width / 960;
    for (const [name, [x, y, lit]] of Object.entries(spots)) {
      const now = lit(ctx.getImageData(x * scale, y * scale, 1, 1).data);
      if (now && !on[name]) seen.push([name, time / 1000]);
      on[name] = now;
    }
  });
}"""
STALL = """([at, ms]) => {
  const start = performance.now();
  let done = false;
  display.observers.push((time) => {
    if (!done && time - start >= at) display.stall(ms);
    done = time - start >= at;
  });
}"""
UNDRAWN = """() => {
  const ctx = document.querySelector("canvas").getContext("2d");
  let mark = "-";
  window.painted = "";
  ctx.setTransform = (...matrix) => {
    mark = "x";
    CanvasRenderingContext2D.prototype.setTransform.apply(ctx, matrix);
  };
  display.observers.push(() => {
    if (ctx.canvas.closest(".playing")) painted += mark;
    mark = "-";
  });
}"""
# Random trees of anchors, on displays of odd rates whose stamps jitter.
WORST_DELAY = """async () => {
  const main = document.querySelector("script[type=module]").src;
  const { schedule, usualGap } = await import(new URL("clock.js", main));
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  let worst = -1;
  for (let round = 0; round < 400; round++) {
    const frame = 1 / [30, 59.94, 60, 75, 90, 144, 165][round % 7];
    const events = Array.from({ length: 6 }, (_, i) => ({
      time: 0.5 + Math.floor(random() * 30) / 10,
      anchor: i ? Math.floor(random() * i) : undefined,
    }));
    const { shown, advance } = schedule(events.map((event) => ({ ...event })));
    const stamps = Array.from({ length: 900 }, (_, n) => n * frame + random() * 1e-4);
    const measured = usualGap(stamps.slice(1, 241).map((stamp, n) => stamp - stamps[n]));
    for (const stamp of stamps) advance(stamp, measured);
    events.forEach(({ time, anchor }, i) => {
      if (anchor === undefined) return;
      const [planned, got] = [time - events[anchor].time, shown[i] - shown[anchor]];
      worst = Math.max(worst, planned ? Math.abs(got - planned) - frame / 2 : Math.abs(got) && 1);
    });
  }
  return worst;
}"""


def at_the_pond(someone, url):
    someone.join(url).play_until(lambda step: "timeline" in step)
    return someone


def seen_by_probe(page, events):
    """When the pixels showed each event, counting from the first."""
    seen = page.evaluate("seen")
    assert len(seen) == len(events)
    times = []
    for event in events:
        first = next(sight for sight in seen if sight[0] == (event.object or event.kind))
        seen.remove(first)
        times.append(first[1])
    return [time - times[0] for time in times]


def watch(someone, stored):
    """Play the pond under the probe: the events as logged, and their times as seen."""
    someone.page.evaluate(PROBE)
    someone.do_step(POND)
    seen = seen_by_probe(someone.page, stored(someone).plan[POND].timeline.events)
    progress = stored(someone.finish())
    events = list(shown_events(progress.plan[POND], progress.records[POND]))
    assert seen == pytest.approx([event.shown - events[0].shown for event in events], abs=1e-5)
    return events, seen


@pytest.mark.parametrize("hz", [30, 60, 75, 144])
def test_the_pixels_show_each_delay_within_half_a_frame(hz, link, person, stored):
    someone = person(hz, paint=True, viewport=NARROW)
    events, seen = watch(at_the_pond(someone, link()), stored)

    anchored = [event for event in events if event.anchor is not None]
    assert sorted(event.planned_delay for event in anchored) == [-0.1, 0, 0.1, 1.1]
    for event in anchored:
        error = abs(seen[event.event] - seen[event.anchor] - event.planned_delay)
        assert error <= (0.5 / hz + 0.001 if event.planned_delay else 0)
        assert not event.mistimed


def test_a_stall_is_logged_as_seen_and_flagged_and_leaves_no_drift(link, person, stored):
    someone = at_the_pond(person(60, paint=True, viewport=NARROW), link())
    warm_up = 16 / 60
    someone.page.evaluate(STALL, [1000 * (warm_up + 1.25), 200])
    events, _ = watch(someone, stored)

    cause, effect, *later = events
    assert cause.shown > cause.planned + 0.1
    assert effect.shown_delay == pytest.approx(0.1, abs=1e-3)
    assert effect.mistimed
    assert [event.shown for event in later] == pytest.approx([e.planned for e in later], abs=1e-3)
    assert not any(event.mistimed for event in later)


@pytest.mark.parametrize("frames", [4, 5, 6, 7])
def test_after_a_stall_one_frame_is_left_out_but_never_an_event_s(frames, link, person, stored):
    someone = at_the_pond(person(60, paint=True, viewport=NARROW), link())
    someone.page.evaluate(STALL, [1000 * (16 / 60 + 1.19), 1000 * (frames + 0.5) / 60])
    someone.page.evaluate(UNDRAWN)
    watch(someone, stored)
    assert someone.page.evaluate("painted").strip("-").count("-") == 1


def test_any_tree_of_anchors_keeps_its_delays(link, page):
    page.goto(link())
    assert -0.01 < page.evaluate(WORST_DELAY) <= 0.001


@pytest.mark.parametrize(("rule", "viewings"), [("replay", 2), ("flag", 1)])
def test_a_hidden_tab_is_logged_and_follows_the_rule(rule, viewings, link, person, stored):
    someone = at_the_pond(person(30), link(top=f'quality.when_hidden = "{rule}"'))
    page = someone.page
    someone.start(pause_after=2.5)
    page.evaluate("display.setHidden(true), display.skip(20_000), display.setHidden(false)")
    page.evaluate("display.runUntil(Infinity)")
    if rule == "replay":
        expect(page.locator(".curtain")).to_contain_text("will start again")
        someone.start()
    someone.answer(POND)
    progress = stored(someone.finish())

    step, record = progress.plan[POND], progress.records[POND]
    assert record.viewings == viewings
    assert record.hidden_ms == pytest.approx(20_000, abs=2)
    assert record.viewing.shown == pytest.approx([e.time for e in step.timeline.events], abs=0.02)
    assert {"hidden", "focus-lost"} <= set(flags(step, record, [], Quality()))


def test_the_game_scores_the_first_press_before_each_explosion(link, person, stored):
    someone = person(10).join(link("pond-discovery"))
    position = someone.play_until(lambda step: "game" in step.get("timeline", {}))
    page, timeline = someone.page, someone.steps[position]["timeline"]
    rules = timeline["game"]
    effects = [event["time"] for event in timeline["events"] if event["kind"] == "effect"]
    origin = page.evaluate("performance.now()") + 1600
    someone.start(pause_after=0.1)
    wanted = [time - 0.5 for time in effects[: rules["count"]]]
    for number, time in enumerate(wanted):
        someone.run_until(origin + 1000 * time - 50)
        page.keyboard.press("Space") if number % 2 else page.click(".game button")
        page.keyboard.press("Space")
    page.evaluate("display.runUntil(Infinity)")
    someone.answer(position)
    viewing = stored(someone.finish()).records[position].viewing

    assert viewing.presses[::2] == viewing.presses[1::2] == pytest.approx(wanted, abs=0.21)
    kinds = [event["kind"] for event in timeline["events"]]
    shown = [time for kind, time in zip(kinds, viewing.shown, strict=True) if kind == "effect"]
    early = [effect - press for effect, press in zip(shown, viewing.presses[::2], strict=False)]
    points = sum(100 * (1 - seconds / rules["window"]) for seconds in early)
    assert viewing.points == pytest.approx(points, abs=rules["count"] / 2)
    last = max(shown[rules["count"] - 1], rules["not_before"])
    assert last < viewing.ended < last + 2


def test_captions_come_with_their_events_and_stay(link, person):
    someone = person().join(link("cab"))
    position = someone.play_until(lambda step: "timeline" in step)
    events = someone.steps[position]["timeline"]["events"]
    captions = someone.page.locator(".captions > *")
    assert captions.count() == 0
    someone.start(pause_after=1.6 + events[2]["time"] + 0.5)
    assert captions.count() == 3
    someone.page.evaluate("display.runUntil(Infinity)")
    someone.fill_in(position)
    assert [each.inner_html() for each in captions.all()] == [e["caption"] for e in events]


def test_the_detector_sounds_each_of_its_tones(link, person):
    someone = person()
    someone.page.add_init_script(
        "window.tones = 0; OscillatorNode.prototype.stop = function () { tones++ }"
    )
    someone.join(link("blicket"))
    position = someone.play_until(lambda step: step.get("timeline", {}).get("duration"))
    someone.start(pause_after=0.1)
    someone.page.wait_for_timeout(500)
    someone.page.evaluate("display.runUntil(Infinity)")
    someone.fill_in(position)
    events = someone.steps[position]["timeline"]["events"]
    assert someone.page.evaluate("tones") == sum("tone" in event for event in events) > 0

"""The pond shows causes and effects in their exact frames, and gives nothing else away."""

import gzip
import itertools

import pytest
from numpy.lib.stride_tricks import sliding_window_view

from scripts.easel import SCENES
from tests.support.scenes import Camera, changed, timeline

INSTANT = 1e-6
SCRIPT = "text/javascript"
# In a frame 480 pixels wide.
LANDINGS = {
    "near-left": (150, 186),
    "near-right": (330, 186),
    "near-middle": (255, 203),
    "far-left": (175, 125),
    "far-right": (305, 125),
}


def pond(*events, spots=("near-left", "near-right"), kind="fisher", look=0, **parts):
    actors = [{"id": spot, "kind": kind, "spot": spot, "look": look} for spot in spots]
    setting = {"actors": actors, "diver": False, "planes": False, "stopwatch": False, **parts}
    return timeline("pond", setting, *events)


def around(frame, spot, reach=25):
    x, y = LANDINGS[spot]
    return frame[y - reach : y + reach // 2, x - reach : x + reach]


@pytest.mark.parametrize("kind", ["fisher", "feeder"])
@pytest.mark.parametrize("spot", LANDINGS)
def test_the_splash_comes_in_the_frame_of_the_entry(camera, spot, kind):
    scene = pond(("enter", 2, spot), spots=[spot], kind=kind)
    earlier, before, at = (camera.frame(scene, 2 - n * INSTANT) for n in (2, 1, 0))
    assert not changed(earlier, before, by=60).any()
    assert around(changed(before, at, by=60), spot).sum() > 300


@pytest.mark.parametrize("parts", [{}, {"cloud": -10}])
def test_the_explosion_is_large_in_its_first_frame(camera, parts):
    scene = pond(("effect", 2), **parts)
    burst = changed(camera.frame(scene, 2 - INSTANT), camera.frame(scene, 2), by=100)
    assert burst.sum() > 4000
    assert burst.nonzero()[1].mean() == pytest.approx(240, abs=2)


@pytest.mark.parametrize("early", [INSTANT, 0.1, 0.7])
def test_nothing_foretells_an_explosion(camera, early):
    entry = ("enter", 2, "near-left")
    parts = {"diver": True, "planes": True, "stopwatch": True}
    coming, never = pond(entry, ("effect", 3), **parts), pond(entry, **parts)
    assert not changed(camera.frame(coming, 3 - early), camera.frame(never, 3 - early)).any()


@pytest.mark.parametrize("age", [0, 0.1, 0.4, 0.8])
def test_an_explosion_looks_the_same_whatever_came_before(camera, age):
    causes = [[], [("enter", 4.9, "near-left")], [("enter", 1, "near-right")]]
    frames = [camera.frame(pond(*cause, ("effect", 5)), 5 + age) for cause in causes]
    middle = [frame[:170, 192:288] for frame in frames]
    assert changed(middle[0], camera.frame(pond(), 5 + age)[:170, 192:288]).sum() > 500
    assert not any(changed(middle[0], other).any() for other in middle[1:])


@pytest.mark.parametrize("spot", ["near-left", "near-right", "near-middle"])
def test_an_entry_is_seen_even_with_no_delay(camera, spot):
    entry = ("enter", 2, spot)
    alone = camera.frame(pond(entry, spots=[spot]), 2.1)
    at_once = camera.frame(pond(entry, ("effect", 2), spots=[spot]), 2.1)
    assert around(changed(alone, at_once, by=60), spot, reach=15).mean() < 0.1


@pytest.mark.parametrize("kind", ["fisher", "feeder"])
def test_an_explosion_empties_the_water(camera, kind):
    entries = [("enter", 1, "near-left"), ("enter", 2, "near-right")]
    empty = camera.frame(pond(kind=kind), 5)
    assert changed(empty, camera.frame(pond(*entries, kind=kind), 5)).any()
    assert not changed(empty, camera.frame(pond(*entries, ("effect", 3), kind=kind), 5)).any()


@pytest.mark.parametrize("now", [1.49, 1.8, 2.1, 2.3, 3.3])
def test_the_cloud_hides_the_far_fishers_just_before_it_stops(camera, now):
    far = ["far-left", "far-right"]
    events = [("enter", 2.2, spot) for spot in far] + [("leave", 3, spot) for spot in far]
    cloud = now - 1.49
    peopled, deserted = pond(*events, spots=far, cloud=cloud), pond(spots=[], cloud=cloud)
    assert not changed(camera.frame(peopled, now), camera.frame(deserted, now)).any()


def test_lures_differ_in_outline_alone(camera):
    script = """async () => {
      const { TOKENS } = await import("/kit/tokens.js");
      const ctx = document.createElement("canvas").getContext("2d");
      const grid = Array.from({ length: 2500 }, (_, i) => [(i % 50) - 25, Math.floor(i / 50) - 25]);
      const inside = (shape) => grid.flatMap((xy, i) => (ctx.isPointInPath(shape, ...xy) ? i : []));
      return TOKENS.map(([outline]) => inside(new Path2D(outline)));
    }"""
    shapes = [set(cells) for cells in camera.page.evaluate(script)]
    assert len(shapes) == 10
    assert max(len(a & b) / len(a | b) for a, b in itertools.combinations(shapes, 2)) < 0.8


def test_the_pond_is_a_small_download(page):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url.split("/", 3)[3]))
    Camera(page).frame(pond())
    files = [SCENES / name for name in fetched if name]
    assert SCENES / "pond.js" in files
    assert sum(len(gzip.compress(file.read_bytes())) for file in files) < 18_000


@pytest.mark.parametrize("now", [-INSTANT, -1])
def test_the_picture_before_the_start_has_its_people_in_place(camera, now):
    opening, first = (camera.frame(pond(diver=True), time) for time in (now, 0))
    assert changed(opening, first, by=60)[210:, :70].sum() < 20
    assert changed(opening, camera.frame(pond(spots=[], diver=True), now)).sum() > 1000


def test_copies_show_all_that_direct_drawing_would(camera, page):
    source = (SCENES / "kit/paint.js").read_text().replace("export function sprite", "function _")
    source += "export const sprite = (ctx, name, bounds, paint) => paint(ctx);"
    direct = Camera(page)
    page.route("**/paint.js", lambda route: route.fulfill(body=source, content_type=SCRIPT))
    for look in range(10):
        scene = pond(look=look, kind="feeder" if look == 9 else "fisher", planes=True)
        frames = (each.frame(scene, 2.5, room=1200) for each in (camera, direct))
        differs = changed(*frames, by=40)
        assert differs.any()
        # A shift of half a pixel changes edges alone, and a cut changes a patch.
        assert not sliding_window_view(differs, (3, 3)).all(axis=(2, 3)).any()

"""Every scene is a pure drawing, and every shot, block and label can be seen."""

import itertools

import numpy as np
import pytest

from causelab.app.studies.load import built_in_ids
from causelab.app.studies.paradigms.vignette import SHOTS
from causelab.app.studies.plan import build_plan
from tests.support.plans import design_of, trials_of
from tests.support.scenes import Camera, changed, timeline

SMALL = 192
CASES = [[i >> 2 & 1, i >> 1 & 1, i & 1] for i in range(24)]
WORDS = {
    "English": ("Socio-economic mobility", "High", "Normal"),
    "German": ("Grad der Verstädterung im ganzen Land", "Außergewöhnlich hoch", "Durchschnittlich"),
    "Arabic": ("مدخرات التقاعد", "مرتفع", "عادي"),
    "Chinese": ("全国范围内的社会经济流动性与城市化水平", "高", "正常"),
}


def samples(language="English", cases=CASES, links=(0, 1)):
    variable = dict(zip(("name", "present", "absent"), WORDS[language], strict=True))
    return timeline("samples", {"variables": [variable] * 3, "cases": cases, "links": list(links)})


def explanation(language="English", hits=8):
    name = WORDS[language][0]
    counts = {"hit": hits, "false-alarm": 149, "rest": 851 - hits}
    groups = [{"label": name, "count": count, "role": role} for role, count in counts.items()]
    setting = {"nodes": [name] * 4, "links": [[0, 2], [1, 2], [2, 3], [0, 3]], "groups": groups}
    return timeline("explanation", setting)


def detector(*events, look=0, label="A"):
    setting = {"blocks": [{"id": "a", "look": look, "label": label}], "trays": []}
    return timeline("detector", setting, *events)


@pytest.mark.parametrize("study", built_in_ids())
def test_a_real_timeline_fills_the_frame_and_draws_the_same_in_any_order(camera, study):
    design = design_of(study)
    trial = trials_of(build_plan(design, list(design.groups)[-1], 0, seed=1))[-1]
    played = trial.timeline.model_dump(exclude_none=True)
    times = [0, *(event["time"] + 0.2 for event in played["events"][:4]), played["duration"]]
    forwards = [camera.frame(played, now, 320) for now in times]
    camera.frame(played, 0, SMALL)
    backwards = [camera.frame(played, now, 320) for now in reversed(times)]
    assert np.array_equal(forwards, backwards[::-1])
    assert all((frame[..., 3] == 255).all() for frame in forwards)


@pytest.mark.parametrize("scene", SHOTS)
def test_every_shot_that_a_study_may_name_draws_its_own_moving_picture(camera, scene):
    names = camera.page.evaluate("async (scene) => (await import(`/${scene}.js`)).shots", scene)
    assert sorted(names) == sorted(SHOTS[scene].split())
    stills = []
    for name in names:
        story = timeline(scene, {}, ("shot", 0, name))
        stills.append(camera.frame(story, 11, SMALL))
        assert changed(stills[-1], camera.frame(story, 12, SMALL)).any(), name
    assert all(changed(a, b, by=20).any() for a, b in itertools.combinations(stills, 2))


def test_a_shot_fades_in_from_the_one_before(camera):
    first, second = ("shot", 0, "night-street"), ("shot", 5, "two-companies")
    story = timeline("street", {}, first, second)
    start, middle, end = (camera.frame(story, now, SMALL) for now in (5, 5.3, 5.6))
    assert not changed(start, camera.frame(timeline("street", {}, first), 5, SMALL), by=30).any()
    assert start.mean() + 10 < middle.mean() < end.mean() - 10


def test_a_repeated_shot_carries_on(camera):
    once = timeline("clinic", {}, ("shot", 0, "clinic"))
    twice = timeline("clinic", {}, ("shot", 0, "clinic"), ("shot", 5, "clinic"))
    assert not changed(camera.frame(once, 6, SMALL), camera.frame(twice, 6, SMALL)).any()


@pytest.mark.parametrize("shot", ["night-street", "court-test"])
@pytest.mark.parametrize("now", [1.5, 2.8])
def test_the_unknown_cab_is_neither_green_nor_blue(camera, shot, now):
    road = camera.frame(timeline("street", {}, ("shot", 0, shot)), now)[170:]
    red, green, blue = road[..., 0], road[..., 1], road[..., 2]
    assert (np.maximum(green, blue) - red).max() < 30


def test_the_detector_switches_in_the_exact_frames(camera):
    scene = detector(("enter", 2, "a"), ("effect", 2), ("rest", 4))
    for time in (2, 4):
        earlier, before, at = (camera.frame(scene, time - n * 1e-6) for n in (2, 1, 0))
        assert not changed(earlier, before, by=60).any()
        assert changed(before, at, by=60).sum() > 5000


def test_every_block_and_label_looks_different(camera):
    blocks = [camera.frame(detector(look=look), room=SMALL) for look in range(24)]
    assert all(changed(a, b, by=30).sum() > 40 for a, b in itertools.combinations(blocks, 2))
    assert changed(blocks[0], camera.frame(detector(label="B"), room=SMALL), by=60).any()


def test_a_sample_fits_a_phone_and_each_state_shows_without_colour(camera):
    drawn = camera.frame(samples(), room=328)
    assert len(drawn) < 600
    for case, variable in [(0, 0), (11, 1), (23, 2)]:
        cases = [list(values) for values in CASES]
        cases[case][variable] ^= 1
        brightness = (camera.frame(samples(cases=cases), room=328) - drawn)[..., :3].mean(axis=2)
        assert (np.abs(brightness) > 100).sum() > 400


def test_the_diagram_has_only_the_links_it_is_given(camera):
    frames = [camera.frame(samples(links=links)) for links in ([], [0], [1], [0, 1])]
    assert all(changed(a, b).any() for a, b in itertools.combinations(frames, 2))


def test_the_frequency_picture_has_a_mark_for_each_member(camera):
    frames = [camera.frame(explanation(hits=hits), room=960) for hits in (0, 10, 40)]
    none, ten, forty = ((frame[..., :3] == (31, 26, 38)).all(axis=2).sum() for frame in frames)
    assert (forty - none) / (ten - none) == pytest.approx(4, rel=0.05)


@pytest.mark.parametrize("language", WORDS)
def test_long_labels_stay_inside_the_picture_and_apart(page, language):
    camera = Camera(page)
    page.evaluate("""() => {
      const { fillText } = CanvasRenderingContext2D.prototype;
      CanvasRenderingContext2D.prototype.fillText = function (text, x, y, most) {
        const width = Math.min(most, this.measureText(text).width);
        const share = this.textAlign === "center" ? 0.5 : this.direction === "rtl" ? 1 : 0;
        const corner = this.getTransform().transformPoint({ x: x - share * width, y });
        written.push([corner.x, corner.x + width, corner.y]);
        fillText.call(this, text, x, y, most);
      };
    }""")
    for scene, room in itertools.product([samples(language), explanation(language)], [328, 800]):
        page.evaluate("window.written = []")
        height = len(camera.frame(scene, room=room))
        lines = page.evaluate("written")
        assert len(lines) >= 10
        assert all(0 < left < right < room and 6 < y < height - 6 for left, right, y in lines)
        for a, b in itertools.combinations(lines, 2):
            assert a[1] < b[0] or b[1] < a[0] or abs(a[2] - b[2]) >= 12

"""Every study that ships runs from consent to debrief, and is scored."""

from pathlib import Path

import pytest

from causelab.app.analysis.quality import shown_events
from causelab.app.analysis.scoring import modelled
from causelab.app.store import results
from tests.support.server import eventually

ROOT = Path(__file__).parents[2]
RATES = [30, 60, 75, 144]
FILES = sorted([*ROOT.glob("app/studies/catalogue/*.toml"), *ROOT.glob("examples/*.toml")])
# One pond study at every common refresh rate. Its tests have delays before and after an anchor.
CASES = [(file, hz) for file in FILES for hz in (RATES if file.stem == "pond-attribution" else [5])]


@pytest.mark.parametrize(("file", "hz"), CASES, ids=lambda value: getattr(value, "stem", value))
def test_a_person_finishes_and_is_scored(file, hz, link, person, stored, row, server):
    someone = person(hz).join(link(file)).finish()

    progress = stored(someone)
    assert progress.person.completion_code == someone.page.inner_text("code")
    assert sorted(progress.records) == list(range(len(progress.plan)))
    for position, step in enumerate(progress.plan):
        for event in shown_events(step, progress.records[position]):
            assert progress.records[position].viewing.refresh_hz == pytest.approx(hz)
            assert not event.mistimed
            if event.anchor is not None:
                assert abs(event.shown_delay - event.planned_delay) <= 0.5 / hz + 0.001

    eventually(lambda: row(someone).state == "finished")
    asked = {(n, q.id) for n, step in enumerate(progress.plan) for q in modelled(step)[0]}
    with server.database.single() as connection:
        scores = list(results.scores(connection, [progress.person.id]))
    assert {(step, score.question) for _, step, score in scores} == asked != set()
    assert someone.page.locator(".debrief th[scope=row]").count() == len(asked)


def test_the_debrief_tells_like_steps_apart(link, person):
    page = person(2).join(link("correlated-cues")).finish().page
    assert "how likely would it be" in page.inner_text(".debrief thead")
    assert len(set(page.locator(".debrief th[scope=row]").all_inner_texts())) == 9

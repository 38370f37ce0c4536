"""Every study that ships runs from consent to debrief, and is scored."""

from pathlib import Path

import pytest

from causelab.app.analysis.quality import shown_events
from causelab.app.analysis.scoring import modelled
from causelab.app.store import results
from tests.support.server import eventually

ROOT = Path(__file__).parents[2]
FILES = sorted([*ROOT.glob("app/studies/catalogue/*.toml"), *ROOT.glob("examples/*.toml")])
HERTZ = {"pond-discovery": 30, "pond-strength": 60, "pond-attribution": 75}
HERTZ |= {"pond-classification": 144}


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_a_person_finishes_and_is_scored(file, link, person, stored, row, server):
    hz = HERTZ.get(file.stem, 5)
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
        scores = results.scores(connection, [progress.person.id], {name for _, name in asked})
    assert {(score.step, score.question) for score in scores} == asked != set()
    assert someone.page.locator(".debrief th[scope=row]").count() == len(asked)

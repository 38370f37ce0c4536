import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from causelab.app.errors import Refusal
from causelab.app.participation import standing
from causelab.app.participation.enrol import Arrival, NoPlace, digest, enrol
from causelab.app.participation.record import person_with
from causelab.app.participation.score import catch_up
from causelab.app.runs import RunOptions, change_run, create_run, run_named, set_state
from causelab.app.simulate import simulate
from causelab.app.studies.load import study_text
from causelab.app.web.preview import preview_url
from tests.support.runs import open_run
from tests.support.visitor import DEVICE


def live(run):
    return Arrival("live", consent_hash=digest(run.consent))


def state(site, run):
    return run_named(site.database, run.slug).state


def test_concurrent_arrivals_fill_every_cell_and_order_exactly(database):
    run = open_run(database, "pond-classification")
    run = open_run(database, "pond-classification", target=len(run.design.variants))
    places = len(run.design.groups) * run.target

    def arrive(_):
        try:
            person = enrol(database, run, live(run)).person
            return person.group, person.variant
        except NoPlace:
            return None

    with ThreadPoolExecutor(8) as pool:
        cells = Counter(pool.map(arrive, range(places + 20)))
    assert cells.pop(None) == 20
    assert len(cells) == places
    assert set(cells.values()) == {1}


def test_six_clicks_on_agree_take_one_place(database):
    run = open_run(database, "cab")
    arrival = live(run)
    with ThreadPoolExecutor(6) as pool:
        enrolments = list(pool.map(lambda _: enrol(database, run, arrival), range(6)))
    assert len({enrolment.person.id for enrolment in enrolments}) == 1
    assert all(list(enrolment.plan) == list(enrolments[0].plan) for enrolment in enrolments)


def test_looking_at_the_link_takes_no_place(site):
    run = open_run(site.database, "cab")
    reply = site.app.test_client().get(f"/s/{run.slug}")
    assert reply.status_code == 200
    assert "Set-Cookie" not in reply.headers
    assert site.rows("SELECT * FROM participants") == []


def test_a_run_closes_when_full_and_reopens_on_an_exclusion(site):
    run = open_run(site.database, "cab", target=1)
    first, second, third = (site.visitor(run) for _ in range(3))
    first.finish()
    second.enrol()
    catch_up(site.database)
    assert state(site, run) == "open"
    assert third.enrol()[1]["ending"] == "screened-out"
    second.finish()
    catch_up(site.database)
    assert state(site, run) == "full"

    excluded = person_with(site.database, first.token)
    standing.exclude(site.database, excluded, "asleep", "test")
    assert state(site, run) == "open"
    third.finish()
    catch_up(site.database)
    assert person_with(site.database, third.token).group == excluded.group
    assert state(site, run) == "full"


def test_a_silent_place_reopens_and_the_late_finisher_is_kept_and_flagged(site):
    run = open_run(site.database, "cab", target=1, lease_minutes=1e-4)
    slow, slower = site.visitor(run), site.visitor(run)
    slow.enrol()
    slower.enrol()
    time.sleep(0.02)
    standing.time_out_silent(site.database)
    replacement = site.visitor(run)
    replacement.finish()
    assert {slow.finish()["ending"], slower.finish()["ending"]} == {"completed"}
    catch_up(site.database)

    filled = person_with(site.database, replacement.token).group
    for person in (person_with(site.database, late.token) for late in (slow, slower)):
        assert (person.state, person.flags) == ("finished", "late")
        assert person.exclusion == (standing.SURPLUS if person.group == filled else None)
    assert site.rows("SELECT taken, usable FROM cells") == [(1, 1), (1, 1)]


def test_previews_and_simulations_touch_no_live_count(site):
    run = open_run(site.database, "cab", target=1)
    simulate(site.database, run, 6, seed=1)
    with site.app.test_request_context():
        query = preview_url(run, "faded-paint").partition("?")[2]
    previews = [site.visitor(run, query) for _ in range(3)]
    for preview in previews:
        assert preview.finish()["exit"] == {"code": None, "url": None, "credit": False}
    catch_up(site.database)
    assert {person_with(site.database, p.token).group for p in previews} == {"faded-paint"}
    assert site.rows("SELECT * FROM cells WHERE source = 'live'") == []
    assert state(site, run) == "open"
    assert site.visitor(run, query + "x").enrol()[0] == 422


def test_a_paused_run_takes_nobody_new_but_lets_people_finish(site):
    run = open_run(site.database, "cab")
    started = site.visitor(run)
    started.enrol()
    set_state(site.database, run, "paused", "test")
    assert site.visitor(run).enrol()[1]["ending"] == "screened-out"
    assert started.finish()["ending"] == "completed"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"contact": "a@example.org"}, "placeholder"),
        ({"contact": "a@example.org", "consent": "Lorem ipsum dolor"}, "placeholder"),
        ({"contact": "a@example.org", "consent": " "}, "no consent text"),
        ({"consent": "I agree."}, "contact"),
    ],
)
def test_a_run_does_not_open_unready(app, options, cause):
    database = app.extensions["database"]
    run = create_run(database, study_text("cab"), RunOptions(name="Draft", **options))
    with pytest.raises(Refusal, match=cause):
        set_state(database, run, "open", "test")
    assert app.test_client().get(f"/s/{run.slug}").status_code == 404


def test_consent_to_an_older_text_is_not_consent(site):
    run = open_run(site.database, "cab")
    options = RunOptions(name="Run", consent="New terms.", contact="a@example.org")
    change_run(site.database, run, options, "test")
    assert site.visitor(run).enrol()[1]["kind"] == "ConsentChanged"
    site.visitor(run_named(site.database, run.slug)).enrol()
    assert site.rows("SELECT consent_hash FROM participants") == [(digest("New terms."),)]


def test_a_run_keeps_its_version_when_the_study_is_edited(site, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(study_text("cab"))
    old = open_run(site.database, path)
    path.write_text(study_text("cab").replace("An accident at night", "A new title"))
    new = open_run(site.database, path)
    assert (old.version, new.version) == (1, 2)
    assert "A new title" not in str(site.visitor(old).enrol())
    assert "A new title" in str(site.visitor(new).enrol())


def test_enrolment_past_the_rate_limit_is_refused_but_resuming_is_not(site_with):
    site = site_with(enrolments_per_minute=3)
    run = open_run(site.database, "cab")
    visitors = [site.visitor(run) for _ in range(4)]
    assert [visitor.enrol()[0] for visitor in visitors] == [200, 200, 200, 429]
    assert visitors[0].enrol()[0] == 200


def test_a_demo_run_is_not_served_in_production(site):
    options = RunOptions(name="Demo", consent="I agree.", contact="you")
    run = create_run(site.database, study_text("cab"), options, demo=True)
    set_state(site.database, run, "open", "test")
    joining = {"consent_hash": digest(run.consent), "device": DEVICE}
    assert site.visitor(run).ask("POST", f"/s/{run.slug}/enrol", joining)[0] == 404

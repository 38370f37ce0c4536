"""Coding free text."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.inter_rater import cohens_kappa

from causelab.app import coding
from causelab.app.runs import Selection, run_named
from causelab.app.store import results
from tests.support.admin import rows_of, signed_in_client, text_of, writers


class Rater:
    def __init__(self, app, run, role="rater"):
        self.client, self.path = signed_in_client(app, role), f"/admin/coding/{run.slug}"

    def look(self, query=""):
        """The page, and the key and text of its answer if it has one."""
        page = self.client.get(self.path + query).text
        found = re.search(r'name="answer" value="(.+?)".*?<blockquote.*?>(.*?)<', page, re.DOTALL)
        return page, *(found.groups() if found else (None, None))

    def give(self, key, code):
        form = {"answer": key, "code": code}
        return self.client.post(self.path, data=form, follow_redirects=True)

    def code_all(self, codes):
        """Give each text its code, and return their keys."""
        keys = {}
        while (seen := self.look())[1]:
            assert seen[2] not in keys
            keys[seen[2]] = seen[1]
            self.give(seen[1], codes[seen[2]])
        return keys


def test_two_raters_and_an_adjudicator_settle_each_answer(on_both):
    db = on_both.extensions["database"]
    run, _ = writers(on_both, db, "abcd")
    one, two, lead = Rater(on_both, run), Rater(on_both, run), Rater(on_both, run, "researcher")
    tab = f"/admin/runs/{run.slug}/coding"

    def final():
        rows = rows_of(lead.client.get(f"/admin/runs/{run.slug}/data/responses.csv"))
        return {row["answer"]: row["category"] for row in rows if row["question"] == "cause"}

    def revisions():
        with db.single() as connection:
            of_people = sum(row.revision for row in results.people(connection, run.id, "live"))
        return np.array([run_named(db, run.slug).revision, of_people])

    before = revisions()
    keys = one.code_all({"a": "lure", "b": "lure", "c": "other", "d": "other"})
    assert all(revisions() - before == 4)
    assert not any(final().values())
    assert "One rater so far 4" in text_of(lead.client.get(tab))
    assert lead.client.post(tab, data={"answer": keys["b"], "code": "lure"}).status_code == 409

    two.code_all({"a": "lure", "b": "other", "c": "other", "d": "other"})
    assert final() == {"a": "lure", "b": "", "c": "other", "d": "other"}
    assert "4 75% 0.50" in text_of(lead.client.get(tab))
    assert lead.look()[1] is None
    assert "Two other raters" in lead.give(keys["b"], "lure").text

    assert lead.client.post(tab, data={"answer": keys["b"], "code": "bogus"}).status_code == 422
    settled = lead.client.post(
        tab, data={"answer": keys["b"], "code": "lure"}, follow_redirects=True
    )
    assert final()["b"] == "lure"
    for kept in (f"{one.client.name} Names the lure", f"{two.client.name} Does not name it"):
        assert kept in text_of(settled)
    assert "4 75% 0.50" in text_of(settled)


def test_a_rater_sees_no_condition_person_or_other_code(app, db):
    run, (visitor,) = writers(app, db, ["<script>x</script>"])
    one, two = Rater(app, run), Rater(app, run)

    def seen_by_two():
        return re.sub(r'name="csrf_token" value=".+?"', "", two.look()[0])

    before = seen_by_two()
    one.give(one.look()[1], "lure")
    assert seen_by_two() == before
    assert "&lt;script&gt;x" in before
    assert "the explosive lure was the" in before
    assert not [each for each in (visitor.reference, *run.design.conditions) if each in before]
    assert "/admin/runs/" not in before


def test_only_the_last_code_can_be_changed_and_a_repeat_fills_no_second_seat(app, db):
    run, _ = writers(app, db, "ab")
    rater = Rater(app, run)
    first, last = rater.code_all({"a": "lure", "b": "lure"}).values()
    rater.give(first, "lure")
    assert "Only your last code" in rater.give(first, "other").text
    assert rater.look("?last=1")[1] == last
    rater.give(last, "other")
    with db.single() as connection:
        tally = coding.progress_of(connection, Selection(run, "live")).tally
    assert sorted((row.first, row.second) for row in tally) == [("lure", None), ("other", None)]


def test_an_answer_that_was_withdrawn_or_is_of_another_run_takes_no_code(app, db):
    run, (visitor,) = writers(app, db, "a")
    rater, elsewhere = Rater(app, run), Rater(app, writers(app, db, "b")[0])
    key = rater.look()[1]
    assert "no longer there" in elsewhere.give(key, "lure").text
    visitor.ask("POST", "/api/withdraw")
    assert "no longer there" in rater.give(key, "lure").text
    assert "names no answer" in rater.give("9" * 30, "lure").text


def test_kappa_pairs_raters_whoever_came_first(app, db):
    run, _ = writers(app, db, "ab")
    raters = Rater(app, run), Rater(app, run)
    for order in (raters, raters[::-1]):
        key = order[0].look()[1]
        for rater in order:
            rater.give(key, "lure" if rater is raters[0] else "other")
    with db.single() as connection:
        (agreement,) = coding.progress_of(connection, Selection(run, "live")).agreements
    assert (agreement.answers, agreement.kappa) == (2, 0)


@given(st.lists(st.integers(0, 30), min_size=9, max_size=9).filter(lambda n: sum(n) > max(n)))
def test_kappa_agrees_with_statsmodels(counts):
    table = np.reshape(counts, (3, 3))
    agreement = coding.Agreement("q", ("a", "b"), dict(np.ndenumerate(table)))
    with np.errstate(all="ignore"):
        assert agreement.kappa == pytest.approx(cohens_kappa(table, return_results=False))


def test_kappa_is_undefined_while_only_one_code_has_been_given():
    assert coding.Agreement("q", ("a", "b"), {("lure", "lure"): 5}).kappa is None

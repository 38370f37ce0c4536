import csv

from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import literal, select

from causelab.app.store.csv_cells import guarded, stored_cells
from causelab.app.store.lines import as_lines, level_cells, rows_in
from causelab.app.studies.format import Factor
from causelab.app.studies.score import Score
from causelab.app.studies.timeline import ShownEvent

NAME = st.from_regex(r"[A-Za-z0-9][A-Za-z0-9._ -]*", fullmatch=True)
NUMBER = st.floats(allow_nan=False, allow_infinity=False)
MAYBE = st.none() | NUMBER
SCORE = st.builds(Score, NAME, NAME, NUMBER, NAME, NUMBER, st.none() | NAME, MAYBE)
EVENT = st.builds(
    ShownEvent,
    *(
        st.integers(0, 9999),
        NAME,
        st.none() | NAME,
        st.none() | NAME,
        st.none() | st.integers(0, 9),
    ),
    *(MAYBE, NUMBER, MAYBE, MAYBE, MAYBE, st.booleans()),
)


@given(st.lists(SCORE, max_size=3), st.lists(EVENT, max_size=3))
def test_rows_come_back_exactly(scores, events):
    assert rows_in(as_lines(scores), Score) == scores
    assert rows_in(as_lines(events), ShownEvent) == events


@given(st.text("=+-@'\",\r\n a", min_size=1))
def test_no_name_from_a_paradigm_breaks_a_line_or_starts_a_formula(name):
    _, line = as_lines([Score("q", "m", 1, name, 1, None, None)]).split("\n")
    (cells,) = csv.reader([line])
    assert len(cells) == len(Score._fields)
    assert guarded(cells[3]) == cells[3]


def test_any_level_is_exported_guarded_or_as_it_is(database):
    @given(st.lists(st.text("='\",\n a", min_size=1), min_size=1, max_size=3))
    def check(levels):
        factors = [Factor(name=f"f{n}", levels=[level]) for n, level in enumerate(levels)]
        stored = literal(level_cells(factors, {f.name: f.levels[0] for f in factors}))
        with database.single() as connection:
            both = connection.execute(select(*(stored_cells(stored, g) for g in (True, False))))
            safe, verbatim = (row[1:] for row in csv.reader(both.one()))
        assert (safe, verbatim) == ([guarded(level) for level in levels], levels)

    check()

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causelab.app.studies.percent import Reading, read_percent


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("25", 25),
        (" 25 % ", 25),
        ("25,4", 25.4),
        ("25.4%", 25.4),
        ("1/4", 25),
        ("1 in 4", 25),
        ("1 out of 4", 25),
        ("8 in 1,000", 0.8),
        ("0.5/2", 25),
        ("0.25%", 0.25),
        ("¼", 25),
        ("About 25 percent", 25),
        ("~41%", 41),
        ("%25", 25),
        ("٢٥\u066b٤٪", 25.4),
        ("0", 0),
        ("100", 100),
    ],
)
def test_chances_as_people_type_them(typed, value):
    assert read_percent(typed).value == pytest.approx(value)


@pytest.mark.parametrize("typed", ["0.25", "0,25", ".25"])
def test_a_bare_fraction_of_one_is_asked_about(typed):
    assert read_percent(typed) == Reading(None, ("25%", "0.25%"))


@pytest.mark.parametrize(
    "typed", ["", "high", "20-25", "101", "-5", "5/4", "1/0", "1:4", "2 5", "1½"]
)
def test_what_is_unclear_is_not_guessed(typed):
    assert read_percent(typed) == Reading(None)


@settings(max_examples=500)
@given(
    st.text("0123456789.,/% inoutf٣²", max_size=12)
    | st.text()
    | st.floats(0, 1).map("{:.9f}".format)
)
def test_any_text_gives_a_chance_or_choices_that_do(typed):
    reading = read_percent(typed)
    assert reading.value is None or 0 <= reading.value <= 100
    assert all(read_percent(choice).value is not None for choice in reading.choices)

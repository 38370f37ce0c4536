"""`causelab predict`, from the file to the printed result."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from pytest import approx

from causelab.app.cli import main, predict
from causelab.app.event_logs.reading import MAX_EVENTS
from causelab.models import events

CASES = Path(__file__).parent / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text())
CLEAN = (CASES / "attribution-zero.csv").read_text()
HEADER, *ROWS = CLEAN.splitlines()


def run(*arguments):
    return CliRunner().invoke(main, ["predict", *map(str, arguments)], catch_exceptions=False)


def predicted(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


@pytest.fixture
def saved(tmp_path):
    def save(text):
        path = tmp_path / "log.csv"
        path.write_bytes(text.encode())
        return path

    return save


@pytest.mark.parametrize("name", EXPECTED)
def test_the_cases_have_their_expected_values(name):
    case = EXPECTED[name]
    found = predicted("events", CASES / f"{name}.csv", *case["flags"])
    assert found["support"] == approx(case["support"], abs=5e-4)
    assert len(found["attribution"]) == (CASES / f"{name}.csv").read_text().count("effect")
    assert (found["attribution"] or [{}])[-1] == approx(case["last_effect"], abs=5e-4)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").replace("\n", "\r\n"),
        "\ufeff" + CLEAN,
        CLEAN.upper(),
        CLEAN.title(),
        CLEAN.replace("lure", "\uff4cure", 1).replace("effect", "effect.", 1),
        CLEAN.replace("lure", "Lure", 1),
        CLEAN.replace(",", " , ").replace("\n", "\n\n,,\n"),
        "Pond, Tuesday\n\n" + CLEAN.replace("time", "Time (s)"),
        "\n".join([HEADER, *reversed(ROWS)]),
        CLEAN.replace("\n1,", "\n1.0,", 3),
    ],
)
def test_logs_as_people_save_them_give_the_clean_result(text, saved):
    assert predicted("events", saved(text)) == predicted("events", CASES / "attribution-zero.csv")


def test_names_keep_their_capitals_and_episodes_their_order(saved):
    log = saved("episode,time,event\ntraining,1,A\ntraining,2,effect\ntest,1,effect\n")
    first, last = predicted("events", log)["attribution"]
    assert first["A"] > 0 and last == {"background": 1, "A": 0}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("time,what\n1,a", "no column event"),
        ("time,event\n", "no events"),
        ("time,event\n1,effect", "no object"),
        ("time,event\n1,a\nsoon,effect", "row 3: time is 'soon'"),
        ("time,event\n-1,a", "row 2: time is -1"),
        ("time,event\n1,", "row 2: event is empty"),
        ("time,event\n1,Background", "row 2: no object may be called"),
        ("time,event\n1,a\n2,end\n3,effect", "row 4: effect at 3 s comes after the end at 2 s"),
        ("episode,time,event\n1,1,a\n,2,effect", "row 3: episode is empty"),
        ("time,event\n" + "".join(f"1,{n}\n" for n in "abcdefg"), "row 8: 'g' is object number 7"),
        pytest.param("time,event\n" + "1,a\n" * (MAX_EVENTS + 1), "row 10002", id="too long"),
    ],
)
def test_a_faulty_log_is_refused_before_anything_is_printed(text, message, saved):
    result = run("events", CASES / "re-entry.csv", saved(text), "--json")
    assert result.exit_code == 1 and not result.stdout
    assert "log.csv" in result.stderr and message in result.stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--mean", 5, 1], "lower and then an upper"),
        (["--strength", 0, 2], "from 0 to 1"),
        (["--background", "nan", 1], "background"),
        (["--demonstrated", -1], "demonstrated delay"),
        (["--window", 0], "window"),
        (["--plot", "figure.gif"], ".svg, .pdf or .png"),
        (["--plot", CASES / "nowhere" / "figure.svg"], "Cannot write"),
    ],
)
def test_a_faulty_option_is_refused(flags, message):
    result = run("events", CASES / "re-entry.csv", *flags)
    assert result.exit_code and message in result.stderr


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("time,event\n1,a\n2,outcome", "No event is called effect"),
        ("time,event\n1000,a\n2000,effect", "100 effects or more in these 2,000 s"),
        ("time,event\n1700000000,a\n1700000001,effect", "seconds from the episode's start"),
    ],
)
def test_a_log_that_is_likely_misread_gets_a_note(text, note, saved):
    assert note in run("events", saved(text)).stdout


def test_the_parameters_are_printed():
    printed = run("events", CASES / "discovery-1s.csv").stdout
    assert float(printed.split("mean delay (s)")[1].split()[0]) == approx(1, abs=0.1)
    assert "shape" in printed and "Note" not in printed
    assert "shape" not in run("events", CASES / "discovery-1s.csv", "--family=fixed").stdout


def test_each_file_gets_one_line():
    lines = run("events", CASES / "re-entry.csv", CASES / "no-effect.csv", "--json").stdout
    assert [len(json.loads(line)["attribution"]) for line in lines.splitlines()] == [2, 0]


def test_a_rival_says_where_it_has_no_prediction():
    arguments = "events", CASES / "no-effect.csv", "--model", "chi-square"
    assert predicted(*arguments) == {"support": {"lure": None}, "attribution": None}
    printed = run(*arguments).stdout
    assert "undefined" in printed and "no attribution" in printed


def test_a_mixture_reports_its_families():
    found = predicted("events", CASES / "discovery-1s.csv", "--family=gamma", "--family=fixed")
    assert found["families"]["fixed"] > 0.99


def test_the_options_offer_all_that_the_library_has():
    assert predict.MODELS == events.MODELS
    assert predict.FAMILIES == events.priors.FAMILIES


def test_the_figure_shows_timeline_attributions_and_delay(tmp_path):
    figure = tmp_path / "figure.svg"
    printed = run("events", CASES / "attribution-tie.csv", "--mean", 0.1, 6, "--plot", figure)
    assert "9.093" in printed.stdout
    for label in "Time (s)", "Attribution", "Inferred delay", "lure: 9.09":
        assert label in figure.read_text()


def test_a_studys_predictions_are_listed_and_drawn(tmp_path):
    rows = predicted("study", "cab", "--plot", tmp_path / "cab.svg")
    [row] = [r for r in rows if (r["condition"], r["model"]) == ("faded-paint", "causal-bayes")]
    assert row["prediction"] == approx(41.3793, abs=1e-4) and row["trial"] and row["question"]
    assert "Faded paint" in (tmp_path / "cab.svg").read_text()
    assert "41.379" in run("study", "cab").stdout


def test_an_unknown_study_is_refused():
    result = run("study", "cabs")
    assert result.exit_code == 1 and "cabs" in result.stderr

"""Each mistake is reported on the line that has it, which these files mark with `# here`."""

import tomllib
from pathlib import Path

import pytest

from causelab.app.check import check_study_file
from causelab.app.studies import allowance
from causelab.app.studies.load import CATALOGUE, decode_study, study_text
from causelab.app.studies.mistakes import StudyError
from causelab.app.studies.positions import positions
from causelab.app.studies.tracing import walk

EXAMPLES = Path(__file__).parents[2] / "examples"
HEAD = 'id = "mine"\ntitle = "Mine"\n'
PAGE = '[[steps]]\nkind = "page"\nid = "hello"\n'
STILL = '[[steps]]\nkind = "trial"\nparadigm = "detector"\n'
ODD_TOML = '''
"a.b" . 'c' = """x = [ "" \\""" # no comment
"""""  # ] }
when = 1979-05-27 07:32:00Z
[[ t ]]
[[t.u]]
[[t]]
[[t.u]]
[[t.u]]
v = [ # [
  [1, "],"], { w.x = '#', y = [] },
]
[t.u.z]
'''


def mistakes_of(text):
    with pytest.raises(StudyError) as error:
        check_study_file(text)
    return error.value.mistakes


def changed(study, old, new):
    """A study with the last `old` replaced, and that line marked."""
    before, found, after = study_text(str(study)).rpartition(old)
    assert found
    return before + new + after.replace("\n", " # here\n", 1)


def factor(name, levels):
    return f'[[factors]]\nname = "{name}"\nlevels = {list(levels)}\n'


@pytest.mark.parametrize("path", [None, *sorted(CATALOGUE.glob("*.toml"))], ids=str)
def test_every_value_is_found_where_it_is_written(path):
    text = path.read_text("utf-8") if path else ODD_TOML
    spans, written = positions(text), dict(walk(tomllib.loads(text)))
    assert spans.keys() == written.keys() - {()}
    for place, span in spans.items():
        if not isinstance(written[place], list | dict):
            assert tomllib.loads(f"x = {text[span.start : span.end]}")["x"] == written[place]


CASES = {
    "did you mean 'minutes'": changed("cab", "minutes", "minuts"),
    "write a number, such as 0.5": changed("cab", "minutes = 3", 'minutes = "3 min"'),
    "make it 600 or less": changed("cab", "minutes = 3", "minutes = 3000"),
    "straight": changed("cab", '"Judging a witness\'s report"', "“Judging”"),
    "close the quotes": changed("cab", 'report"\nminutes = 3', "report # here\nminutes = 3"),
    "no-break space": changed("cab", "minutes = 3", "minutes =\u00a03"),
    "given twice": changed("cab", "minutes = 3", "minutes = 3\nminutes = 4"),
    "sums to 1.1": changed("cab", "table = 0.2", "table = [0.3, 0.8]"),
    "takes it as {network}": changed("cab", 'label = "Faded paint"', 'lable = "Faded paint"'),
    "did you mean 'old-paint'": changed("cab", '"old-paint"', '"old-pain"'),
    "in the condition faded-paint": changed("cab", "Because their", "{Because} {their}"),
    "form a cycle": study_text("cab")
    .replace("table = 0.2", 'parents = ["says"], table = { blue = 0.1, green = 0.2 }')
    .replace('"old-paint"\n\n[values.network]', '"old-paint"\n\n[values.network] # here'),
    "about.evidence: there is no variable 'say'": changed("cab", "{ says =", "{ say ="),
    "did you mean 'answers'": changed("cab", 'measure = "answers"', 'measure = "answer"'),
    "did you mean 'inverse'": changed("cab", '"inverse"', '"invers"'),
    "about.who: unknown person": changed("pond-discovery", 'who = "suspect"', 'who = "suspet"'),
    "settings.pond.mean": changed("pond-discovery", "mean = [0.1, 10]", "mean = 1"),
    "questions[2].about.block": changed(EXAMPLES / "blicket-timing.toml", 'k = "B"', 'k = "C"'),
    "make it 24 or less": changed(EXAMPLES / "blicket-timing.toml", "block = 3", "block = 30"),
    "cannot fit": changed(EXAMPLES / "blicket-timing.toml", "hold = 3.8", "hold = 3"),
    "unknown placeholder 'C'": changed(EXAMPLES / "blicket-timing.toml", "{B.name}", "{C.name}"),
    "unknown placeholder 'x'": HEAD + PAGE + 'text = """\nOne\n{x} # here\nthree"""',
    "is a list or table": HEAD + "[[values]]\na = [1]\n" + PAGE + 'text = "a {a}" # here',
    "NUL": HEAD + PAGE + 'text = "\\u0000" # here',
    "1 to 200 characters": 'id = "mine"\ntitle = " " # here\n' + PAGE,
    "the same id": HEAD
    + factor("a", ["x", "x_y"]).replace("']", "'] # here")
    + factor("b", ["y_z", "z"])
    + PAGE,
    "only a trial's": HEAD
    + PAGE
    + '[[steps.questions]]\nkind = "text"\nid = "q"\nprompt = "?"\nabout = {} # here',
    "listed twice": f'{HEAD}{STILL}id = "a"\n{STILL}id = "b"\ngiven = ["a", "a"] # here',
    "another paradigm": HEAD
    + STILL.replace("detector", "pond")
    + f'id = "a"\n{STILL}id = "b"\ngiven = ["a"] # here',
    "however the rows are shuffled": HEAD
    + """[[steps]]
    kind = "block"
    order = "shuffled"
    rows = [
      { name = "a", after = [] },
      { name = "b", after = ["a"] }, # here
    ]
    steps = [{ kind = "trial", paradigm = "detector", id = "{name}", given = "{after}" }]
    """,
}


@pytest.mark.parametrize("words", CASES)
def test_a_mistake_has_its_line_cause_and_mend(words):
    text = CASES[words]
    mistake = mistakes_of(text)[0]
    assert words in str(mistake)
    assert mistake.line == text[: text.index("# here")].count("\n") + 1


def test_the_mistakes_of_several_conditions_come_together():
    text = study_text("cab").replace("mistaken-eye", "eye").replace("old-paint", "paint")
    lines = text.splitlines()
    assert [lines[mistake.line - 1] for mistake in mistakes_of(text)] == [
        'errors_shot = "eye"',
        'errors_shot = "paint"',
    ]


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_other_line_ends_and_a_byte_order_mark_move_no_line(ending):
    text = CASES["sums to 1.1"]
    saved = text.replace("\n", ending).encode("utf-8-sig")
    assert mistakes_of(decode_study(saved)) == mistakes_of(text)


def doubling(first, each):
    later = "".join(f"v{n} = {each.replace('@', f'{{v{n - 1}}}')}\n" for n in range(1, 5))
    return f"{HEAD}[[values]]\nv0 = {first}\n{later}"


def nested(depth, step):
    rows = ", ".join(f"{{ n{depth} = {n} }}" for n in range(200))
    inner = nested(depth - 1, step) if depth > 1 else step
    return f'{{ kind = "block", rows = [{rows}], steps = [{inner}] }}'


MANY_CELLS = factor("a", range(200)) + factor("b", range(10))
HUGE = {
    "step is over 500,000": doubling('""', f'"{"@" * 100}"') + PAGE + 'text = "{v4}"',
    "text is over 20,000": doubling(f'"{"ha" * 1000}"', '"@@"') + PAGE + 'text = "{v4}"',
    "over 500,000 characters": doubling("1", str(["@"] * 100)) + PAGE + 'questions = "{v4}"',
    "over 300 steps": f"{HEAD}steps = [{nested(4, '''{ kind = 'page', id = 'p' }''')}]",
    "use fewer rows": HEAD + f"steps = [{nested(4, '''{ when = { n1 = -1 } }''')}]",
    "study is over 30,000,000": HEAD + MANY_CELLS + PAGE + f'text = "{"long " * 3900}"',
    "the most is 20,000": HEAD
    + MANY_CELLS
    + "".join(PAGE.replace("hello", f"p{n}") for n in range(11)),
    "the most is 500,000": HEAD
    + MANY_CELLS
    + STILL.replace("detector", "pond")
    + 'id = "t"\nscene.duration = 1200\n'
    + "scene.shuffled = { seconds = 4, repeat = true, explosions = [{}] }",
    "the most is 200": HEAD
    + "".join(f'{STILL}id = "{n}"\ngiven = {[*map(str, range(n))]}\n' for n in range(40)),
    "nested too deeply": HEAD + "a." * 200_000 + "a = 1",
    "the most is 30 levels": HEAD + "x = " + "[" * 50 + "]" * 50,
    "up to 15 digits": HEAD + "minutes = " + "9" * 5000,
}


@pytest.mark.parametrize("limit", HUGE)
def test_a_file_that_unfolds_hugely_is_refused_with_the_limit(limit):
    assert limit in str(mistakes_of(HUGE[limit])[0])


def test_checking_stops_when_its_time_is_up(monkeypatch):
    monkeypatch.setattr(allowance, "MOST_SECONDS", -1)
    assert "use fewer trials" in str(mistakes_of(study_text("cab") + "# slow")[0])

import itertools
from collections import Counter

import pytest

from causelab.app.check import check_study_file
from causelab.app.studies.design import Design
from causelab.app.studies.load import built_in_ids, decode_study, load_study, study_text
from causelab.app.studies.mistakes import StudyError
from causelab.app.studies.plan import build_plan

HEAD = 'id = "mine"\ntitle = "Mine"\n'
PAGE = '[[steps]]\nkind = "page"\nid = "hello"\n'
FACTOR = '[[factors]]\nname = "size"\nlevels = ["small", "large"]\n'


def block(order, rows, orders):
    return f"""{HEAD}
    [[factors]]
    name = "turn"
    assign = "counterbalance"
    levels = {list(range(orders))}
    [[steps]]
    kind = "block"
    order = "{order}"
    order_by = "turn"
    rows = [{", ".join(f'{{ item = "{row}" }}' for row in rows)}]
    steps = [{{ kind = "page", id = "{{item}}" }}]
    """


def orders_of(text):
    design = check_study_file(text)
    plans = (build_plan(design, "all", variant, 0) for variant in range(len(design.variants)))
    return ["".join(step.id for step in plan) for plan in plans]


def test_all_orders_come_once_each():
    assert orders_of(block("all-orders", "abc", 6)) == list(
        map("".join, itertools.permutations("abc"))
    )


def test_a_latin_square_balances_positions_and_neighbours():
    orders = orders_of(block("latin-square", "abcd", 4))
    assert all(sorted(column) == list("abcd") for column in zip(*orders, strict=True))
    assert set(
        Counter(pair for order in orders for pair in itertools.pairwise(order)).values()
    ) == {1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + "minuts = 3\n" + PAGE, "minuts: unknown key 'minuts'; did you mean 'minutes'?"),
        (HEAD + PAGE + 'titel = "x"', "steps[1].titel: unknown key 'titel'; did you mean 'title'?"),
        (
            HEAD + PAGE + 'questions = [{kind = "slider", id = "a", prompt = "", lables = []}]',
            "steps[1].questions[1].lables: unknown key 'lables'; did you mean 'labels'?",
        ),
        (HEAD + PAGE + 'questions = [{kind = "slidr", id = "a", prompt = ""}]', "mean 'slider'?"),
        (
            HEAD + FACTOR + PAGE + 'text = "{sise}"',
            "steps[1].text: unknown placeholder 'sise'; did",
        ),
        (
            HEAD + FACTOR + PAGE + 'when = {size = "smal"}',
            "when.size: unknown level of size 'smal'",
        ),
        (HEAD + PAGE + PAGE, "steps[2]: two steps have the id 'hello'"),
        (
            HEAD + '[[values]]\na = "{a} {a}"\n' + PAGE + 'text = "{a}"',
            "does a value contain itself",
        ),
        (HEAD + FACTOR + FACTOR + PAGE, "factors[2].name: the name 'size' is taken"),
        (block("all-orders", "abc", 5), "one level for each of the 6 orders"),
        (HEAD + "".join(FACTOR.replace("size", f"f{n}") for n in range(12)) + PAGE, "4,096 cells"),
        (HEAD + "steps = " + "[" * 5000, "nested too deeply"),
        (HEAD + "steps = ", "not valid TOML"),
    ],
)
def test_a_mistake_names_its_place_and_mend(text, message):
    with pytest.raises(StudyError) as error:
        check_study_file(text)
    assert message in str(error.value)


def test_wording_runs_nothing():
    text = "<script>x</script> {{ 7*7 }} {% raw %} {0.__class__} [a](javascript:x) ![b](http://c)"
    (step,) = build_plan(check_study_file(f'{HEAD}{PAGE}text = "{text}"'), "all", 0, 0)
    assert step.html.startswith("<p>&lt;script&gt;x&lt;/script&gt; {{ 7*7 }} {% raw %} {0.")
    assert "<a" not in step.html
    assert "<img" not in step.html


def test_a_file_as_windows_saves_it_is_the_same_study():
    text = study_text("cab")
    assert decode_study(text.replace("\n", "\r\n").encode("utf-8-sig")) == text


@pytest.mark.parametrize("study", built_in_ids())
def test_a_seed_decides_a_plan(study):
    design = Design(load_study(study))
    group = next(iter(design.groups))
    assert build_plan(design, group, 0, 7) == build_plan(design, group, 0, 7)


def test_crossed_presentation_shows_half_the_same_words_without_the_scene():
    design = Design(load_study("cab"), "crossed")
    animated, text = (build_plan(design, "faded-paint", variant, 0)[1] for variant in (0, 1))
    assert "timeline" not in text.screen()
    assert text.html == animated.html + "".join(e.caption for e in animated.played.events)

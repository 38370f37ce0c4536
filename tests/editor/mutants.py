"""Study files with one thing changed at random."""

import tomllib
from pathlib import Path

from causelab.app.studies.load import CATALOGUE
from causelab.app.studies.positions import positions
from causelab.app.studies.tracing import walk

FILES = sorted(
    [*CATALOGUE.glob("*.toml"), *(Path(__file__).parents[2] / "examples").glob("*.toml")]
)
NUMBERS = "0 -1 1 2 0.5 7 1000 1e-300 1e300 1e-9 9007199254740991 nan inf".split()  # noqa: SIM905
ODDITIES = [
    *NUMBERS,
    *('""', '" "', '"x"', '"{x}"', '"{x.name}"', '"\\u0000"', '"é😀"', '"background"', "true"),
    *("[]", "[[]]", "[1]", "[0, 0]", '["x"]', "[{}]", "{}", "{ x = 1 }", "2020-01-01"),
]


def mutant(text, random):
    """Drop, repeat or garble a line, or give a value an odd one or another of the file's."""
    lines = text.splitlines(keepends=True)
    at = random.randrange(len(lines))
    match random.randrange(10):
        case 0:
            return "".join(lines[:at] + lines[at + 1 :])
        case 1:
            return "".join([*lines[:at], random.choice(lines), *lines[at:]])
        case 2:
            cut = random.randrange(len(text))
            return text[:cut] + random.choice("\"'[]{}=,.#\n\\x") + text[cut + 1 :]
    written, spans = dict(walk(tomllib.loads(text))), positions(text)
    # By key first, or the many labels would crowd out the few settings.
    key = random.choice(sorted({key for place in spans for key in place if isinstance(key, str)}))
    place = random.choice([place for place in spans if key in place[-2:]])
    alike = [other for other in spans if type(written[other]) is type(written[place])]
    other = spans[random.choice(alike)]
    fitting = NUMBERS if isinstance(written[place], int | float) else ODDITIES
    value = random.choice([*map(random.choice, (ODDITIES, fitting)), text[other.start : other.end]])
    return text[: spans[place].start] + value + text[spans[place].end :]

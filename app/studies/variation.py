"""Copying a study file under a new id, with its comments and layout."""

import json

from pydantic import TypeAdapter, ValidationError

from causelab.app.errors import Conflict, Refusal
from causelab.app.studies.declared import Id
from causelab.app.studies.format import Study
from causelab.app.studies.load import built_in_ids, parse_study
from causelab.app.studies.mistakes import Place
from causelab.app.studies.positions import positions

VARIED = "This study is a variation. The published results are those of"
BORROWED = """\
# The `published` and `published_r2` values below are the original's, kept for comparison.
# Delete those that your changes make meaningless.
"""


def variation_of(text: str, name: str) -> str:
    """A copy with the id `name`, which says whose published results it holds."""
    try:
        TypeAdapter(Id).validate_python(name)
    except ValidationError:
        raise Refusal(
            "A study's id has up to 64 letters, digits, dots, hyphens and underscores, and starts "
            "with a letter or digit. Choose one such as my-study."
        ) from None
    original = parse_study(text)
    if name in (original.id, *built_in_ids()):
        raise Conflict(f"The id '{name}' is taken. Choose another.")
    title = original.title.removesuffix(f" ({original.id})")
    changes: dict[Place, str] = {("id",): name, ("title",): f"{title[:130]} ({name})"}
    if original.source and not original.source.citation.startswith(VARIED):
        changes["source", "citation"] = f"{VARIED} {original.source.citation}"
    spans = positions(text)
    for place in sorted(changes, key=lambda place: -spans[place].start):
        quoted = json.dumps(changes[place], ensure_ascii=False).replace("\x7f", "")
        text = text[: spans[place].start] + quoted + text[spans[place].end :]
    borrowed = BORROWED if _has_published(original) and BORROWED not in text else ""
    return f"# A variation of the study {original.id}.\n{borrowed}{text}"


def _has_published(study: Study) -> bool:
    measured = any(measure.published or measure.published_r2 for measure in study.measures)
    return measured or any(test.published for test in study.tests)

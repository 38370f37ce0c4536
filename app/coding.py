"""Coding free text: two raters, blind to condition and to each other, and an adjudicator."""

from functools import lru_cache
from random import Random

from causelab.app.studies.design import Design
from causelab.app.studies.questions import Text
from causelab.app.studies.script import in_order, script_for


@lru_cache(maxsize=64)
def coded_questions(design: Design) -> dict[str, Text]:
    """The study's questions that raters code, by id."""
    return {
        question.id: question
        for group in design.groups
        for variant in range(len(design.variants))
        for scripted in in_order(script_for(design, group, variant), Random(0))
        for question in scripted.step.questions
        if isinstance(question, Text) and question.codes
    }

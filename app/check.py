"""Checking everything that a study file asks for: its steps, its models and its analysis."""

from functools import lru_cache

from causelab.app.analysis.claims import claims_of
from causelab.app.studies.check import check_study
from causelab.app.studies.design import Design


@lru_cache(maxsize=32)
def check_study_file(text: str) -> Design:
    """The design of a sound study file. Raises `StudyError` for any other."""
    design = Design(check_study(text))
    claims_of(design)
    return design

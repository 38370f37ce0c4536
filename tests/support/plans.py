"""Plans and predictions of a study file, with no database."""

from causelab.app.analysis.scoring import planned_predictions
from causelab.app.studies.design import Design
from causelab.app.studies.load import parse_study, study_text
from causelab.app.studies.plan import build_plan


def design_of(study, *edits):
    """The design of a built-in study or a file, after each (old, new) replacement in its text."""
    text = study_text(str(study))
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    return Design(parse_study(text))


def plans_of(design, rounds=1):
    """Plans for every cell, each with a seed of its own."""
    return [build_plan(design, *cell, seed) for seed, cell in enumerate(design.cells * rounds)]


def trials_of(plan):
    """The steps with a scene."""
    return [step for step in plan if step.timeline]


def predictions_of(design):
    """Each planned prediction, by (model, condition, trial, question)."""
    return {
        (row.predicted.model, row.condition, row.trial, row.predicted.question): row.predicted
        for row in planned_predictions(design)
    }

"""Runs to test with."""

from causelab.app.runs import RunOptions, create_run, run_named, set_state
from causelab.app.studies.load import study_text


def open_run(database, study, presentation=None, **options):
    """An open run of a built-in study or a study file's path."""
    ready = {"name": "Test run", "consent": "I agree to take part.", "contact": "lab@example.org"}
    text = study_text(str(study))
    run = create_run(database, text, RunOptions(**ready | options), presentation=presentation)
    set_state(database, run, "open", "test")
    return run_named(database, run.slug)

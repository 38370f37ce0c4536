"""The demo's runs: every built-in study, open to try and filled with simulated people."""

from collections.abc import Callable

from causelab.app.runs import RunOptions, create_run, set_state
from causelab.app.simulate import simulate
from causelab.app.store import runs
from causelab.app.store.database import Database
from causelab.app.studies.load import built_in_ids, load_study, study_text

ACTOR = "the demo"
PEOPLE_A_GROUP = 10
FEWEST_PEOPLE = 60
CONSENT = """\
This is a demonstration of Causelab, not a real study.

Your answers and their timing are stored on this computer, so that you can find them in the \
dashboard. You can withdraw at any time from the foot of the page, which erases them.
"""


def prepare_demo(database: Database, advance: Callable[[int], object]) -> None:
    """Make whatever the demo still lacks, advancing once for each study."""
    for study in built_in_ids():
        with database.single() as connection:
            run = runs.by_slug(connection, study)
        if not run:
            options = RunOptions(
                name=load_study(study).title, consent=CONSENT, contact="whoever started this demo"
            )
            run = create_run(
                database, study_text(study), options, slug=study, demo=True, actor=ACTOR
            )
        # It opens last, so an interrupted start is taken up again.
        if run.demo and run.state == "draft":
            people = max(FEWEST_PEOPLE, PEOPLE_A_GROUP * len(run.design.groups))
            simulate(database, run, people, seed=1)
            set_state(database, run, "open", ACTOR)
        advance(1)

"""Each worker's helper processes. They are several, so that no quick job waits for a slow one."""

from causelab.app.plumbing.helper_process import Helper
from causelab.app.store import participants
from causelab.app.web.context import database

# People try one power analysis after another, and a helper takes seconds to start.
IDLE_SECONDS = 300


def _crowded() -> bool:
    with database().single() as connection:
        return participants.anyone_working(connection)


for_results = Helper(5, _crowded)
for_studies = Helper(5, _crowded)
for_power = Helper(10, _crowded, IDLE_SECONDS)
for_archives = Helper(10, _crowded, IDLE_SECONDS)

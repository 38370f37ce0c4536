"""The dashboard's forms that change a run or a study, on small and large inputs."""

from collections.abc import Iterator
from functools import partial
from io import BytesIO
from typing import Any

from sqlalchemy import delete, select
from werkzeug.datastructures import FileStorage

from benchmarks.costs import timed
from benchmarks.figures import Row, compare
from benchmarks.inputs import CODED, STUDY, prepare_inputs
from benchmarks.platforms import causelab_server
from benchmarks.platforms.causelab_server import SLUG, Causelab
from benchmarks.researcher import Researcher
from benchmarks.rig import Rig
from causelab.app import coding
from causelab.app.runs import Selection, run_named
from causelab.app.store import codes
from causelab.app.store.tables import Codes, Participants
from causelab.app.studies.load import study_text

Form = tuple[str, dict[str, Any]]
OPTIONS = {"name": "A run", "lease_minutes": "30", "link.kind": "link"}
OPTIONS |= {"consent": "I agree.", "contact": "nobody"}


def measure(rig: Rig) -> Iterator[Row]:
    """Each is sent once, and timed to the end of the page that it leads to."""
    large, small = (_times(rig, people) for people in (10 * rig.originals, rig.originals))
    for name in large:
        yield compare(name, "ms", [large[name]], "a tenth", [small[name]])


def _times(rig: Rig, people: int) -> dict[str, float]:
    with causelab_server.start(rig.database_of(people)) as server:
        forms, researcher = _forms(rig, server, people), Researcher(server)
        researcher.get_of_run()
        return {
            name: 1000 * timed(partial(researcher.post, f"/admin/{path}", fields))
            for name, (path, fields) in forms.items()
        }


def _forms(rig: Rig, server: Causelab, people: int) -> dict[str, Form]:
    sheet = (prepare_inputs(rig, server, people) / "answers.csv").read_bytes()
    pile = coding.pile_of(Selection(run_named(server.database, CODED), "simulated"))
    with server.database.single() as connection:
        everyone = select(Participants.reference).filter_by(run_id=server.run.id)
        references = connection.scalars(everyone).all()
        connection.execute(delete(Codes))
        answer = codes.next_for(connection, pile, "nobody")
        assert answer
        code = coding.question_of(connection, answer).codes[0].id
    key = f"{answer.participant_id} {answer.step} {answer.question}"
    run = f"runs/{SLUG}"
    person = f"{run}/participants/{references[0]}"
    group = next(iter(server.run.design.groups))
    return {
        "Make a run": (f"new-run/{STUDY}", OPTIONS),
        "Change its options": (f"{run}/settings", OPTIONS),
        "Pause it": (f"{run}/state/paused", {}),
        "Mark everyone as paid": (
            f"{run}/payments",
            {"recruiter": "link", "people": " ".join(references)},
        ),
        "Exclude a person": (f"{person}/exclude", {"reason": "A benchmark"}),
        "Restore them": (f"{person}/restore", {"reason": "A benchmark"}),
        "Erase them": (f"{person}/erase", {}),
        "Code an answer": (f"coding/{CODED}", {"answer": key, "code": code}),
        "Copy a study": (f"studies/{STUDY}/copy", {"id": "mine"}),
        "Check a study": ("editor/check", _file(study_text(STUDY).encode(), "mine.toml")),
        "Preview it": ("studies/mine/preview", {"group": group}),
        "Simulate a tenth as many": (f"{run}/simulate", {"people": str(people // 10)}),
        "Import as many": (f"{run}/data", _file(sheet, "answers.csv")),
    }


def _file(content: bytes, name: str) -> dict[str, FileStorage]:
    return {"file": FileStorage(BytesIO(content), name)}

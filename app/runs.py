"""Making, changing and finding runs."""

import itertools
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, StringConstraints, model_validator

from causelab.app.errors import Conflict, NotFound, Refusal
from causelab.app.participation.recruiters import Link, Recruiter
from causelab.app.store import audit, places, runs
from causelab.app.store.database import Database
from causelab.app.store.runs import Run
from causelab.app.store.tables import Source
from causelab.app.studies.declared import Declared
from causelab.app.studies.format import Presentation, Study
from causelab.app.studies.load import built_in_ids, load_study, parse_study, study_text
from causelab.app.studies.mistakes import unknown

SOURCES: tuple[Source, ...] = get_args(Source)
SLUG = r"[a-z0-9][a-z0-9-]{0,59}"
NO_STUDY_HERE = "There is no study at this address. Check the link."
CONSENT_TEMPLATE = """\
This study is run by [[your name and institution]], with approval from [[your ethics board]].

You will watch or read short scenes and answer questions about them. You will receive \
[[payment or credit]].

We store your answers and their timing, the size of your window, and your recruiter's id for you. \
We do not store your IP address. The data are kept for [[how long]].

Taking part is up to you. You can withdraw at any time from the foot of the page, which erases \
your answers.
"""
_PLACEHOLDER = re.compile(r"\[\[.*?\]\]|lorem ipsum|\b(?-i:TODO|TBD)\b", re.IGNORECASE)


class RunOptions(Declared):
    """What a researcher sets, and may change later."""

    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
    """The run's name, for researchers."""
    target: int | None = Field(None, gt=0, le=1_000_000)
    """Usable people wanted in each between-person condition; none for no limit."""
    lease_minutes: float = Field(30, gt=0, le=7 * 24 * 60)
    """How long a silent person keeps their place."""
    consent: str = Field(CONSENT_TEMPLATE, max_length=50_000)
    """The consent text, in Markdown."""
    contact: Annotated[str, StringConstraints(strip_whitespace=True, max_length=300)] = ""
    """How participants reach the researcher."""
    recruiters: list[Recruiter] = Field([Link()], min_length=1)
    """Where participants come from."""

    @model_validator(mode="after")
    def _has_each_recruiter_once(self) -> Self:
        if len({recruiter.kind for recruiter in self.recruiters}) < len(self.recruiters):
            raise ValueError("a run takes each recruiter once")
        return self


def create_run(
    database: Database,
    text: str,
    options: RunOptions,
    *,
    slug: str | None = None,
    presentation: Presentation | None = None,
    demo: bool = False,
    actor: str = audit.COMMAND_LINE,
) -> Run:
    """Freeze a study file's text and make a draft run of it, at the slug or else a free one."""
    from causelab.app.check import check_study_file  # It loads scipy, which few callers need.

    study = check_study_file(text).study
    if slug is not None and not re.fullmatch(SLUG, slug):
        raise Refusal("A link's name has up to 60 small letters, digits and hyphens.")
    stem = re.sub(r"[^a-z0-9]", "-", study.id.lower())[:50]
    numbered = (f"{stem}-{number}" for number in itertools.count(1))
    with database.write() as connection:
        columns: dict[str, Any] = options.model_dump() | {
            "study_version_id": runs.freeze(connection, study.id, text),
            "presentation": presentation or study.presentation,
            "demo": demo,
        }
        for candidate in [slug] if slug else numbered:
            if run := runs.add(connection, slug=candidate, **columns):
                detail = f"{run.study_id}, version {run.version}"
                audit.log(connection, actor, "create run", run.slug, detail)
                return run
        raise Conflict(f"Another run has the link name '{slug}'. Choose another.")


def change_run(database: Database, run: Run, options: RunOptions, actor: str) -> None:
    """Change a run's options. Its study stays frozen."""
    with database.write() as connection:
        state, _ = runs.touch(connection, run.id)
        if state in ("open", "full"):
            _check_ready(options.consent, options.contact)
        dropped = {r["kind"] for r in run.recruiters} - {r.kind for r in options.recruiters}
        for kind in sorted(dropped):
            if runs.has_people(connection, run.id, "live", kind):
                raise Conflict(f"People came through '{kind}' and need its exits, so keep it.")
        runs.change(connection, run.id, **options.model_dump())
        places.close_if_full(connection, run.id)
        audit.log(connection, actor, "change run", run.slug)


def set_state(
    database: Database, run: Run, state: Literal["open", "paused", "closed"], actor: str
) -> None:
    """Open, pause or close a run. People who have started can always finish."""
    if state == "open":
        _check_ready(run.consent, run.contact)
    with database.write() as connection:
        runs.change(connection, run.id, state=state)
        places.close_if_full(connection, run.id)
        audit.log(connection, actor, f"set run {state}", run.slug)


def _check_ready(consent: str, contact: str) -> None:
    if left := _PLACEHOLDER.search(consent):
        raise Refusal(f"The consent text still has the placeholder {left[0]}. Replace it first.")
    if not consent.strip():
        raise Refusal("The run has no consent text. Write it first.")
    if not contact:
        raise Refusal("Participants need a way to reach you. Give the run a contact first.")


def run_named(database: Database, slug: str, otherwise: str = NO_STUDY_HERE) -> Run:
    """The run with this slug."""
    with database.single() as connection:
        if re.fullmatch(SLUG, slug) and (run := runs.by_slug(connection, slug)):
            return run
    raise NotFound(otherwise)


def run_typed(database: Database, slug: str) -> Run:
    """The run that a command names."""
    return run_named(database, slug, f"There is no run '{slug}'. See them all: causelab run list")


@lru_cache(maxsize=64)
def study_of(database: Database, run_id: int) -> Study:
    """A run's study. It is frozen, so one read serves."""
    with database.single() as connection:
        return runs.by_id(connection, run_id).study


def run_to_fill(
    database: Database, text: str, slug: str | None = None, actor: str = audit.COMMAND_LINE
) -> Run:
    """The run that takes a study's simulated, imported or preview people.

    It is the one named, or the newest on this very text, or else a new draft.
    """
    study = parse_study(text)
    candidates = _runs_of(database, study.id, slug)
    if run := next((run for run in candidates if slug or run.study_text == text), None):
        return run
    return create_run(database, text, RunOptions(name=study.title), actor=actor)


@dataclass(frozen=True)
class Selection:
    """One source's people in one run: what a report or an export covers."""

    run: Run
    source: Source


def select(
    database: Database, study: str, slug: str | None = None, source: Source | None = None
) -> Selection:
    """The people that a command means: the most real source, in the newest run that has any.

    A run's slug may stand for its study.
    """
    with database.single() as connection:
        stored = runs.listed(connection, study)
        named = None if stored or not re.fullmatch(SLUG, study) else runs.by_slug(connection, study)
    if named and study not in built_in_ids():
        return select(database, named.study_id, slug or named.slug, source)
    study_id = study if stored else load_study(study).id
    candidates = _runs_of(database, study_id, slug)
    with database.single() as connection:
        for wanted, run in itertools.product([source] if source else SOURCES, candidates):
            if runs.has_people(connection, run.id, wanted):
                return Selection(run, wanted)
    raise NotFound(
        f"{slug or study_id} has no {f'{source} ' if source else ''}participants yet. To try it, "
        f"add simulated ones: causelab simulate {study} -n 100{f' --run {slug}' if slug else ''}"
    )


def text_of(database: Database, study: str) -> str:
    """The text that STUDY means: a built-in id, a file, or a study saved in the dashboard."""
    try:
        return study_text(study)
    except NotFound:
        with database.single() as connection:
            if text := runs.latest_text(connection, study):
                return text
        raise


def _runs_of(database: Database, study_id: str, slug: str | None) -> list[Run]:
    with database.single() as connection:
        every = runs.listed(connection, study_id)
    named = [run for run in every if slug in (None, run.slug)]
    if slug and not named:
        raise NotFound(unknown(f"run of {study_id}", slug, [run.slug for run in every]))
    return named

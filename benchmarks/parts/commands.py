"""Every command and every page of the dashboard, on small and large inputs."""

import shlex
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from sqlalchemy import select

from benchmarks.costs import command, timed
from benchmarks.figures import Row, alone, at_most, compare, in_turn
from benchmarks.inputs import CODED, STUDY, prepare_inputs
from benchmarks.platforms import causelab_server
from benchmarks.platforms.causelab_server import SLUG, Causelab
from benchmarks.researcher import Researcher, download
from benchmarks.rig import Rig
from benchmarks.scratch import CAUSELAB, serving
from causelab.app.settings import Settings
from causelab.app.store.tables import Participants
from causelab.app.web import create_app
from tests.support.postgres import free_port

INSTANT = ("--help", "studies")
OF_ONE_SIZE = (
    f"new mine --from {STUDY}",
    "check mine.toml",
    f"predict study {STUDY}",
    "run create cab --slug mine",
    "run close mine",
    "account create someone --link",
    "account list",
)
OF_EACH_SIZE = (
    "run list",
    f"report {STUDY}",
    f"export {STUDY} --out out",
    f"export {STUDY} --out out --archive",
    f"rescore {SLUG}",
    "backup backup.zip",
    "restore backup.zip",
    f"import {STUDY} answers.csv --run {SLUG}",
    f"simulate {STUDY} -n {{tenth}} --run {SLUG}",
    f"power {STUDY} --studies {{tenth}}",
    "predict events log.csv",
)


def measure(rig: Rig) -> Iterator[Row]:
    """The large input is ten times the small one."""
    few, many = rig.originals, 10 * rig.originals
    urls = [rig.database_of(people) for people in (many, few)]
    for line in INSTANT:
        seconds = [command(urls[1], line).seconds for _ in range(2 * rig.repeats)]
        yield alone(f"`{line}`", "s", seconds, at_most(0.3, "s"))
    with causelab_server.start(urls[0]) as large, causelab_server.start(urls[1]) as small:
        folders = [
            prepare_inputs(rig, server, people) for server, people in ((large, many), (small, few))
        ]
        yield from _pages(rig, large, small)

    def run(line: str, url: str, folder: Path, people: int) -> float:
        target = rig.empty_database() if line.startswith("restore") else url
        return command(target, *shlex.split(line.format(tenth=people // 10)), folder=folder).seconds

    for line in OF_EACH_SIZE:
        jobs = [partial(run, line, *size) for size in zip(urls, folders, (many, few), strict=True)]
        slow, quick = in_turn(1, jobs)
        yield compare(f"`{line.format(tenth=many // 10)}`", "s", slow, "a tenth", quick)
    for line in OF_ONE_SIZE:
        yield alone(f"`{line}`", "s", [run(line, urls[1], folders[1], few)])
    for line in "serve", "demo":
        yield alone(f"`{line}`, to its first reply", "s", [_start_up(rig, line)])


def _pages(rig: Rig, large: Causelab, small: Causelab) -> Iterator[Row]:
    """Every page that the dashboard's routes list, after a first opening."""
    app = create_app(Settings(small.database.url))
    with closing(app.extensions["database"]), small.database.single() as connection:
        reference = connection.scalar(select(Participants.reference).filter_by(id=1))
    values = {"study": STUDY, "reference": reference, "position": 1, "file": "events"}
    values |= {"name": f"{small.run.study.measures[0].name}-conditions", "format": "svg"}
    researchers = Researcher(large), Researcher(small)
    for rule in app.url_map.iter_rules():
        is_page = rule.endpoint.startswith("admin.") and "GET" in (rule.methods or ())
        if not is_page or "token" in rule.arguments:
            continue
        known = values | {"slug": CODED if "coding" in rule.rule else SLUG}
        path = app.url_map.bind("").build(rule.endpoint, {n: known[n] for n in rule.arguments})
        fetches = [partial(timed, partial(each.get, path)) for each in researchers]
        slow, quick = ([1000 * s for s in each[1:]] for each in in_turn(1 + rig.repeats, fetches))
        yield compare(f"`{path.replace(str(reference), 'PERSON')}`", "ms", slow, "a tenth", quick)


def _start_up(rig: Rig, name: str) -> float:
    port, environment = free_port(), {"DATABASE_URL": rig.empty_database()}

    def first_reply() -> None:
        with serving([CAUSELAB, name, f"--port={port}"], port, environment, rig.folder()):
            download(f"http://127.0.0.1:{port}/healthz")

    return timed(first_reply)

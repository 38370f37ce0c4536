"""One zip file to deposit or share: the data, their description, the study and the report."""

import json
import time
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing
from importlib.resources import files
from pathlib import Path
from typing import IO

from causelab.app.charts.render import render
from causelab.app.charts.results import figures_of
from causelab.app.export import metadata
from causelab.app.export.files import FILES, TABLES, Export
from causelab.app.results.report import report
from causelab.app.results.text import as_text
from causelab.app.store.database import Database
from causelab.app.store.readers import reading

CONTENTS = {
    "codebook.csv": FILES["codebook"],
    "dataset_description.json": "The description for Psych-DS.",
    "datapackage.json": "The columns' types and keys, for Frictionless Data.",
    "materials/study.toml": "The study file, as the run froze it.",
    "materials/consent.md": "The run's consent text at the time of the export.",
    "results/": "The replication report and its figures.",
    "load.R": 'Loads the tables in R: `source("load.R", chdir = TRUE)`.',
    "load.py": "Loads them in pandas: `from load import responses`.",
}


def archive_name(export: Export) -> str:
    """The file's name, which says whose data it holds."""
    return f"{export.selection.run.slug}-{export.selection.source}.zip"


def write_archive(database: Database, export: Export, file: IO[bytes]) -> None:
    """Write the archive of an export that has begun, all as the data stood at one instant."""
    with database.as_it_stands() as frozen, zipfile.ZipFile(file, "w") as archive:
        for path, pieces in _members(frozen, export):
            entry = zipfile.ZipInfo(path, time.localtime()[:6])
            entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
            with archive.open(entry, "w", force_zip64=path.startswith("data/")) as member:
                member.writelines(pieces)


def write_archive_apart(database_url: str, export: Export, path: Path) -> None:
    """`write_archive`, for another process to run."""
    with closing(Database(database_url)) as database, path.open("wb") as file:
        write_archive(database, export, file)


def _members(database: Database, export: Export) -> Iterator[tuple[str, Iterable[bytes]]]:
    run, made = export.selection.run, report(database, export.selection)
    texts = {
        "README.md": _readme(export),
        "dataset_description.json": _json(metadata.dataset_description(export)),
        "datapackage.json": _json(metadata.data_package(export)),
        "materials/study.toml": run.study_text,
        "materials/consent.md": run.consent,
        "results/report.txt": as_text(made) + "\n",
        "results/report.json": _json(made.as_json()),
    }
    yield from ((path, [text.encode()]) for path, text in texts.items())
    for loader in ("load.R", "load.py"):
        yield loader, [(files("causelab") / "templates/archive" / f"{loader}.txt").read_bytes()]
    for name, figure in figures_of(made).items():
        yield f"results/{name}.svg", [render(figure, "svg")]
    with reading(database) as readers:
        yield "codebook.csv", export.pieces(readers, "codebook")
        for table in TABLES:
            yield metadata.data_path(export, table), export.pieces(readers, table)


def _readme(export: Export) -> str:
    contents = {metadata.data_path(export, table): FILES[table] for table in TABLES} | CONTENTS
    rows = "".join(f"| `{path}` | {meaning} |\n" for path, meaning in contents.items())
    return (
        f"# {export.selection.run.study.title}\n\n{metadata.description(export)}\n\n"
        f"| File | Holds |\n|---|---|\n{rows}\n"
        "Everyone who enrolled is here: analyse the rows where `included` is true. An interim\n"
        "report also counts people who were still taking part. Text that a spreadsheet might run\n"
        "as a formula starts with an added apostrophe, which the loaders remove.\n"
    )


def _json(data: object) -> str:
    return json.dumps(data, indent=2, ensure_ascii=False, allow_nan=False) + "\n"

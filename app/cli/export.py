"""`causelab export`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from causelab.app.cli._output import json_option, show, warn
from causelab.app.cli._selection import run_option, source_option

if TYPE_CHECKING:
    from causelab.app.store.tables import Source


@click.command()
@click.argument("study")
@click.option(
    "--out",
    "folder",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write to. An earlier export there is replaced.",
)
@source_option
@run_option
@click.option("--archive", is_flag=True, help="Write one zip, with the study, report and loaders.")
@click.option("--recruiter-ids", is_flag=True, help="Include ids that can identify people.")
@click.option("--verbatim", is_flag=True, help="Do not guard text that a spreadsheet would run.")
@json_option
def command(
    study: str,
    folder: Path,
    source: "Source | None",
    slug: str | None,
    archive: bool,
    recruiter_ids: bool,
    verbatim: bool,
    as_json: bool,
) -> None:
    """Write STUDY's data as five CSV files, or as an archive."""
    from causelab.app.export.files import Export, write_folder
    from causelab.app.participation.score import unscored_notice
    from causelab.app.plumbing.whole_file import saving
    from causelab.app.runs import select
    from causelab.app.store.audit import COMMAND_LINE
    from causelab.app.store.database import Database

    if archive and verbatim:
        raise click.UsageError("An archive's loaders restore text exactly. Drop --verbatim.")
    database = Database.open()
    selection = select(database, study, slug, source)
    export = Export(selection, recruiter_ids, guard=not verbatim)
    if archive:
        from causelab.app.export.archive import archive_name, write_archive

        export.begin(database, COMMAND_LINE, "the archive")
        paths = [folder / archive_name(export)]
        with saving(paths[0]) as file:
            write_archive(database, export, file)
    else:
        paths = write_folder(database, export, folder, COMMAND_LINE)
    run, files = selection.run, [str(path) for path in paths]
    warn(unscored_notice(database, run))
    facts = {"study": run.study_id, "run": run.slug, "source": selection.source, "files": files}
    heading = f"Exported the {selection.source} participants of the run {run.slug}:"
    show(as_json, facts, "\n  ".join([heading, *files]))

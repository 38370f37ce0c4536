"""Backups for either database: gzipped lines of JSON, a header and then batches of rows."""

import gzip
import json
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime
from importlib.metadata import version
from pathlib import Path

from causelab.app.errors import Conflict, Refusal
from causelab.app.plumbing.whole_file import saving
from causelab.app.store import audit, snapshot
from causelab.app.store.database import Database

FORMAT = "causelab-backup"


def back_up(database: Database, path: Path, actor: str) -> Counter[str]:
    """Save the database as it is at one instant, while people go on. Counts each table's rows."""
    if path.exists():
        raise Conflict(f"{path} exists already. Give the backup a new name.")
    with database.single() as connection:
        audit.log(connection, actor, "back up", path.name)
    counts: Counter[str] = Counter()
    with (
        database.read() as connection,
        saving(path) as file,
        gzip.open(file, "wt", compresslevel=3, encoding="ascii") as lines,
    ):
        schema = snapshot.schema_version(connection)
        header = {"format": FORMAT, "causelab": version("causelab"), "schema": schema}
        print(json.dumps(header), file=lines)
        for batch in _counted(snapshot.dump(connection), counts):
            print(json.dumps(batch, default=datetime.isoformat, separators=(",", ":")), file=lines)
    return counts


def restore(database: Database, path: Path, actor: str) -> Counter[str]:
    """Fill an empty database from a backup, wholly or not at all. Counts each table's rows."""
    counts: Counter[str] = Counter()
    header = _checked_header(path)
    with database.write() as connection, gzip.open(path) as lines:
        if header.get("schema") != snapshot.schema_version(connection):
            raise Refusal(
                f"Causelab {header.get('causelab')} made {path.name}, and its tables differ. "
                "Restore it with that version, then upgrade."
            )
        next(lines)
        try:
            snapshot.load(connection, _counted(map(json.loads, lines), counts))
        except snapshot.MISFITS:
            raise _damaged(path) from None
        audit.log(connection, actor, "restore", path.name)
    return counts


def _checked_header(path: Path) -> dict[str, str]:
    """Read the whole file first, since gzip's checksum comes at its end."""
    try:
        with gzip.open(path) as file:
            header = json.loads(file.readline(1000))
            if isinstance(header, dict) and header.get("format") == FORMAT:
                while file.read(2**20):
                    pass
                return header
    except (gzip.BadGzipFile, EOFError, ValueError, zlib.error):
        pass
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    raise _damaged(path)


def _damaged(path: Path) -> Refusal:
    return Refusal(
        f"{path.name} is damaged, cut short, or not a backup. "
        "Give the file just as `causelab backup` wrote it."
    )


def _counted(batches: Iterable[snapshot.Batch], counts: Counter[str]) -> Iterator[snapshot.Batch]:
    for table, rows in batches:
        counts[table] += len(rows)
        yield table, rows

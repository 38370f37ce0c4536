"""Where the programs that the tests need are on this machine."""

import os
import shutil
from pathlib import Path

OWN_POSTGRES = Path(__file__).resolve().parent.parent / ".tools" / "postgres"

# Debian and Ubuntu, Fedora, Homebrew and Postgres.app keep the server's programs off the PATH.
POSTGRES_FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
    "Applications/Postgres.app/Contents/Versions/*/bin",
)


def find_postgres() -> Path | None:
    """The folder that holds the server, with initdb and pg_ctl."""
    folders = [Path(folder) for folder in os.get_exec_path()]
    for pattern in POSTGRES_FOLDERS:
        folders += sorted(Path("/").glob(pattern), reverse=True)
    folders.append(OWN_POSTGRES / "bin")
    return next((folder for folder in folders if shutil.which("postgres", path=folder)), None)


def find_chromium() -> str | None:
    """A Chromium on the PATH."""
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)

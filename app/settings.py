"""Everything that the environment configures."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import quote

import platformdirs

from causelab.app.errors import Refusal

_ADDRESS = re.compile(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d+)?(/[\w.~-]+)*", re.ASCII)


@dataclass(frozen=True)
class Settings:
    """docs/deployment.md describes each variable."""

    database_url: str
    public_url: str = ""
    credit_hosts: tuple[str, ...] = (".sona-systems.com",)
    enrolments_per_minute: int = 3000
    demo: bool = False

    @classmethod
    def from_environment(cls) -> Self:
        """Read the settings."""
        get = os.environ.get
        hosts = get("CAUSELAB_CREDIT_HOSTS", "").replace(",", " ").lower().split()
        return cls(
            database_url=get("DATABASE_URL") or _sqlite_url(),
            public_url=_public_url(get("CAUSELAB_PUBLIC_URL", "")),
            credit_hosts=tuple(hosts) or cls.credit_hosts,
            enrolments_per_minute=_rate(
                get("CAUSELAB_ENROLMENTS_PER_MINUTE") or str(cls.enrolments_per_minute)
            ),
        )


def _public_url(given: str) -> str:
    url = given.strip().rstrip("/")
    if url and not _ADDRESS.fullmatch(url):
        raise Refusal(
            "CAUSELAB_PUBLIC_URL must look like https://lab.example.org/causelab, "
            "with no spaces, accents or query."
        )
    return url


def _rate(given: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,8}", given.strip()):
        raise Refusal("CAUSELAB_ENROLMENTS_PER_MINUTE must be a number above 0, in digits alone.")
    return int(given)


def _sqlite_url() -> str:
    folder = Path(os.environ.get("CAUSELAB_DATA_DIR") or platformdirs.user_data_dir("causelab"))
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(
            f"Cannot make the data folder {folder}: {error.strerror}. "
            "Set CAUSELAB_DATA_DIR to a folder that you may write to."
        ) from None
    return f"sqlite:///{quote(str(folder.resolve() / 'causelab.db'))}"

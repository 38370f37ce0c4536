"""Everything that the environment configures."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import platformdirs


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
            public_url=get("CAUSELAB_PUBLIC_URL", "").rstrip("/"),
            credit_hosts=tuple(hosts) or cls.credit_hosts,
            enrolments_per_minute=int(
                get("CAUSELAB_ENROLMENTS_PER_MINUTE") or cls.enrolments_per_minute
            ),
        )


def _sqlite_url() -> str:
    folder = Path(os.environ.get("CAUSELAB_DATA_DIR") or platformdirs.user_data_dir("causelab"))
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return f"sqlite:///{folder.resolve() / 'causelab.db'}"

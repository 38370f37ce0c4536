"""What the parts share: sizes, a durable Postgres, and databases with people in them."""

import math
import tempfile
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import psycopg

from benchmarks.clones import fill_causelab
from benchmarks.driver import crowd
from benchmarks.platforms import causelab_server
from benchmarks.workload import SHORT
from tests.support.postgres import Cluster

Size = TypeVar("Size")
TRIALS_A_PERSON = 7


class Rig(ExitStack):
    """Each thing is made on first use, and removed when the `with` block ends."""

    def __init__(self, quick: bool) -> None:
        super().__init__()
        self.quick = quick
        self.repeats = self.size(3, quick=1)
        self.originals = self.size(300, quick=24)
        self.exported_people = math.ceil(self.size(100_000, quick=700) / TRIALS_A_PERSON)
        self.bulk_people = 10 * self.exported_people
        self._originals: dict[int, tuple[str, int]] = {}

    def size(self, full: Size, *, quick: Size) -> Size:
        """The one that applies."""
        return quick if self.quick else full

    def folder(self) -> Path:
        """A new, empty folder."""
        return Path(self.enter_context(tempfile.TemporaryDirectory()))

    @cached_property
    def cluster(self) -> Cluster:
        """Postgres with its default settings, so every commit reaches the disk."""
        cluster: Cluster = self.enter_context(Cluster())
        return cluster

    @property
    def postgres_pid(self) -> int:
        """The parent of all the database's processes."""
        return int((self.cluster.data / "postmaster.pid").read_text().split()[0])

    def empty_database(self) -> str:
        """The URL of a new database."""
        return str(self.cluster.create_database())

    def database_of(self, people: int, throws: int = SHORT) -> str:
        """The URL of a new database in which this many people have finished the workload."""
        original, run_id = self._original(throws)
        url = self.empty_database()
        self.cluster.drop_database(url)
        new, template = (each.rpartition("/")[2] for each in (url, original))
        with psycopg.connect(self.cluster.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {new} TEMPLATE {template}")
        fill_causelab(url, run_id, people)
        return url

    @cached_property
    def bulk(self) -> str:
        """The URL of the one database that is too large to make twice."""
        return self.database_of(self.bulk_people)

    def _original(self, throws: int) -> tuple[str, int]:
        if throws not in self._originals:
            url = self.empty_database()
            with causelab_server.start(url, throws) as server:
                crowd(server, self.originals, 8, seed=-1)
            self._originals[throws] = url, server.run.id
        return self._originals[throws]

"""A throwaway Postgres cluster on loopback."""

import os
import pwd
import shutil
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

import psycopg

from scripts.programs import find_postgres


def free_port():
    """A loopback port that nothing is listening on."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Cluster:
    """Runs for the length of a `with` block, and leaves nothing behind.

    `settings` are Postgres's own, such as `fsync="off"`. The defaults are durable.
    """

    def __init__(self, **settings):
        self.programs = find_postgres()
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="causelab-postgres-"))
        self.data = self.folder / "data"
        self.owner = {}
        if os.geteuid() == 0:  # Postgres refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            self.owner = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
        self._run("initdb", "-U", "causelab", "-A", "trust", "-E", "UTF8", "--no-locale", "-N")
        settings = {
            "listen_addresses": "127.0.0.1",
            "port": self.port,
            "unix_socket_directories": "",
            **settings,
        }
        with (self.data / "postgresql.conf").open("a") as file:
            file.writelines(f"{name} = '{value}'\n" for name, value in settings.items())

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop(immediate=True)
        shutil.rmtree(self.folder)

    def start(self):
        """Return once the server accepts connections."""
        self._run("pg_ctl", "start", "--wait", "--log", self.folder / "log")

    def stop(self, *, immediate=False):
        """An immediate stop is a crash: the next start recovers from the write-ahead log."""
        if (self.data / "postmaster.pid").exists():
            self._run("pg_ctl", "stop", "--wait", "--mode", "immediate" if immediate else "fast")

    def restart(self, *, immediate=False):
        self.stop(immediate=immediate)
        self.start()

    def url(self, database="postgres"):
        return f"postgresql://causelab@127.0.0.1:{self.port}/{database}"

    def create_database(self):
        """The URL of a new, empty database."""
        name = f"test_{uuid.uuid4().hex}"
        self._execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def drop_database(self, url):
        self._execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def _execute(self, statement):
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(statement)

    def _run(self, program, *arguments):
        command = [self.programs / program, *arguments, "-D", self.data]
        done = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, **self.owner
        )
        if done.returncode:
            log = self.folder / "log"
            details = log.read_text() if log.exists() else ""
            raise RuntimeError(f"{program} failed:\n{done.stdout}{done.stderr}{details}")

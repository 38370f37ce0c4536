"""The connections that an export reads with, and its pace."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from sqlalchemy import Connection

from causelab.app.store import participants, snapshot
from causelab.app.store.database import Database

PIECE_BYTES = 2_000_000
GENTLE_PIECE_BYTES, GENTLE_REST = 100_000, 0.008


class Readers(NamedTuple):
    """Connections that see one instant, the size of a piece, and the seconds to rest after each."""

    connections: list[Connection]
    piece_bytes: int
    rest: float


@contextmanager
def reading(database: Database) -> Iterator[Readers]:
    """At full speed, or while anyone is taking part, so gently that their saves hardly wait."""
    with ExitStack() as stack:
        connections = [first := stack.enter_context(database.read())]
        gently = participants.anyone_working(first)
        if database.is_postgres:
            if not gently and (second := stack.enter_context(database.read())) is not first:
                snapshot.share(first, second)
                connections.append(second)
            # Just after a burst of people the statistics are stale, and would have a whole table
            # scanned for each person.
            for connection in connections:
                connection.exec_driver_sql("SET LOCAL enable_seqscan = off; SET LOCAL jit = off")
        pace = (GENTLE_PIECE_BYTES, GENTLE_REST) if gently else (PIECE_BYTES, 0)
        yield Readers(connections, *pace)

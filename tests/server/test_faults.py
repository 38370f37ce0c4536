"""People arrive over HTTP until 300 are usable, while the network, servers and database fail."""

import http.client
import itertools
import os
import signal
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from random import Random

from sqlalchemy import text

from causelab.app.participation.standing import SURPLUS
from causelab.app.store.database import Database, Unavailable
from causelab.app.studies.records import Record
from tests.support.postgres import Cluster
from tests.support.runs import open_run
from tests.support.server import Server, eventually
from tests.support.visitor import Visitor, over_http

TARGET = 25
LEASE_SECONDS = 4
LONGEST = 240


class Crowd:
    """A third drop out, a few of whom come back after losing their place."""

    def __init__(self, database, servers):
        self.database, self.servers = database, servers
        self.run = open_run(
            database, "pond-classification", target=TARGET, lease_minutes=LEASE_SECONDS / 60
        )
        self.deadline = time.monotonic() + LONGEST
        self.seeds = itertools.count()
        self.acknowledged, self.finished, self.away, self.placed = {}, [], [], []
        self.full = threading.Event()

    def network(self, random):
        """Requests that are lost, repeated or never answered, and retried until one works."""

        def send(*request):
            while True:
                assert time.monotonic() < self.deadline, "the crowd ran out of time"
                with suppress(OSError, http.client.HTTPException):
                    status, reply = over_http(random.choice(self.servers).url)(*request)
                    assert status in (200, 503), reply
                    if status == 200 and random.random() > 0.05:
                        return status, reply
                time.sleep(0.02)

        return send

    def send_records(self, visitor, steps):
        for step in visitor.person.random.sample(steps, len(steps)):
            visitor.save(step)
            self.acknowledged[visitor.reference, step] = visitor.records[step]

    def finish(self, visitor):
        self.send_records(visitor, range(len(visitor.steps)))
        assert visitor.ending()["ending"] == "completed"
        self.finished.append(visitor.reference)

    def arrive(self):
        while not self.full.is_set():
            seed = next(self.seeds)
            visitor = Visitor(self.network(Random(seed)), self.run, seed=seed)
            if "steps" not in visitor.enrol()[1]:
                time.sleep(0.3)
                continue
            self.placed.append(visitor)
            # The last places would each take a lease to reopen, so nobody drops out of them.
            if len(self.placed) % 3 == 0 and len(self.away) < 150:
                self.away.append(visitor)
                self.send_records(visitor, range(seed % 4))
            else:
                self.finish(visitor)

    def rows(self, sql):
        while True:
            assert time.monotonic() < self.deadline, "the crowd ran out of time"
            with suppress(Unavailable), self.database.single() as connection:
                return connection.execute(text(sql)).all()
            time.sleep(0.1)

    def state_of(self, visitor):
        return self.rows(f"SELECT state FROM participants WHERE reference = '{visitor.reference}'")


def kill_children(server):
    """kill -9 a server's web workers, whose scorers then die too."""
    pid = server.process.pid
    for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
        os.kill(int(child), signal.SIGKILL)


def survive(database, servers, faults):
    crowd = Crowd(database, servers)
    with ThreadPoolExecutor(6) as pool:
        arrivals = [pool.submit(crowd.arrive) for _ in range(6)]

        def wait_for(check):
            eventually(
                lambda: check() or any(a.done() and not a.result() for a in arrivals), LONGEST
            )

        try:
            for number, fault in enumerate(faults, 1):
                wait_for(lambda number=number: len(crowd.placed) >= 60 * number)
                fault()
            early, last = crowd.away[:4], crowd.away[4:8]
            wait_for(lambda: all(crowd.state_of(v) == [("timed-out",)] for v in early + last))
            for visitor in early:
                crowd.finish(visitor)
            wait_for(lambda: crowd.rows("SELECT state FROM runs") == [("full",)])
        finally:
            crowd.full.set()
    for arrival in arrivals:
        arrival.result()
    for visitor in last:
        crowd.finish(visitor)
    eventually(lambda: not crowd.rows("SELECT 1 FROM records WHERE due IS NOT NULL"), 60)
    check(crowd, early + last, last)


def check(crowd, late, too_late):
    stored = crowd.rows(
        "SELECT reference, step, body FROM records JOIN participants ON id = participant_id"
    )
    assert len(stored) == len(crowd.acknowledged)
    for reference, step, body in stored:
        assert Record.model_validate_json(body) == Record(**crowd.acknowledged[reference, step])

    people = {row.reference: row for row in crowd.rows("SELECT * FROM participants")}
    assert len(people) == len(crowd.placed)
    assert len(crowd.away) >= 0.3 * len(crowd.placed)
    assert {name for name in people if people[name].state == "finished"} == set(crowd.finished)
    assert all("late" in people[visitor.reference].flags for visitor in late)
    assert all(people[visitor.reference].exclusion == SURPLUS for visitor in too_late)

    usable = "FROM participants WHERE state = 'finished' AND exclusion IS NULL GROUP BY \"group\""
    assert crowd.rows(f"SELECT count(*) {usable}") == [(TARGET,)] * 12
    counted = crowd.rows('SELECT sum(taken), sum(usable) FROM cells GROUP BY "group"')
    assert counted == [(TARGET, TARGET)] * 12

    scored = Counter()
    for who, lines in crowd.rows("SELECT participant_id, scores FROM trials"):
        scored[who] += lines.count("\n")
    each = 6 * len(crowd.run.study.models)
    assert {scored[people[name].id] for name in crowd.finished} == {each}
    logs = "".join(server.log for server in crowd.servers)
    assert not any(visitor.token in logs for visitor in crowd.placed)


def restart(server):
    server.kill()
    server.start()


def test_two_servers_on_postgres_lose_nothing():
    with ExitStack() as stack:
        cluster = stack.enter_context(Cluster())
        url = cluster.create_database()
        servers = [stack.enter_context(Server(url)) for _ in range(2)]

        def crash_postgres():
            cluster.stop(immediate=True)
            cluster.start()

        faults = [lambda: kill_children(servers[0]), lambda: restart(servers[1]), crash_postgres]
        survive(stack.enter_context(closing(Database.open(url))), servers, faults)


def test_one_server_on_sqlite_loses_nothing(sqlite_url):
    with Server(sqlite_url, workers=2) as server, closing(Database.open(sqlite_url)) as database:
        survive(database, [server], [lambda: kill_children(server), lambda: restart(server)])

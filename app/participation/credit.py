"""Granting SONA credit from the server, again and again until it is granted."""

import http.client
from collections.abc import Sequence
from contextlib import closing
from datetime import timedelta
from urllib.parse import urlsplit
from xml.etree import ElementTree

from causelab.app.errors import Refusal
from causelab.app.participation.recruiters import Sona, recruiters_of
from causelab.app.store import credits, runs
from causelab.app.store.database import Database

TIMEOUT = 10
LONGEST_WAIT = 3600


def check_credit_host(url: str, allowed: Sequence[str]) -> None:
    """Refuse a host that the admin has not allowed. A leading dot allows a domain, over HTTPS."""
    parts = urlsplit(url)
    host = parts.netloc.lower()
    within = any(name[0] == "." and (parts.hostname or "").endswith(name) for name in allowed)
    if not (host in allowed or (within and host == parts.hostname and parts.scheme == "https")):
        raise Refusal(
            f"Credit may not be sent to {parts.scheme}://{host}. Use SONA's https address, "
            "or have the admin add the host to CAUSELAB_CREDIT_HOSTS."
        )


def grant_next_credit(database: Database, allowed: Sequence[str]) -> bool:
    """Try one credit that is due, and say whether there was one."""
    with database.single() as connection:
        if not (due := credits.claim(connection, timedelta(seconds=3 * TIMEOUT))):
            return False
        sona = recruiters_of(runs.by_id(connection, due.run_id).recruiters)["sona"]
    assert isinstance(sona, Sona) and due.recruiter_id
    failure = None
    try:
        check_credit_host(sona.credit_url, allowed)
        _request_credit(sona.credit_request(due.recruiter_id))
    except Refusal as refusal:
        failure = str(refusal)
    except (OSError, ValueError, http.client.HTTPException, ElementTree.ParseError) as error:
        failure = f"SONA gave no usable answer ({type(error).__name__})."
    with database.write() as connection:
        runs.touch(connection, due.run_id)
        if failure:
            wait = timedelta(seconds=min(2 ** min(due.credit_tries - 1, 20), LONGEST_WAIT))
            credits.note_failure(connection, due.id, failure, wait)
        else:
            credits.note_granted(connection, due.id)
    return True


def _request_credit(url: str) -> None:
    # http.client follows no redirect, so the token can reach the allowed host alone.
    parts = urlsplit(url)
    connect = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
    with closing(connect(parts.netloc, timeout=TIMEOUT)) as connection:
        connection.request("GET", f"{parts.path}?{parts.query}")
        response = connection.getresponse()
        if response.status != 200:
            raise Refusal(f"SONA answered with HTTP status {response.status}.")
        reply = ElementTree.fromstring(response.read(100_000))
    if reply.findtext(".//{*}credit_status") != "G":
        said = " ".join("".join(reply.itertext()).split())[:300]
        raise Refusal(f"SONA did not grant the credit: {said}")

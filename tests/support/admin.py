"""Signed-in visitors to the dashboard, each with an account of their own."""

import csv
import html
import io
import re
import secrets

from werkzeug.security import generate_password_hash

from causelab.app.participation.score import catch_up
from causelab.app.store import accounts, audit
from tests.support.runs import open_run
from tests.support.visitor import Visitor, through_client

PASSWORD = "a test's own password"
QUICK_HASH = generate_password_hash(PASSWORD, "pbkdf2:sha256:1")


def new_account(database, role="admin"):
    """The name of a new account whose password is `PASSWORD`."""
    name = f"{role}-{secrets.token_hex(4)}"
    with database.single() as connection:
        accounts.add(connection, name=name, role=role, password_hash=QUICK_HASH, session_key=name)
    return name


def csrf_token(client, path="/admin/sign-in"):
    return re.search(r'name="csrf_token" value="([^"]+)"', client.get(path).text)[1]


def signed_in_client(app, role="admin"):
    """A Flask test client that sends its CSRF token with every request. It has a `name`."""
    client = app.test_client()
    client.name = new_account(app.extensions["database"], role)
    form = {"name": client.name, "password": PASSWORD, "csrf_token": csrf_token(client)}
    assert client.post("/admin/sign-in", data=form).status_code == 303
    client.environ_base["HTTP_X_CSRFTOKEN"] = csrf_token(client)
    return client


def sign_in(page, server, role="admin"):
    """Sign a browser's page in to a `Server` that has a `database`. Returns the account's name."""
    name = new_account(server.database, role)
    page.goto(f"{server.url}/admin/sign-in")
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("button", name="Sign out").wait_for()
    return name


def text_of(reply):
    """A page's words, with single spaces between them."""
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", reply.text)).split())


def rows_of(reply):
    """A downloaded CSV's rows, by column."""
    return list(csv.DictReader(io.StringIO(reply.data.decode("utf-8-sig"))))


def audited(database):
    """The audit log's actor, action, subject and detail, oldest first."""
    with database.single() as connection:
        return [tuple(entry[2:]) for entry in reversed(audit.entries(connection, 0, 1000))]


def writers(app, database, texts):
    """A run of `pond-discovery`, and a visitor who has written each of these answers."""
    run, visitors = open_run(database, "pond-discovery"), []
    for text in texts:
        visitors.append(visitor := Visitor(through_client(app), run))
        visitor.enrol()
        for step, screen in enumerate(visitor.steps):
            for question, answer in zip(
                screen["questions"], visitor.records[step]["answers"], strict=True
            ):
                answer["typed"] = text if question["kind"] == "text" else answer["typed"]
            visitor.save(step)
    catch_up(database)
    return run, visitors

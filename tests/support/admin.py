"""Signed-in visitors to the dashboard, each with an account of their own."""

import re
import secrets

from causelab.app import accounts

PASSWORD = "a test's own password"


def new_account(database, role="admin"):
    """The name of a new account whose password is `PASSWORD`."""
    name = f"{role}-{secrets.token_hex(4)}"
    accounts.create(database, name, role, "test", PASSWORD)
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

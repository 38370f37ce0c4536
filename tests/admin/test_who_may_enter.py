"""Sign-in, roles, cookies and forged requests."""

import re
from contextlib import closing
from datetime import timedelta

import pytest

from causelab.app import accounts
from causelab.app.runs import RunOptions, create_run
from causelab.app.settings import Settings
from causelab.app.studies.load import study_text
from causelab.app.web import create_app
from tests.support.admin import (
    PASSWORD,
    audited,
    csrf_token,
    new_account,
    signed_in_client,
    text_of,
)
from tests.support.runs import open_run
from tests.support.visitor import Visitor, through_client

PUBLIC = {
    *("static", "health", "front_door", "admin.sign_in.form", "admin.sign_in.welcome"),
    *(f"participant.{view}" for view in ("study", "join", "leave", "read")),
}
BY_TOKEN = {f"participant.{view}" for view in ("save", "ending", "explain", "withdraw")}
FOR_RATERS = {
    *("admin.runs.home", "admin.sign_in.password", "admin.sign_in.sign_out"),
    *(f"admin.rating.{view}" for view in ("queues", "page", "give_code")),
}
FOR_ADMINS = ("admin.accounts.", "admin.audit.")


def routes(app):
    """Each method of each route, with made-up arguments: the guard must not depend on them."""
    for rule in app.url_map.iter_rules():
        path = re.sub(r"<any\((\w+)[^>]*>", r"\1", rule.rule)
        path = re.sub(r"<[^>]+>", "1", path)
        for method in sorted(rule.methods - {"HEAD", "OPTIONS"}):
            yield rule.endpoint, method, path


def try_password(client, name, password, query="", root="/admin"):
    token = csrf_token(client, f"{root}/sign-in")
    form = {"name": name, "password": password, "csrf_token": token}
    return client.post(f"{root}/sign-in{query}", data=form)


def is_in(client):
    return client.get("/admin/password").status_code == 200


def test_the_bare_address_leads_to_the_dashboard(app):
    assert app.test_client().get("/").location == "/admin/"


def test_every_route_but_the_public_ones_is_closed_without_a_sign_in(app):
    client = app.test_client()
    headers = {"X-CSRFToken": csrf_token(client)}
    closed = [route for route in routes(app) if route[0] not in PUBLIC]
    assert len(closed) > 30
    for endpoint, method, path in closed:
        reply = client.open(path, method=method, headers=headers, json={})
        if method == "GET" and endpoint not in BY_TOKEN:
            assert reply.status_code == 302, endpoint
            assert reply.location.startswith("/admin/sign-in?next="), endpoint
        else:
            assert reply.status_code == 401, endpoint


@pytest.mark.parametrize("role", accounts.ROLES)
def test_each_role_reaches_its_own_routes_and_no_others(app, role):
    client = signed_in_client(app, role)
    signing_out_last = sorted(routes(app), key=lambda route: route[0].endswith("sign_out"))
    for endpoint, method, path in signing_out_last:
        if endpoint in PUBLIC:
            continue
        status = client.open(path, method=method, json={}).status_code
        if endpoint in BY_TOKEN:
            assert status == 401, endpoint
        elif role == "rater":
            assert (status == 403) == (endpoint not in FOR_RATERS), endpoint
        else:
            assert (status == 403) == (role != "admin" and endpoint.startswith(FOR_ADMINS))
        assert status < 500, endpoint


def test_every_change_in_the_dashboard_needs_its_own_sessions_csrf_token(app, client):
    changes = [r for r in routes(app) if r[0].startswith("admin.") and r[1] != "GET"]
    assert len(changes) > 15
    for token in ("", csrf_token(app.test_client())):
        client.environ_base["HTTP_X_CSRFTOKEN"] = token
        for endpoint, method, path in changes:
            reply = client.open(path, method=method)
            assert (reply.status_code, "out of date" in reply.text) == (403, True), endpoint


def test_participants_get_no_cookie_and_need_no_csrf_token(app, db):
    run = open_run(db, "cab")
    reply = app.test_client().get(f"/s/{run.slug}")
    assert "Set-Cookie" not in reply.headers
    assert "Cookie" not in reply.vary
    assert Visitor(through_client(app), run).finish()["ending"] == "completed"


def test_with_no_account_nothing_signs_in_and_the_page_names_the_command(app, db):
    client = app.test_client()
    assert "causelab account create" in client.get("/admin/sign-in").text
    for name, password in [("admin", "admin"), ("admin", ""), ("", "")]:
        assert try_password(client, name, password).status_code == 401
    new_account(db)
    assert "causelab account create" not in client.get("/admin/sign-in").text


def test_a_wrong_password_and_an_unknown_name_get_the_same_answer(app, db):
    name, client = "someone", app.test_client()
    accounts.create(db, name, "admin", "test", PASSWORD)
    assert accounts.listed(db)[0].password_hash.startswith("scrypt:")
    wrong, unknown = try_password(client, name, "not it"), try_password(client, "x", PASSWORD)
    assert (wrong.status_code, text_of(wrong)) == (401, text_of(unknown))
    assert try_password(client, f" {name.upper()} ", PASSWORD).status_code == 303


def test_tries_are_throttled_by_name_until_a_reset(app, db, monkeypatch):
    monkeypatch.setattr(accounts, "TRIES_FOR_A_NAME", 2)
    name, other, client = new_account(db), new_account(db), app.test_client()
    assert [try_password(client, name, "no").status_code for _ in range(3)] == [401, 401, 429]
    assert try_password(app.test_client(), name, PASSWORD).status_code == 429
    assert try_password(client, other, PASSWORD).status_code == 303
    accounts.reset(db, name, "test", PASSWORD)
    assert try_password(client, name, PASSWORD).status_code == 303


def test_tries_across_names_are_throttled_and_leave_no_name_or_address(app, db, monkeypatch):
    monkeypatch.setattr(accounts, "TRIES_IN_ALL", 2)
    client = app.test_client()
    client.environ_base["REMOTE_ADDR"] = "203.0.113.9"
    assert [try_password(client, f"typo{n}", "no").status_code for n in range(3)] == [401, 401, 429]
    with db.single() as connection:
        everything = "".join(connection.connection.iterdump())
    assert "sign in" in everything
    assert "203.0.113.9" not in everything
    assert "typo" not in everything


def test_next_leads_only_into_the_dashboard(app, db):
    name, client = new_account(db), app.test_client()
    wanted = "/admin/runs/a-1/participants?source=simulated&q=a%20b"
    query = client.get(wanted).location.removeprefix("/admin/sign-in")
    assert try_password(client, name, PASSWORD, query).location == wanted
    for elsewhere in [
        *("https://example.org/admin/", "//example.org", "/\\example.org", "javascript:alert(1)"),
        *("/admin/../s/cab", "/admin//example.org", "/admin/?%0d%0aSet-Cookie:a=b"),
    ]:
        assert try_password(client, name, PASSWORD, f"?next={elsewhere}").location == "/admin/"


@pytest.mark.parametrize(
    ("public_url", "root", "secure"),
    [("", "/admin", False), ("https://localhost/lab", "/lab/admin", True)],
)
def test_the_cookie_is_the_dashboards_alone(sqlite_url, public_url, root, secure):
    app = create_app(Settings(sqlite_url, public_url))
    with closing(app.extensions["database"]) as database:
        client = app.test_client()
        query = client.get(f"{root}/audit").location.removeprefix(f"{root}/sign-in")
        reply = try_password(client, new_account(database), PASSWORD, query, root)
        attributes = set(reply.headers["Set-Cookie"].split("; ")[1:])
        assert attributes - {"Secure"} == {"HttpOnly", f"Path={root}", "SameSite=Lax"}
        assert ("Secure" in attributes) == secure
        assert reply.location == f"{root}/audit"
        assert client.get(reply.location).status_code == 200


@pytest.mark.parametrize("end", ["sign out", "reset", "remove", "expire"])
def test_a_copied_cookie_dies_with_the_session(app, db, client, end):
    copy = app.test_client()
    copy.set_cookie("causelab", client.get_cookie("causelab", path="/admin").value, path="/admin")
    assert is_in(copy)
    {
        "sign out": lambda: client.post("/admin/sign-out"),
        "reset": lambda: accounts.reset(db, client.name, "test"),
        "remove": lambda: accounts.remove(db, client.name, "test"),
        "expire": lambda: app.config.update(PERMANENT_SESSION_LIFETIME=-1),
    }[end]()
    assert not is_in(copy)


def test_an_admin_invites_someone_who_chooses_a_password_once(on_both):
    admin, guest = signed_in_client(on_both), on_both.test_client()
    made = admin.post("/admin/accounts", data={"name": "Coder", "role": "rater"})
    link = re.search(r"/admin/welcome/[\w-]+", made.text)[0]
    assert try_password(guest, "coder", "").status_code == 401

    def choose(password, again):
        form = {"password": password, "again": again, "csrf_token": csrf_token(guest, link)}
        return guest.post(link, data=form)

    assert "at least 12" in choose("short", "short").text
    assert "differ" in choose(PASSWORD, PASSWORD + "!").text
    assert not is_in(guest)
    choose(PASSWORD, PASSWORD)
    assert guest.get("/admin/").location == "/admin/coding"
    assert on_both.test_client().get(link).status_code == 404

    assert admin.post("/admin/accounts", data={"name": "coder", "role": "admin"}).status_code == 409
    admin.post("/admin/accounts/role", data={"name": "coder", "role": "researcher"})
    assert guest.get("/admin/").status_code == 200
    assert "/admin/welcome/" in admin.post("/admin/accounts/reset", data={"name": "coder"}).text
    assert try_password(guest, "coder", PASSWORD).status_code == 401
    admin.post("/admin/accounts/remove", data={"name": "coder"})
    actions = [entry[1] for entry in audited(on_both.extensions["database"]) if entry[2] == "coder"]
    assert actions == [
        *("create account", "set password", "change role", "reset password", "remove account")
    ]
    assert f"{admin.name} remove account coder" in text_of(admin.get("/admin/audit"))


def test_a_link_expires(app, db, monkeypatch):
    monkeypatch.setattr(accounts, "LINK_LIFETIME", timedelta(seconds=-1))
    assert app.test_client().get(accounts.create(db, "late", "admin", "test")).status_code == 404


def test_an_admin_cannot_lock_themselves_out(client):
    for action in ("role", "reset", "remove"):
        form = {"name": client.name.upper(), "role": "rater"}
        assert client.post(f"/admin/accounts/{action}", data=form).status_code == 422
    assert client.get("/admin/accounts").status_code == 200


def test_changing_a_password_needs_the_old_one_and_signs_other_browsers_out(app, client):
    other = app.test_client()
    try_password(other, client.name, PASSWORD)
    new = {"password": "quite another one", "again": "quite another one"}
    assert client.post("/admin/password", data=new | {"current": "guess"}).status_code == 401
    assert is_in(other)
    client.post("/admin/password", data=new | {"current": PASSWORD})
    assert (is_in(client), is_in(other)) == (True, False)
    assert try_password(other, client.name, new["password"]).status_code == 303


def test_the_demos_account_and_runs_exist_only_in_the_demo(app, db, client, sqlite_url):
    run = create_run(db, study_text("cab"), RunOptions(name="Shown off"), demo=True)
    demo = create_app(Settings(sqlite_url, demo=True))
    with closing(demo.extensions["database"]):
        link, visitor = accounts.demo_link(db), demo.test_client()
        assert app.test_client().get(link).status_code == 404
        assert "Shown off" in visitor.get(link, follow_redirects=True).text
        assert demo.test_client().get(link).status_code == 404
        assert try_password(demo.test_client(), "demo", "").status_code == 401
    carried = app.test_client()
    cookie = visitor.get_cookie("causelab", path="/admin").value
    carried.set_cookie("causelab", cookie, path="/admin")
    assert not is_in(carried)
    assert "Shown off" not in client.get("/admin/").text
    assert client.get(f"/admin/runs/{run.slug}/settings").status_code == 404
    assert client.post("/admin/accounts/reset", data={"name": "demo"}).status_code == 404

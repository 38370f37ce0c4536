import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from sqlalchemy import update

from causelab.app.errors import Refusal
from causelab.app.participation.credit import check_credit_host, grant_next_credit
from causelab.app.participation.recruiters import Prolific
from causelab.app.participation.score import catch_up
from causelab.app.store.tables import Participants, now
from tests.support.runs import open_run
from tests.support.server import Server, eventually
from tests.support.visitor import Visitor, over_http

PATH = "/services/SonaAPI.svc/WebstudyCredit?experiment_id=7&credit_token=SECRET&survey_code=XXXX"
PROLIFIC = {"kind": "prolific", "completed": "DONE", "no_consent": "NO", "screened_out": "FULL"}
CONNECT = {
    "kind": "connect",
    "completed": "https://connect.example/done",
    "screened_out": "https://connect.example/out",
}
SONA = {"kind": "sona", "credit_url": f"https://lab.sona-systems.com{PATH}"}
GRANTED = '<R xmlns:a="urn:sona"><a:Result><a:credit_status>G</a:credit_status></a:Result></R>'
REFUSED = '<R xmlns:a="urn:sona"><a:Errors>Invalid survey code.</a:Errors></R>'


@pytest.fixture
def sona():
    """A mock of SONA that gives its `replies` in turn, and then the last for ever."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            mock.requests.append(self.path)
            status, body = mock.replies.pop(0) if len(mock.replies) > 1 else mock.replies[0]
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as mock:
        mock.requests, mock.host = [], f"127.0.0.1:{mock.server_port}"
        mock.recruiter = {"kind": "sona", "credit_url": f"http://{mock.host}{PATH}"}
        threading.Thread(target=mock.serve_forever, args=[0.01], daemon=True).start()
        yield mock
        mock.shutdown()


def test_each_recruiter_of_one_run_has_its_own_exits(site):
    run = open_run(site.database, "cab", recruiters=[PROLIFIC, CONNECT, SONA, {"kind": "link"}])
    queries = ["PROLIFIC_PID=abc123&SESSION_ID=s", "participantId=Z9", "survey_code=1234", ""]
    prolific, connect, credit, plain = (site.visitor(run, q).finish()["exit"] for q in queries)
    assert prolific["url"] == "https://app.prolific.com/submissions/complete?cc=DONE"
    assert connect["url"] == CONNECT["completed"]
    assert credit == {"code": None, "url": None, "credit": True}
    assert plain["code"]

    def leave(query, ending):
        return site.send("POST", f"/s/{run.slug}/leave?{query}", {"ending": ending})

    assert leave(queries[0], "no-consent")[1]["exit"]["code"] == "NO"
    assert leave(queries[1], "incompatible-device")[1]["exit"]["url"] == CONNECT["screened_out"]
    assert leave(queries[0], "completed")[0] == leave(queries[0], "screened-out")[0] == 422
    page = site.app.test_client().get(f"/s/{run.slug}?{queries[0]}").text
    assert not any(secret in page for secret in ("DONE", "SECRET", "connect.example"))


@pytest.mark.parametrize(
    ("query", "mend"),
    [
        (Prolific(completed="X").link("")[1:], "placeholder"),
        ("survey_code=%SURVEY_CODE%", "placeholder"),
        ("PROLIFIC_PID=", "placeholder"),
        ("", "lacks your id"),
        ("participantId=Z9", "not set up for CloudResearch Connect"),
    ],
)
def test_a_broken_link_is_refused_with_the_mend(app, query, mend):
    run = open_run(app.extensions["database"], "cab", recruiters=[PROLIFIC, SONA])
    reply = app.test_client().get(f"/s/{run.slug}?{query}", headers={"Accept": "text/html"})
    assert reply.status_code == 422
    assert mend in reply.text


def test_a_recruiters_id_alone_opens_nothing(site):
    run = open_run(site.database, "cab", recruiters=[SONA])
    first, again = site.visitor(run, "survey_code=1234"), site.visitor(run, "survey_code=1234")
    first.finish()
    status, reply = again.enrol()
    assert (status, reply["kind"]) == (409, "AlreadyEnrolled")
    assert first.reference not in str(reply)
    assert again.ask("POST", "/api/withdraw")[0] == 401


def test_credit_is_retried_until_granted_and_then_never_again(site, sona):
    sona.replies = [(503, ""), (200, "<html"), (200, REFUSED), (200, GRANTED)]
    run = open_run(site.database, "cab", recruiters=[sona.recruiter])
    visitor = site.visitor(run, "survey_code=1234")
    visitor.finish()
    catch_up(site.database)
    errors = []
    while grant_next_credit(site.database, [sona.host]):
        assert not grant_next_credit(site.database, [sona.host])
        errors += site.rows("SELECT credit_error FROM participants")[0]
        with site.database.write() as connection:
            waiting = update(Participants).where(Participants.credit_due.is_not(None))
            connection.execute(waiting.values(credit_due=now()))
    visitor.finish()
    catch_up(site.database)
    assert not grant_next_credit(site.database, [sona.host])
    assert "Invalid survey code." in errors[2]
    assert sona.requests == [PATH.replace("XXXX", "1234")] * 4
    assert site.rows("SELECT count(paid_at), count(credit_error) FROM participants") == [(1, 0)]


def test_credit_survives_a_restart(site, sona):
    sona.replies = [(503, "")]
    run = open_run(site.database, "cab", recruiters=[sona.recruiter])
    with Server(site.database.url, CAUSELAB_CREDIT_HOSTS=sona.host) as server:
        Visitor(over_http(server.url), run, "survey_code=99").finish()
        eventually(lambda: site.rows("SELECT credit_error FROM participants")[0][0])
        server.kill()
        sona.replies = [(200, GRANTED)]
        server.start()
        eventually(lambda: site.rows("SELECT paid_at FROM participants")[0][0], 60)
        assert "SECRET" not in server.log


def test_credit_is_not_sent_to_a_host_that_is_not_allowed(site, sona):
    run = open_run(site.database, "cab", recruiters=[sona.recruiter])
    site.visitor(run, "survey_code=1234").finish()
    catch_up(site.database)
    assert grant_next_credit(site.database, [".sona-systems.com"])
    assert sona.requests == []
    assert "CAUSELAB_CREDIT_HOSTS" in site.rows("SELECT credit_error FROM participants")[0][0]


@pytest.mark.parametrize(
    "start",
    [
        "http://lab.sona-systems.com",
        "https://lab.sona-systems.com.example",
        "https://notsona-systems.com",
        "https://lab.sona-systems.com@other.example",
        "https://lab.sona-systems.com:8443",
    ],
)
def test_lookalike_hosts_are_not_allowed(start):
    check_credit_host(SONA["credit_url"], [".sona-systems.com"])
    with pytest.raises(Refusal):
        check_credit_host(start + PATH, [".sona-systems.com"])

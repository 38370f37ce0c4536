"""A participant without a browser: the player's requests, made from what the server sends."""

import http.client
import json
import secrets
from random import Random
from urllib.parse import urlsplit

from causelab.app.participation.enrol import digest
from causelab.app.studies.simulated import Noise, SimulatedPerson
from causelab.app.studies.timeline import Timeline

DEVICE = {"window_width": 1280, "window_height": 720, "pixel_ratio": 1, "touch": False}


def through_client(app):
    """Requests to a Flask app in this process."""
    client = app.test_client()

    def send(method, path, body=None, headers=None):
        reply = client.open(path, method=method, data=json.dumps(body), headers=headers)
        return reply.status_code, reply.json

    return send


def over_http(url):
    """Requests to a running server."""

    def send(method, path, body=None, headers=None):
        connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=40)
        try:
            connection.request(method, path, body and json.dumps(body), headers or {})
            reply = connection.getresponse()
            return reply.status, json.loads(reply.read())
        finally:
            connection.close()

    return send


def record_for(screen, person):
    """A sound record for one of the screens in a reply to enrolment."""
    answers = [
        {"typed": _typed(question, screen, number, person.random), "rt_ms": 2000}
        for number, question in enumerate(screen["questions"])
    ]
    record = {"answers": answers, "duration_ms": 4000}
    if screen.get("timeline", {}).get("duration"):
        record["viewing"] = person.watch(Timeline.model_validate(screen["timeline"])).model_dump()
    return record


def _typed(question, screen, number, random):
    if "key" in screen:
        return str(screen["key"][number])
    if "options" in question:
        return str(random.randrange(len(question["options"])))
    return str(random.randint(int(question.get("min", 1)), int(question.get("max", 100))))


class Visitor:
    def __init__(self, send, run, query="", seed=0):
        self.send, self.run, self.query = send, run, query
        self.token = secrets.token_hex(20)
        self.person = SimulatedPerson(Random(seed), Noise())

    def ask(self, method, path, body=None):
        return self.send(method, path, body, {"Authorization": f"Bearer {self.token}"})

    def enrol(self):
        joining = {"consent_hash": digest(self.run.consent), "device": DEVICE}
        status, reply = self.ask("POST", f"/s/{self.run.slug}/enrol?{self.query}", joining)
        if "steps" in reply and not hasattr(self, "steps"):
            self.steps, self.reference = reply["steps"], reply["reference"]
            self.records = [record_for(screen, self.person) for screen in self.steps]
        return status, reply

    def save(self, step, record=None):
        return self.ask("PUT", f"/api/records/{step}", record or self.records[step])

    def ending(self):
        return self.ask("GET", "/api/ending")[1]

    def finish(self):
        """Enrol, send every record, and return the ending."""
        assert "steps" in self.enrol()[1]
        for step in range(len(self.steps)):
            assert self.save(step) == (200, {"stored": step})
        return self.ending()

"""`PUT /api/records/STEP`, which is most of all requests.

It is answered before Flask's routing and contexts, which would cost as much as the save itself.
"""

import re
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask
from werkzeug.wsgi import get_input_stream

from causelab.app.participation.record import save_record
from causelab.app.store.database import Database
from causelab.app.studies.records import Record
from causelab.app.web.participant import token_in
from causelab.app.web.problems import explain

_ADDRESS = re.compile(r"/api/records/([0-9]{1,9})")


def with_saving(app: Flask, database: Database) -> WSGIApplication:
    """The application, with the storing of records in front. A reply comes after the commit."""
    others, largest = app.wsgi_app, app.config["MAX_CONTENT_LENGTH"]

    def served(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        address = _ADDRESS.fullmatch(environ["PATH_INFO"])
        if not address or environ["REQUEST_METHOD"] != "PUT":
            return others(environ, start_response)
        step = int(address[1])
        try:
            token = token_in(environ)
            body = get_input_stream(environ, max_content_length=largest).read()
            save_record(database, token, step, Record.model_validate_json(body))
        except Exception as error:
            with app.request_context(environ):
                return app.make_response(explain(error))(environ, start_response)
        reply = b'{"stored":%d}' % step
        start_response(
            "200 OK", [("Content-Type", "application/json"), ("Content-Length", str(len(reply)))]
        )
        return [reply]

    return served

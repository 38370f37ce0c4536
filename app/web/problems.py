"""How errors reach people: as JSON for the player, and otherwise as a page."""

from flask import Flask, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from causelab.app.errors import Refusal
from causelab.app.plumbing.faults import log_fault
from causelab.app.store.database import Unavailable


def handle_problems(app: Flask) -> None:
    """Answer every error with a clear message."""
    app.register_error_handler(Exception, explain)


def explain(error: Exception) -> ResponseReturnValue:
    """The reply to a request that failed."""
    status, message = _status_and_message(error)
    headers = {"Retry-After": "2"} if status in (429, 503) else {}
    if "text/html" in request.headers.get("Accept", ""):
        return render_template("problem.html", message=message), status, headers
    return {"error": message, "kind": type(error).__name__}, status, headers


def _status_and_message(error: Exception) -> tuple[int, str]:
    match error:
        case Refusal():
            return error.status, str(error)
        case ValidationError():
            first = error.errors()[0]
            return 422, f"{'.'.join(map(str, first['loc']))[:200] or 'The body'}: {first['msg']}"
        case RequestEntityTooLarge():
            return 413, f"The request is over the limit of {request.max_content_length:,} bytes."
        case HTTPException():
            return error.code or 500, error.description or error.name
        case Unavailable():
            return 503, "The database cannot be reached just now. Try again shortly."
    log_fault(f"answering {request.method} {request.url_rule or 'a record'}", error)
    return 500, "Something went wrong on the server. Please try again."

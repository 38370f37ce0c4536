"""What happens to every reply: its JSON, its compression and its security headers."""

from collections.abc import Callable, Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import orjson
from flask import Flask, Response
from flask.json.provider import DefaultJSONProvider
from flask_compress import Compress

WORTH_COMPRESSING = 1000
# These obey the policies of the page that loads them, not their own.
PARTS_OF_PAGES = ("text/javascript", "text/css", "application/json")
# A static file's address changes with its content, so these would only lengthen replies.
NEEDLESS_ON_STATIC = {"Accept-Ranges", "Content-Disposition", "ETag", "Expires", "Last-Modified"}
NO_SNIFFING = ("X-Content-Type-Options", "nosniff")
HEADERS = [
    (
        "Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    # These two also sharpen the browser's clock, from 100 to 5 microseconds in Chromium.
    ("Cross-Origin-Opener-Policy", "same-origin"),
    ("Cross-Origin-Embedder-Policy", "require-corp"),
    ("Referrer-Policy", "same-origin"),
    NO_SNIFFING,
]


class QuickJSON(DefaultJSONProvider):
    """Writes with orjson, which also takes dataclasses."""

    def dumps(self, obj: Any, **kwargs: Any) -> str:
        return orjson.dumps(obj, default=self.default, option=orjson.OPT_NON_STR_KEYS).decode()


def compress_replies(app: Flask) -> None:
    """Compress what is large enough to gain by it."""
    app.config.update(
        COMPRESS_REGISTER=False,
        COMPRESS_EVALUATE_CONDITIONAL_REQUEST=False,
        COMPRESS_ALGORITHM=["br", "gzip"],
        COMPRESS_ALGORITHM_STREAMING=["br", "deflate"],
    )
    compress = Compress(app)

    @app.after_request
    def compressed(response: Response) -> Response:
        small = (response.content_length or WORTH_COMPRESSING) < WORTH_COMPRESSING
        return response if small else compress.after_request(response)


def with_security_headers(app: WSGIApplication) -> WSGIApplication:
    """Add the headers to whatever the application answers, errors included."""

    def secured(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        def start(
            status: str, headers: list[tuple[str, str]], error: Any = None, /
        ) -> Callable[[bytes], object]:
            own = dict(headers)
            is_part = own.get("Content-Type", "").startswith(PARTS_OF_PAGES)
            added = [NO_SNIFFING] if is_part else list(HEADERS)
            if environ["PATH_INFO"].startswith("/static/"):
                headers = [header for header in headers if header[0] not in NEEDLESS_ON_STATIC]
            if "Cache-Control" not in own:
                added.append(("Cache-Control", "no-store"))
            if environ["wsgi.url_scheme"] == "https" and not is_part:
                added.append(("Strict-Transport-Security", "max-age=31536000"))
            return start_response(status, headers + added, error)

        return app(environ, start)

    return secured

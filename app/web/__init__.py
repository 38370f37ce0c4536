"""The Flask application."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask

from causelab.app.settings import Settings
from causelab.app.store import guards
from causelab.app.store.database import Database
from causelab.app.web import admin, participant
from causelab.app.web.problems import handle_problems
from causelab.app.web.replies import QuickJSON, compress_replies, with_security_headers
from causelab.app.web.saving import with_saving

ROOT = Path(__file__).parents[2]
LARGEST_BODY = 1_000_000


def create_app(settings: Settings | None = None) -> Flask:
    """Build the application, on a database that is brought up to date."""
    settings = settings or Settings.from_environment()
    database = Database.open(settings.database_url)
    app = Flask(
        __name__,
        template_folder=ROOT / "templates",
        static_folder=ROOT / "static",
        static_url_path=f"/static/{_fingerprint(ROOT / 'static')}",
    )
    with database.single() as connection:
        app.secret_key = guards.secret(connection, "cookies")
    app.config.update(MAX_CONTENT_LENGTH=LARGEST_BODY, SEND_FILE_MAX_AGE_DEFAULT=365 * 24 * 3600)
    app.extensions.update(database=database, settings=settings)
    app.json = QuickJSON(app)
    compress_replies(app)
    handle_problems(app)
    app.register_blueprint(participant.blueprint)
    admin.install(app)

    @app.get("/healthz")
    def health() -> dict[str, bool]:
        database.ping()
        return {"ok": True}

    served = with_security_headers(with_saving(app, database))
    if settings.public_url:
        served = _as_seen_from(settings.public_url, served)
    app.wsgi_app = served  # type: ignore[assignment]
    return app


def _fingerprint(folder: Path) -> str:
    """One hash for all static files, so that a page never mixes the modules of two versions."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:12]


def _as_seen_from(public_url: str, app: WSGIApplication) -> WSGIApplication:
    """Build every link from the public address, whether or not the proxy strips its path."""
    public = urlsplit(public_url)

    def relocated(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if f"{environ['PATH_INFO']}/".startswith(f"{public.path}/"):
            environ["PATH_INFO"] = environ["PATH_INFO"].removeprefix(public.path)
        environ |= {"SCRIPT_NAME": public.path, "HTTP_HOST": public.netloc}
        environ["wsgi.url_scheme"] = public.scheme
        return app(environ, start_response)

    return relocated

"""`causelab serve`."""

import os

import click

from causelab.app.cli._output import json_option, show


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option(
    "--workers",
    type=click.IntRange(1, 64),
    default=min(os.cpu_count() or 1, 4),
    help="Web processes; by default one for each core, up to four.",
)
@json_option
def command(host: str, port: int, workers: int, as_json: bool) -> None:
    """Run the production server."""
    from causelab.app.web import create_app
    from causelab.app.web.server import listen, serve

    listener = listen(host, port)
    app = create_app()
    own = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    dashboard = f"{app.extensions['settings'].public_url or own}/admin/"
    text = f"Listening on {own}\nDashboard: {dashboard}"
    serve(app, listener, workers, lambda: show(as_json, {"url": own, "dashboard": dashboard}, text))

"""`causelab demo`."""

import click

from causelab.app.cli._output import json_option, show
from causelab.app.cli._progress import progress


@click.command("demo")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@json_option
def command(port: int, as_json: bool) -> None:
    """Try every study and the dashboard, on this computer alone."""
    from dataclasses import replace

    from causelab.app.accounts import demo_link
    from causelab.app.demo import prepare_demo
    from causelab.app.settings import Settings
    from causelab.app.studies.load import built_in_ids
    from causelab.app.web import create_app
    from causelab.app.web.server import listen, serve

    listener = listen("127.0.0.1", port)
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    app = create_app(replace(Settings.from_environment(), demo=True, public_url=""))
    database = app.extensions["database"]
    with progress("Simulating participants", len(built_in_ids())) as advance:
        prepare_demo(database, advance)
    studies = {study: f"{url}/s/{study}" for study in built_in_ids()}
    links = {"url": url, "dashboard": f"{url}/admin/", "sign_in": url + demo_link(database)}
    text = "\n".join(
        [
            "Take part in a study:",
            *(f"  {link}" for link in studies.values()),
            f"\nThe dashboard, which starts with simulated participants: {links['dashboard']}",
            f"Sign in to it with this link, which works once: {links['sign_in']}",
            "\nPress Ctrl+C to stop.",
        ]
    )
    serve(app, listener, 1, lambda: show(as_json, links | {"studies": studies}, text))

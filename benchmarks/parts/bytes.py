"""What a participant downloads before their first pond trial, against lab.js's library."""

import gzip
from collections.abc import Iterator

from playwright.sync_api import Browser, Request, sync_playwright

from benchmarks.figures import Row, at_most, compare
from benchmarks.pixels.libraries import files_of
from benchmarks.platforms import causelab_server
from benchmarks.rig import Rig
from causelab.app.studies.load import built_in_ids, study_text
from tests.support.browser import launch
from tests.support.player import Participant


def measure(rig: Rig) -> Iterator[Row]:
    """Each built-in pond study, with an empty cache."""
    library = sum(len(gzip.compress(file.read_bytes())) for file in files_of("lab.js")) / 1000
    with causelab_server.start(rig.empty_database()) as server, sync_playwright() as playwright:
        browser = launch(playwright)
        for study in (study for study in built_in_ids() if study.startswith("pond")):
            run = causelab_server.open_run(server.database, study_text(study))
            headers, bodies = _kilobytes(browser, f"{server.url}/s/{run.slug}")
            work = f"To the first trial of `{study}`, with {headers:.1f} kB of headers"
            yield compare(work, "kB", [headers + bodies], "lab.js", [library], at_most(0.5))


def _kilobytes(browser: Browser, link: str) -> tuple[float, float]:
    """The headers and the bodies of every reply, as they crossed the network."""
    requests: list[Request] = []
    with browser.new_page() as page:
        page.on("request", lambda request: requests.append(request))
        Participant(page).join(link).play_until(lambda step: "timeline" in step)
        sizes = [request.sizes() for request in requests]
    return (
        sum(size["responseHeadersSize"] for size in sizes) / 1000,
        sum(size["responseBodySize"] for size in sizes) / 1000,
    )

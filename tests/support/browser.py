"""Starting Chromium for tests and benchmarks."""

from pathlib import Path

from scripts.programs import find_chromium


def chromium_path(playwright):
    """The Chromium on the PATH, else Playwright's own, else None."""
    own = playwright.chromium.executable_path
    return find_chromium() or (own if Path(own).exists() else None)


def launch(playwright, *, args=(), **options):
    """A browser. `options` are Playwright's, such as `headless=False`."""
    return playwright.chromium.launch(
        executable_path=chromium_path(playwright), args=["--disable-quic", *args], **options
    )

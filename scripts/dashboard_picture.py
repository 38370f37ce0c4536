"""Redraws docs/images/dashboard.png from a throwaway demo's Results page."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright
from programs import find_chromium

PICTURE = Path(__file__).parent.parent / "docs" / "images" / "dashboard.png"
STUDY = "pond-strength"
WIDTH, HEIGHT = 1680, 945


def photograph(links: dict[str, str]) -> None:
    """Sign in, and save the first screenful of the Results page."""
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_chromium()) as browser,
    ):
        page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
        page.goto(links["sign_in"])
        page.goto(f"{links['dashboard']}runs/{STUDY}/", timeout=120_000)
        page.screenshot(path=PICTURE)


if __name__ == "__main__":
    command = [str(Path(sys.executable).with_name("causelab")), "demo", "--port=0", "--json"]
    with tempfile.TemporaryDirectory() as folder:
        own = os.environ | {"DATABASE_URL": f"sqlite:///{folder}/demo.sqlite"}
        with subprocess.Popen(command, env=own, stdout=subprocess.PIPE) as demo:
            try:
                assert demo.stdout
                photograph(json.loads(demo.stdout.readline()))
            finally:
                demo.terminate()
    print(f"{PICTURE.name}, {PICTURE.stat().st_size // 1000} kB")

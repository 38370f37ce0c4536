"""jsPsych and lab.js, as their packages ship them for browsers."""

from pathlib import Path

from benchmarks.scratch import node_modules

PACKAGES = ("jspsych@8.3.0", "@jspsych/plugin-canvas-keyboard-response@2.2.0", "lab.js@20.2.4")
FILES = {
    "jsPsych": (
        "jspsych/css/jspsych.css",
        "jspsych/dist/index.browser.min.js",
        "@jspsych/plugin-canvas-keyboard-response/dist/index.browser.min.js",
    ),
    "lab.js": ("lab.js/dist/lab.css", "lab.js/dist/lab.js"),
}


def files_of(library: str) -> list[Path]:
    """Its style sheet, and then its scripts."""
    return [node_modules("browser", *PACKAGES) / file for file in FILES[library]]

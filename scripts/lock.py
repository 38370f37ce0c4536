"""Rewrites requirements.lock from pyproject.toml. With --upgrade, takes the newest versions."""

import sys

from environment import LOCK, PYTHON, prepare, run

if __name__ == "__main__":
    prepare("dev")
    locked = run(
        *(PYTHON, "-m", "uv", "pip", "compile", "pyproject.toml", "--group=dev", "--quiet"),
        *("--universal", "--python-version=3.11", "--no-annotate", f"--output-file={LOCK.name}"),
        *("--custom-compile-command=python3 scripts/lock.py", *sys.argv[1:]),
    )
    sys.exit(0 if locked else 1)

"""Installs what the tests need, and runs them. Options go to pytest."""

import os
import sys

from environment import PYTHON, apt_install, pip_install, prepare, run
from programs import OWN_POSTGRES, find_chromium, find_postgres

CONDA_INSTALL = """
import asyncio, sys, rattler
packages = asyncio.run(rattler.solve(
    ["conda-forge"], ["postgresql"], virtual_packages=rattler.VirtualPackage.detect()))
asyncio.run(rattler.install(packages, sys.argv[1], show_progress=False))
"""


def provide_postgres() -> bool:
    """Find Postgres, or install the system's, or put conda-forge's in the checkout."""
    if not find_postgres():
        print("Installing Postgres for the tests.", flush=True)
        if not apt_install("postgresql") and pip_install("py-rattler"):
            run(PYTHON, "-c", CONDA_INSTALL, OWN_POSTGRES)
    return bool(find_postgres())


def provide_chromium() -> bool:
    """Find Chromium, or install the system's, or Playwright's own."""
    if find_chromium() or (apt_install("chromium") and find_chromium()):
        return True
    libraries = ["--with-deps"] if os.geteuid() == 0 else []
    return run(PYTHON, "-m", "playwright", "install", *libraries, "chromium")


def main() -> int:
    prepare("dev")
    found = {"Postgres": provide_postgres(), "Chromium": provide_chromium()}
    # The tests already fill every core, so numpy's own threads would only compete with them.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    os.environ["PATH"] = os.pathsep.join([str(PYTHON.parent), *os.get_exec_path()])
    cores = ("--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal")
    passed = run(PYTHON, "-m", "pytest", "-q", "-rfEs", *cores, *sys.argv[1:])
    for program in (name for name, present in found.items() if not present):
        print(
            f"{program} could not be found or installed, so the tests that need it did NOT run. "
            "Install it with your system's package manager, then run this again.",
            file=sys.stderr,
        )
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())

"""Sets up the checkout's own Python environment, .venv, at the locked versions."""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
LOCK = ROOT / "requirements.lock"


def run(*command: object) -> bool:
    """Run a command in the checkout, and say whether it worked."""
    try:
        return subprocess.run([str(part) for part in command], cwd=ROOT).returncode == 0
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run it again to carry on.")


def pip_install(*arguments: object) -> bool:
    """Install into .venv."""
    return run(PYTHON, "-m", "pip", "install", "-q", "--disable-pip-version-check", *arguments)


def apt_install(package: str) -> bool:
    """Install a system package, but only as root: these scripts never ask for a password."""
    if os.geteuid() != 0 or not shutil.which("apt-get"):
        return False
    apt = ("env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq")
    return run(*apt, "update") and run(*apt, "install", "-y", "--no-install-recommends", package)


def prepare(*groups: str) -> None:
    """Install Causelab and these dependency groups, unless that is done already."""
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before anything checks the version)
        sys.exit(f"Causelab needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if os.name == "nt":
        sys.exit("Causelab's server needs Linux or macOS. On Windows, run this inside WSL.")
    import tomllib

    project = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    digest = hashlib.sha256(f"{ROOT}{project}{LOCK.read_text()}".encode()).hexdigest()
    stamp = VENV / "-".join(["installed", *groups])
    if stamp.exists() and stamp.read_text() == digest and PYTHON.exists():
        return
    print("Installing Causelab into .venv. This takes a minute or two, once.", flush=True)
    if not (VENV / "bin" / "pip").exists() or not PYTHON.exists():
        _create_venv()
    extra = [name for g in groups for name in tomllib.loads(project)["dependency-groups"][g]]
    if not pip_install("--constraint", LOCK, "--editable", ROOT, *extra):
        sys.exit("The packages could not be installed. Mend what pip reports above, then retry.")
    stamp.write_text(digest)


def _create_venv() -> None:
    # Debian and Ubuntu ship Python without the part that puts pip into an environment.
    if not importlib.util.find_spec("ensurepip") and not apt_install("python3-venv"):
        sys.exit("This Python cannot make environments. Run: sudo apt install python3-venv")
    if not run(sys.executable, "-m", "venv", VENV):
        sys.exit(f"{VENV} could not be made. Remove it if it exists, then retry.")

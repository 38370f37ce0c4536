"""Causelab as it is installed for use, away from the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import urllib.request
from pathlib import Path
from urllib.parse import urljoin

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
FOLDERS = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"]


def run(*command, cwd):
    subprocess.run(command, cwd=cwd, check=True)


def uv(*arguments, cwd):
    options = ("--quiet", "--no-cache", "--no-index", "--no-build-isolation")
    run(sys.executable, "-m", "uv", *arguments, *options, "--python", sys.executable, cwd=cwd)


def built_wheel(source):
    uv("build", cwd=source)  # The wheel is built from the sdist, which tests both.
    return next(source.glob("dist/*.whl"))


def git_url(source):
    run("git", "init", "--quiet", cwd=source)
    run("git", "add", ".", cwd=source)
    settings = ("-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=0")
    run("git", *settings, "commit", "--quiet", "--message=Copy", cwd=source)
    return f"git+{source.as_uri()}"


def files_in(root):
    paths = (path for folder in FOLDERS for path in (root / folder).rglob("*") if path.is_file())
    return {path.relative_to(root) for path in paths}


def fetch(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as reply:
        return reply.read()


@pytest.mark.parametrize("package", [built_wheel, git_url])
def test_the_demo_runs_when_installed(package, tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for folder in FOLDERS:
        shutil.copytree(
            ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__", ".*")
        )
    for file in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / file, source)
    uv("pip", "install", "--no-deps", "--target", site, package(source), cwd=tmp_path)
    assert files_in(site / "causelab") == files_in(source)
    shutil.rmtree(source)
    assert not {*FOLDERS} & {path.name for path in site.iterdir()}

    # Simulating people for every study is slow, and shows nothing more about the package.
    for study in (site / "causelab/app/studies/catalogue").glob("*.toml"):
        if study.stem != "cab":
            study.unlink()

    # -S leaves out the editable install, so only the dependencies come from this environment.
    path = os.pathsep.join([str(site), sysconfig.get_path("purelib")])
    environment = os.environ | {"PYTHONPATH": path, "CAUSELAB_DATA_DIR": str(tmp_path / "data")}
    command = [sys.executable, "-S", site / "bin" / "causelab", "demo", "--port=0", "--json"]
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE) as demo:
        try:
            (address,) = json.loads(demo.stdout.readline())["studies"].values()
            scripts = re.findall(r'<script[^>]* src="([^"]+)"', fetch(address).decode())
            assert scripts
            assert all(fetch(urljoin(address, script)) for script in scripts)
        finally:
            demo.terminate()


def test_the_lock_pins_every_dependency_and_names_no_registry():
    lock = (ROOT / "requirements.lock").read_text()
    pins = [Requirement(line) for line in lock.splitlines() if not line.startswith("#")]
    for line in PROJECT["project"]["dependencies"] + PROJECT["dependency-groups"]["dev"]:
        wanted = Requirement(line)
        versions = [str(p.specifier)[2:] for p in pins if p.name == canonicalize_name(wanted.name)]
        assert list(wanted.specifier.filter(versions)), f"Run scripts/lock.py to pin {line}"
    assert "://" not in lock
    assert '"resolved"' not in (ROOT / "package-lock.json").read_text()

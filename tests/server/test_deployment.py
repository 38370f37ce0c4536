"""The deployment page, tried as it is written."""

import re
import shutil
import subprocess
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from causelab.app import settings
from causelab.app.plumbing.cores import CORES
from causelab.app.store.database import Database
from tests.support.admin import sign_in
from tests.support.player import take_part
from tests.support.postgres import free_port
from tests.support.runs import open_run
from tests.support.server import Server, eventually

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
PAGE = (Path(__file__).parents[2] / "docs/deployment.md").read_text()


def test_every_setting_is_documented():
    read = set(re.findall(r'get\("([A-Z_]+)"', Path(settings.__file__).read_text()))
    assert read == set(re.findall(r"(?m)^\| `([A-Z_]+)` \|", PAGE))


@contextmanager
def nginx(folder, port, upstream, strip_prefix):
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    subprocess.run([*make.split(), "-keyout", key, "-out", certificate], check=True)
    block = re.search(r"```nginx\n(.*?)```", PAGE, re.DOTALL)[1]
    block = block.replace("listen 443", f"listen 127.0.0.1:{port}")
    block = block.replace("/etc/ssl/lab.example.org", str(folder))
    block = block.replace("http://127.0.0.1:8000", upstream + ("/" if strip_prefix else ""))
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{kind}_temp_path {folder}; " for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}"
        f"http {{ access_log off; {temporary}{block} }}"
    )
    with subprocess.Popen([NGINX, "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            eventually((folder / "pid").exists)
            yield
        finally:
            process.terminate()


@pytest.mark.skipif(not NGINX, reason="nginx is not installed")
def test_a_study_and_the_dashboard_work_over_https_under_a_prefix(browser, sqlite_url, tmp_path):
    port = free_port()
    public = f"https://127.0.0.1:{port}/causelab"
    with (
        closing(Database.open(sqlite_url)) as database,
        Server(sqlite_url, CAUSELAB_PUBLIC_URL=public) as server,
    ):
        run = open_run(database, "cab")
        for strip_prefix in (False, True):
            with (
                nginx(tmp_path, port, server.url, strip_prefix),
                browser.new_context(ignore_https_errors=True) as context,
            ):
                replies = []
                context.on("response", replies.append)
                person = take_part(context.new_page(), f"{public}/s/{run.slug}")
                assert context.cookies() == []

                page = context.new_page()
                sign_in(page, SimpleNamespace(url=public, database=database))
                page.goto(f"{public}/admin/runs/{run.slug}/participants")
                page.get_by_text(person.reference).wait_for()
                page.goto(f"{public}/admin/runs/{run.slug}/settings")
                assert f"{public}/s/{run.slug}" in page.content()
                assert [(c["secure"], c["httpOnly"]) for c in context.cookies()] == [(True, True)]
                strays = [r.url for r in replies if r.status >= 400 or not r.url.startswith(public)]
                assert strays == []


@pytest.mark.skipif(not CORES, reason="only Linux lets a process choose its cores")
def test_workers_keep_to_a_core_each_even_after_one_is_replaced(sqlite_url):
    with Server(sqlite_url, workers=len(CORES)) as server:
        workers = psutil.Process(server.process.pid).children

        def spread():
            with suppress(psutil.NoSuchProcess):
                return sorted(worker.cpu_affinity() for worker in workers()) == [[c] for c in CORES]

        eventually(spread)
        (killed := workers()[-1]).kill()
        eventually(lambda: killed not in workers() and spread())
        (scorer,) = eventually(workers()[0].children)
        assert scorer.cpu_affinity() == CORES

"""Someone signed in to a server's dashboard, without a browser."""

import re
import urllib.request
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from werkzeug.test import encode_multipart

from benchmarks.platforms.causelab_server import Causelab
from causelab.app.export.files import FILES
from tests.support.admin import PASSWORD, new_account

LONGEST_WAIT = 600


def download(
    url: str | urllib.request.Request, opener: urllib.request.OpenerDirector | None = None
) -> int:
    """Read a reply to its end, uncompressed, and return its size in bytes."""
    try:
        with (opener or urllib.request.build_opener()).open(url, timeout=LONGEST_WAIT) as reply:
            return sum(map(len, iter(lambda: reply.read(2**20), b"")))
    except OSError as error:
        error.add_note(f"The address was {getattr(url, 'full_url', url)}")
        raise


class Researcher:
    """Signs in with a new account."""

    def __init__(self, server: Causelab) -> None:
        self.url = server.url
        self.run_path = f"/admin/runs/{server.run.slug}"
        self._opener = urllib.request.build_opener(urllib.request.HTTPCookieProcessor())
        sign_in, token = f"{self.url}/admin/sign-in", self._token_on("sign-in")
        form = {"name": new_account(server.database), "password": PASSWORD, "csrf_token": token}
        with self._opener.open(sign_in, urlencode(form).encode()) as reply:
            if reply.url == sign_in:
                raise RuntimeError("The sign-in failed.")
        self._token = self._token_on("password")

    def _token_on(self, page: str) -> str:
        with self._opener.open(f"{self.url}/admin/{page}") as reply:
            return str(re.findall(r'name="csrf_token" value="([^"]+)"', reply.read().decode())[0])

    def post(self, path: str, fields: Mapping[str, Any]) -> int:
        """Send a form, in which a file is a `FileStorage`, and fetch the page that it leads to."""
        boundary, body = encode_multipart(fields)
        headers = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
        request = urllib.request.Request(
            self.url + path, body, headers | {"X-CSRFToken": self._token}
        )
        return download(request, self._opener)

    def get(self, path: str) -> int:
        """Fetch any page of the server."""
        return download(self.url + path, self._opener)

    def get_of_run(self, page: str = "") -> int:
        """Fetch a page of the workload's run, by default its results."""
        return self.get(f"{self.run_path}/{page}")

    def export(self) -> int:
        """Download the run's five files."""
        return sum(self.get_of_run(f"data/{file}.csv") for file in FILES)

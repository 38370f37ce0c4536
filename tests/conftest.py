"""The real parts that tests run against: Postgres, SQLite and Chromium."""

import os

import pytest
from hypothesis import HealthCheck, settings

from scripts.programs import find_postgres
from tests.support.browser import chromium_path, launch
from tests.support.postgres import Cluster

pytest_plugins = ["tests.support.fixtures"]

# The first two cost each new window half a second. A list replaces Playwright's, so it is repeated.
UNUSED_FEATURES = """WebUIOmniboxPopup WebUIOmniboxAimPopup AimEnabled LensOverlay MediaRouter
AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose HttpsUpgrades PaintHolding
HttpsFirstBalancedModeAutoEnable ThirdPartyStoragePartitioning AvoidCorsURLLoaderRestartOnRedirect
OptimizationHints NetworkTimeServiceQuerying PreconnectToSearch"""

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=50,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI, a skipped test is a failed test."""
    report = yield
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped in CI. {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session", autouse=True)
def _own_settings(tmp_path_factory):
    """Keep the tests away from the developer's database and data folder."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [n for n in os.environ if n == "DATABASE_URL" or n.startswith("CAUSELAB_")]:
            patch.delenv(name)
        patch.setenv("CAUSELAB_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session")
def postgres():
    """One cluster for each pytest process. A test that stops Postgres makes its own `Cluster`."""
    if not find_postgres():
        pytest.skip("Postgres is not installed")
    with Cluster(fsync="off") as cluster:
        yield cluster


@pytest.fixture
def postgres_url(postgres):
    """A new, empty Postgres database."""
    url = postgres.create_database()
    yield url
    postgres.drop_database(url)


@pytest.fixture
def sqlite_url(tmp_path):
    """A new, empty SQLite database."""
    return f"sqlite:///{tmp_path / 'causelab.sqlite'}"


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request):
    """Runs the test once on each kind of database."""
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture(scope="session")
def playwright():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="session")
def browser(playwright):
    if not chromium_path(playwright):
        pytest.skip("Chromium is not installed")
    unused = ",".join(UNUSED_FEATURES.split())
    with launch(playwright, args=[f"--disable-features={unused}"]) as chromium:
        yield chromium


@pytest.fixture
def page(browser):
    """A tab with cookies and storage of its own."""
    with browser.new_context() as context:
        yield context.new_page()

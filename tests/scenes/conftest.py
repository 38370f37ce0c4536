import pytest

from tests.support.scenes import Camera


@pytest.fixture(scope="module")
def camera(browser):
    with browser.new_context() as context:
        yield Camera(context.new_page())

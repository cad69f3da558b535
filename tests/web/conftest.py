"""A real Chromium, and servers for it to visit."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.servers import served
from tests.web.site.hosting import built_once, hosted

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
SEEDED = "{ let n = 1; Math.random = () => (n = (n * 48271) % 2147483647) / 2147483647; }"
expect.set_options(timeout=60_000)  # the machine may be busy with other tests


@pytest.fixture(scope="package")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def page(browser):
    """A page with empty storage. A script error or a request to another host fails the test."""
    faults = []
    with browser.new_context(locale="en-GB") as context:
        context.set_default_timeout(60_000)
        context.add_init_script(SEEDED)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on(
            "request",
            lambda request: "http://127.0.0.1:" in request.url or faults.append(request.url),
        )
        yield context.new_page()
    assert not faults


@pytest.fixture(scope="package")
def server():
    with served() as address:
        yield address


@pytest.fixture(scope="package")
def site_folder(tmp_path_factory):
    return built_once(tmp_path_factory)


@pytest.fixture(scope="package")
def static_site(site_folder):
    with hosted(site_folder) as address:
        yield address


@pytest.fixture(params=["server", "static_site"])
def back_end(request):
    """The address of each back end in turn."""
    return request.getfixturevalue(request.param)

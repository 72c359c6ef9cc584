"""Fixtures for the tests that need something heavy, a browser above all."""

import os
import shutil
from importlib.util import find_spec
from urllib.parse import urlsplit

import pytest

# The tests' networks are tiny, and on a busy machine torch's threads only wait for each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def require():
    """`require(found, what)` skips the test when something is missing. In CI it fails instead."""

    def check(found, what):
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")
        return found

    return check


# One a module, since Playwright holds this thread's event loop for as long as it runs.
@pytest.fixture(scope="module")
def browser(require):
    chromium = require(shutil.which("chromium"), "chromium")
    require(find_spec("playwright"), "playwright")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture
def page(browser):
    """A fresh page. The test fails if the page throws, opens a dialog or turns to another host."""
    faults = []

    def is_foreign(url):
        parts = urlsplit(url)
        return parts.scheme not in {"file", "data", "blob"} and parts.hostname not in {"127.0.0.1", "localhost"}

    def refuse(route):
        faults.append(f"request for {route.request.url}")
        route.abort()

    def dismiss(dialog):
        faults.append(f"dialog: {dialog.message}")
        dialog.dismiss()

    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        context.route(is_foreign, refuse)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(f"error: {error}"))
        page.on("dialog", dismiss)
        yield page
    assert not faults


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    """No test reads or writes the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JOBSIFT_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield

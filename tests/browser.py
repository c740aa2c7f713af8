"""A real browser, for the tests of pages. A test module imports the fixtures that it needs."""

import os
import shutil
from urllib.parse import urlsplit

import pytest

# The first is much the lightest.
_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")


# Not for the whole session: while Playwright is open, `asyncio.run` fails in other tests.
@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if not program:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("needs Chromium or Chrome on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        # Chromium has an allocator of its own.
        yield playwright.chromium.launch(
            executable_path=program, env={**os.environ, "LD_PRELOAD": ""}
        )


@pytest.fixture
def page(browser):
    """A tab with a fresh profile. A script's error or a request to the network fails the test."""
    faults = []

    def is_remote(url):
        return urlsplit(url).hostname not in (None, "127.0.0.1", "localhost")

    def refuse(route):
        faults.append(f"a request for {route.request.url}")
        route.abort()

    with browser.new_context(viewport={"width": 1360, "height": 860}) as context:
        context.route(is_remote, refuse)
        context.on("weberror", lambda event: faults.append(str(event.error)))
        yield context.new_page()
    assert faults == []

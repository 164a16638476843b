"""Chromium, for the tests in tests/browser and for benchmarks."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.processes import PASSWORD, needs

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PATIENCE_MS = 90_000


def sign_in(page, email):
    page.goto("/accounts/login/")
    page.fill("[name=login]", email)
    page.fill("[name=password]", PASSWORD)
    with page.expect_navigation():
        page.press("[name=password]", "Enter")


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session, because Playwright's event loop would get in the way of the async tests."""
    program = needs("chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def visit(browser, site):
    """Opens a page in a browser profile of its own. A script error or a breach of the CSP fails the test."""
    contexts, faults = [], []

    def open_page(email="owner@example.com"):
        contexts.append(browser.new_context(base_url=site.url, viewport={"width": 1440, "height": 900}))
        contexts[-1].set_default_timeout(PATIENCE_MS)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        if email:
            sign_in(page, email)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults

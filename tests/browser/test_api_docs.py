import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def test_the_docs_call_the_api_with_nothing_from_outside(site, visit):
    token = site.run("adduser", "owner@example.com", "--token").stdout.strip()
    site.serve()
    page, requested = visit(None), []
    page.on("request", lambda request: requested.append(request.url))
    page.goto("/api/v1/docs")
    page.get_by_role("button", name="Authorize").click()
    page.locator(".auth-container input").fill(token)
    page.locator(".auth-container button[type=submit]").click()
    page.locator(".auth-container .btn-done").click()
    page.get_by_text("List Runs").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"count": 0')
    assert all(url.startswith((site.url, "data:", "blob:")) for url in requested)

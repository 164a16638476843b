import re

import pytest
from playwright.sync_api import expect

from tests.processes import wait_for

pytestmark = pytest.mark.slow


def test_the_first_admin_signs_in_through_the_provider_with_passwords_off(openid_provider, site, visit):
    site.environment |= openid_provider.register(site.url) | {"REDRAFT_PASSWORDS": "off"}
    openid_provider.knows("first", "owner@example.com")
    server = site.serve()
    link = wait_for(lambda: re.search(r"http\S+/join/\S+", server.output))[0]
    page = visit(email=None)
    page.goto(link)
    page.get_by_role("link", name="Sign in with Acme ID").click()
    page.fill("input[name=name]", "first")
    page.press("input[name=name]", "Enter")
    expect(page).to_have_url(f"{site.url}/")
    assert page.goto("/settings/").ok
    assert site.sql("SELECT email, is_admin FROM research_user") == [("owner@example.com", 1)]

import pytest
from playwright.sync_api import expect

from tests.browser.asking import ask, expect_status

pytestmark = pytest.mark.slow


def test_a_preset_fills_the_form_and_a_listed_model_serves_a_run(site, visit):
    site.environment |= dict.fromkeys(("OPENAI_BASE_URL", "OPENAI_API_KEY", "REDRAFT_MODEL"), "")
    site.add_user()
    site.serve()
    page = visit()
    page.goto("/settings/")
    page.fill("[name=input_price]", "9")
    page.select_option("#service", "OpenRouter")
    expect(page.locator("[name=base_url]")).to_have_value("https://openrouter.ai/api/v1")
    expect(page.locator("[name=fast_model]")).to_have_value("openai/gpt-6-luna")
    expect(page.locator("[name=input_price]")).to_be_empty()

    page.select_option("#service", "Any compatible server")
    page.fill("[name=base_url]", f"{site.standins.url}/v1")
    page.click("#list")
    page.select_option("#pick-model", "stand-in")
    page.click("#try")
    expect(page.locator("#results")).to_contain_text(f"stand-in at {site.standins.host} answered")
    with page.expect_navigation():
        page.click("#save")
    ask(page)
    expect_status(page, "complete")

import pytest
from playwright.sync_api import expect

from tests.browser.asking import ask, expect_status
from tests.standins.conversing import TRANSLATED

pytestmark = pytest.mark.slow


@pytest.fixture
def site(served_site):
    return served_site


def expect_room(page, box):
    assert page.locator(box).bounding_box()["width"] > 240
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def send(page, text, button):
    page.get_by_label("Ask a follow-up").fill(text)
    page.locator("#composer").get_by_role("button", name=button, exact=True).click()


def test_a_report_is_questioned_revised_and_put_back(site, page):
    ask(page)
    expect_status(page, "complete")
    revision = page.locator("#draft").get_attribute("data-revision")
    expect_room(page, "#follow-up")

    page.get_by_label("Ask a follow-up").fill("What is new on <b>noise</b>?")
    page.keyboard.press("Enter")
    page.locator("#exchange-1 .supported").first.press("Enter")
    expect(page.locator("#exchange-1 .evidence mark").first).to_be_visible()
    expect(page.locator("#exchange-1 > q")).to_have_text("What is new on <b>noise</b>?")
    expect(page.locator("#follow-up")).to_have_value("")
    expect(page.locator("#draft")).to_have_attribute("data-revision", revision)
    expect_room(page, "#exchange-1 .answer")

    page.get_by_role("button", name="Work it in").click()
    expect(page.locator("#redline")).to_contain_text("Nothing was left out")
    page.get_by_role("button", name="Keep").click()
    expect(page.locator("#draft h2", has_text="Asked since")).to_be_visible()

    page.locator("#section-part1 [data-sentence]").first.click()
    page.locator("#evidence").get_by_role("button", name="Revise").click()
    page.keyboard.type("Make this a list")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Keep").click()
    expect(page.locator("#section-part1 .item").first).to_be_visible()
    expect(page.locator("#section-part2 .item")).to_have_count(0)

    page.locator("#section-part2 .block").first.select_text()
    expect(page.locator("#chosen")).to_be_visible()
    page.get_by_label("Revise the whole report").click()
    send(page, "Cut this to 120 words", "Revise")
    page.locator("#redline summary").click()
    expect(page.locator("#redline li").first).to_be_visible()
    expect_room(page, "#redline")
    page.get_by_role("button", name="Undo the revision").click()
    expect(page.locator("#exchange-4")).to_contain_text("Undone")
    expect(page.locator("#draft h2", has_text="Asked since")).to_be_visible()

    send(page, "Translate it into German", "Revise")
    page.get_by_role("button", name="Keep").click()
    expect(page.locator("#draft-title")).to_contain_text(TRANSLATED.strip())
    expect(page.locator("#section-summary")).to_have_attribute("lang", "de")
    expect_room(page, "#follow-up")

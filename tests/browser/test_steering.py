import re
import threading
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.asking import ask, expect_status
from tests.standins.web import article

pytestmark = pytest.mark.slow

PROSE = "#draft section:not(#section-summary)"


@pytest.fixture
def site(served_site):
    return served_site


def test_a_reviewed_plan_is_steered_and_a_locked_paragraph_stays_byte_identical(site, visit):
    steered = threading.Event()
    site.standins.model.script = lambda request: (request.task != "question" or steered.wait(90)) and None
    page = visit()
    ask(page, review_plan=True, questions=6, at_once=1, words=1500)
    rows = page.locator("#plan-sections li")
    page.get_by_label("Which country matters most?").fill("Norway")
    for _ in range(3):
        rows.last.get_by_label("Remove the section").click()
    rows.first.get_by_label("Title").fill("Today")
    page.get_by_role("button", name="Add a section").click()
    page.keyboard.type("Noise <b>")
    rows.last.get_by_label("Move up").focus()
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    page.click("#start-research")
    expect(page.locator("#plan b")).to_have_text(["Noise <b>", "Today", "Costs and prices"])

    page.locator(f"{PROSE} [data-sentence]").first.click()
    page.get_by_role("button", name="Lock", exact=True).click()
    expect(page.get_by_role("button", name="Unlock")).to_be_visible()
    expect(page.locator("#draft")).to_have_attribute("data-revision", "2")
    locked = page.locator(".block.locked").text_content().encode()

    page.get_by_label("Steer the research").fill("Focus on old houses")
    page.keyboard.press("Enter")
    expect(page.locator("#revisions q").first).to_have_text("Focus on old houses")
    expect(page.locator("#instruction")).to_have_value("")
    steered.set()
    expect_status(page, "complete")
    last_question = site.standins.model.calls_for("question")[-1].request.system
    assert "Focus on old houses" in last_question and "Norway" in last_question
    assert page.locator(".block.locked").text_content().encode() == locked
    page.click("#revision-7 a")
    expect(page.locator("#draft")).to_have_attribute("data-revision", "7")
    assert page.locator(".block.locked").text_content().encode() == locked


def test_a_finished_report_is_edited_followed_up_and_refreshed(site, page, monkeypatch):
    ask(page, f"Should town {page.viewport_size['width']} adopt heat pumps?")  # pages of its own, as they are cached
    expect_status(page, "complete")
    page.locator(f"{PROSE} [data-sentence]").first.click()
    page.get_by_role("button", name="Check again").click()
    expect(page.locator(".checking")).to_contain_text("Checked again: Supported")
    page.locator("#evidence").get_by_role("button", name="Edit", exact=True).click()
    page.fill("#paragraph", page.input_value("#paragraph").replace("Reportedly", "Notably", 1))
    page.keyboard.press("Control+Enter")
    expect(page.locator(".s.supported", has_text="Notably")).to_be_visible()

    page.get_by_label("Ask a follow-up").fill("How loud are heat pumps?")
    page.get_by_role("button", name="New section").click()
    expect(page.locator(PROSE).last).to_contain_text("How loud are heat pumps?")
    expect(page.locator(PROSE).last).to_be_in_viewport()
    expect_status(page, "complete")

    path = urlsplit(page.locator("#closing ol a").last.get_attribute("href")).path
    head, _, body = article(path).partition("</h1>")
    monkeypatch.setitem(site.standins.web.pages, path, f"{head}</h1>" + re.sub(r"\d[\d,.]*\d", "1999", body))
    page.click("#refresh")
    page.wait_for_url("**/compare/*/*/")
    expect(page.locator("ins", has_text="1999").first).to_be_visible()

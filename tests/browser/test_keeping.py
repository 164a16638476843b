"""What a person types or clicks is neither lost nor taken for something else."""

import threading
from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser.asking import ask, expect_status

pytestmark = pytest.mark.slow


@pytest.fixture
def site(served_site):
    return served_site


def test_a_double_click_pauses_and_a_steer_that_comes_too_late_is_offered_back(site, visit):
    typed = threading.Event()
    site.standins.model.script = lambda request: (request.task != "question" or typed.wait(180)) and None
    page = visit()
    ask(page, questions=1, words=300)
    page.clock.install()
    page.clock.pause_at(datetime.now() + timedelta(minutes=1))  # so the clicks are a double click on any machine
    page.click("#pause")
    expect_status(page, "paused")
    page.locator("#resume").click(force=True)
    page.clock.resume()
    page.reload()
    expect_status(page, "paused")
    page.click("#resume")
    expect_status(page, "running")

    page.fill("#instruction", "Focus on old houses")
    typed.set()
    expect_status(page, "complete")
    expect(page.locator("#follow-up")).to_have_value("Focus on old houses")
    expect(page.locator("#draft")).not_to_contain_text("Focus on old houses")


def test_the_open_card_follows_a_new_verdict_and_escape_asks_before_it_discards_an_edit(site, visit):
    page = visit()
    ask(page, questions=1, words=300)
    expect_status(page, "complete")
    page.locator("#draft section:not(#section-summary) .supported[data-sentence]").first.click()
    site.standins.model.script = lambda request: (
        {"rulings": [{"case": case["number"], "verdict": "fails"} for case in request.tags("case")]}
        if request.task == "check"
        else None
    )
    page.get_by_role("button", name="Check again").click()
    expect(page.locator("#evidence [id^=verdict-] b")).to_contain_class("is-doubt")

    page.locator("#evidence").get_by_role("button", name="Edit", exact=True).click()
    page.fill("#paragraph", "We disagree.")
    for _ in range(3):  # a browser lets a page refuse only the first request to close
        page.once("dialog", lambda question: question.dismiss())
        page.keyboard.press("Escape")
    expect(page.locator("#paragraph")).to_be_visible()
    expect(page.locator("#paragraph")).to_have_value("We disagree.")
    page.once("dialog", lambda question: question.accept())
    page.keyboard.press("Escape")
    expect(page.locator("#paragraph")).to_be_hidden()

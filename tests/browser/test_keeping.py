"""What a person types or clicks is neither lost nor taken for something else."""

import threading
from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser.asking import ask, expect_status
from tests.standins.conversing import TRANSLATED

pytestmark = pytest.mark.slow

CITED = "#draft section:not(#section-summary) .supported[data-sentence]"


@pytest.fixture
def site(served_site):
    return served_site


def retype(page, sentence, text):
    sentence.click()
    page.locator("#evidence").get_by_role("button", name="Edit", exact=True).click()
    page.fill("#paragraph", text)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#paragraph")).to_be_hidden()
    page.keyboard.press("Escape")


def test_a_double_click_pauses_and_a_steer_that_comes_too_late_is_offered_back(site, page):
    typed = threading.Event()
    site.standins.model.script = lambda request: (request.task != "question" or typed.wait(180)) and None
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


def test_the_open_card_follows_a_new_verdict_and_escape_asks_before_it_discards_an_edit(site, page):
    ask(page, questions=1, words=300)
    expect_status(page, "complete")
    page.locator(CITED).first.click()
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


def test_an_edit_and_an_exclusion_outlast_a_cancelled_follow_up(site, page):
    page.on("dialog", lambda question: question.accept())
    ask(page)
    expect_status(page, "complete")
    report, cancelled = page.url, threading.Event()
    excluded = page.locator("#closing ol li").last.get_attribute("id")
    site.standins.model.script = lambda request: (request.task != "question" or cancelled.wait(180)) and None
    page.get_by_label("Ask a follow-up").fill("How loud are heat pumps?")
    page.get_by_role("button", name="New section").click()
    expect_status(page, "running")
    retype(page, page.locator(CITED).first, "We decide in spring.")
    page.get_by_role("link", name="Sources", exact=True).click()
    source = page.locator("#" + excluded.replace("reference", "source"))
    source.get_by_role("button", name="Exclude").click()
    page.wait_for_url(report)

    page.click("#stop summary")
    page.click("#cancel")
    expect(page.locator("#stop")).to_have_count(0)
    cancelled.set()
    page.reload()
    expect(page.locator("#draft-meta")).to_contain_text("Report")
    expect(page.locator("#draft")).to_contain_text("We decide in spring.")
    expect(page.locator(f"#{excluded}")).to_have_count(0)


def test_undoing_a_translated_heading_brings_the_old_one_back(site, page):
    ask(page, questions=1, words=300)
    expect_status(page, "complete")
    report, heading = page.url, page.locator("#section-part1 h2").text_content().strip()
    page.get_by_label("Ask a follow-up").fill("Translate it into German")
    page.click("#send-revision")
    row = page.locator("#cmp-rows .title", has_text=heading.lstrip("1"))
    row.get_by_role("button", name="Undo this change").click()
    expect(row.get_by_role("button", name="Undo this change")).to_have_count(0)
    page.goto(report)
    expect(page.locator("#section-part1 h2")).to_have_text(heading)
    expect(page.locator("#section-part1 .block").first).to_contain_text(TRANSLATED.strip())


def test_a_short_answer_follows_an_edit_and_a_follow_up(site, page):
    ask(page, short=True, questions=1)
    expect_status(page, "complete")
    answer = page.locator("#notices .notice b")
    retype(page, page.locator("#section-summary [data-sentence]").first, "We choose geothermal.")
    expect(answer).to_have_text("geothermal")
    page.get_by_label("Ask a follow-up").fill("How loud are they?")
    page.get_by_role("button", name="New section").click()
    expect(answer).not_to_have_text("geothermal")
    expect_status(page, "complete")
    expect(answer).to_be_visible()

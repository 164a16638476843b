import pytest
from playwright.sync_api import expect

from tests.processes import ROOT

pytestmark = pytest.mark.slow

SET_UP = f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
from tests.library.reports import make_report
from tests.processes import PASSWORD
owner = User.objects.create_user("owner@example.com", PASSWORD)
for status in ("failed", "paused", "partial"):
    make_report(owner, f"Is a {{status}} run listed?", "Boilers cost little.", status)
make_report(owner, "東京の補助金は増えたか", "東京都では補助金が増えた。")
make_report(owner)
"""


def test_the_library_and_a_review_from_end_to_end(site, visit):
    site.script(SET_UP)
    site.serve()
    page = visit()
    rows = page.locator(".reports tbody tr")
    page.fill("[name=question]", "Half a thought")
    page.click("#shelf-finished")
    expect(rows).to_have_count(3)
    page.keyboard.press("/")
    page.keyboard.type("補助金")
    expect(rows).to_have_count(1)
    expect(page.locator("#library-words")).to_be_focused()
    assert "shelf=finished" in page.url
    page.fill("#library-words", "")
    expect(rows).to_have_count(3)
    page.click("#shelf-all")
    expect(rows).to_have_count(5)

    rows.first.locator(".star").click()
    expect(page.locator("#shelf-starred")).to_contain_text("1")
    rows.first.locator(".star").click()
    expect(page.locator("#shelf-starred")).to_have_count(0)
    rows.first.locator("summary").click()
    rows.first.get_by_role("button", name="Rename").click()
    page.fill("#new-title", "Council briefing")
    page.keyboard.press("Enter")
    expect(rows.first).to_contain_text("Council briefing")
    rows.last.locator("summary").click()
    rows.last.get_by_role("button", name="Delete").click()
    expect(rows).to_have_count(4)
    page.get_by_role("button", name="Undo").click()
    expect(rows).to_have_count(5)
    expect(page.locator("[name=question]")).to_have_value("Half a thought")

    page.get_by_role("link", name="Council briefing").click()
    expect(page.locator("#draft-title")).to_have_text("Council briefing")
    watcher = page.context.new_page()
    watcher.goto(page.url)
    page.locator("[data-sentence]").nth(1).click()
    page.fill("#new-comment textarea", "Which north?")
    page.keyboard.press("Control+Enter")
    expect(watcher.locator(".thread")).to_contain_text("Which north?")
    expect(watcher.locator(".s.commented")).to_contain_text("Installers")
    expect(page.locator("#new-comment textarea")).to_have_value("")

    page.fill(".thread textarea", "Half a reply")
    watcher.fill(".thread textarea", "Beyond the river.")
    watcher.get_by_role("button", name="Reply").click()
    expect(page.locator(".thread")).to_contain_text("Beyond the river.")
    expect(page.locator(".thread textarea")).to_have_value("Half a reply")
    expect(watcher.locator(".thread textarea")).to_have_value("")
    page.get_by_role("button", name="Approve").click()
    expect(watcher.locator("#revision-marks")).to_contain_text("Approved by owner@example.com")

    watcher.goto(page.url + "revisions/1/")
    watcher.get_by_role("button", name="Resolve").click()
    for each in (watcher, page):
        expect(each.locator("#comments")).to_contain_text("1 resolved")

    page.click("#export")
    page.select_option("#export-format", "md")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == "council-briefing-r1.md"  # an approved revision keeps its name

    watcher.click("#report-menu summary")
    watcher.get_by_role("button", name="Delete").click()
    expect(watcher.locator("#library-undo")).to_contain_text("“Council briefing” is deleted")
    expect(page.locator("#toast")).to_contain_text("no longer have access")

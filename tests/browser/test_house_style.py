import re
from io import BytesIO

import docx
import pytest
from playwright.sync_api import expect

from tests.driving import QUESTION
from tests.exports.test_word_templates import saved, template

pytestmark = pytest.mark.slow


@pytest.fixture
def site(site):
    site.add_user()
    site.serve()
    return site


def finish(page):
    page.locator("#ask-form textarea[name=question]").fill(QUESTION)
    page.locator("input[name=depth][value=quick]").check()
    page.locator("#ask").click()
    expect(page.locator("#draft-meta")).to_contain_text("Report", timeout=90_000)


def test_a_team_writes_in_its_house_style_and_builds_on_the_result(page):
    page.goto("/teams/")
    page.get_by_label("Name").fill("Energy")
    page.get_by_role("button", name="Create team").click()
    page.get_by_role("link", name="New outline").click()
    page.get_by_label("Name").fill("Board paper")
    page.get_by_label("Sections").fill("Costs | In euros\nRisks")
    page.get_by_label("Instructions").fill("Use British spelling.")
    page.get_by_role("button", name="Save").click()
    file = {"name": "House.docx", "mimeType": "application/octet-stream", "buffer": saved(template())}
    page.get_by_label("A .docx or .dotx file").set_input_files(file)
    page.get_by_role("button", name="Save the template").click()
    page.get_by_role("link", name="Start a report").click()
    page.get_by_label("Language").select_option("he")
    finish(page)
    section = page.locator("#draft > section").last
    expect(section.locator("h2")).to_contain_text("Risks")
    expect(section).to_have_css("direction", "rtl")

    page.locator("#export").click()
    expect(page.get_by_label("Word template")).to_be_hidden()
    page.get_by_label("Format").select_option("docx")
    expect(page.get_by_label("Word template")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    header = docx.Document(BytesIO(download.value.path().read_bytes())).sections[0].header
    assert header.paragraphs[0].text.startswith("Board paper")

    page.goto("/")
    page.locator("#more-options summary").click()
    page.locator("#earlier-reports").scroll_into_view_if_needed()
    page.locator("#earlier-reports input").check()
    page.locator("input[name=web]").uncheck()
    finish(page)
    page.locator("#draft .s.supported").last.click()
    expect(page.locator(".originals a").first).to_be_visible()
    page.locator(".originals a").first.click()
    expect(page).to_have_url(re.compile(r"/sources/\d+/\?start="))
    expect(page.locator("#quote")).to_be_visible()

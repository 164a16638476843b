import pytest
from playwright.sync_api import expect

from tests.documents.reading_room import PAPER

pytestmark = pytest.mark.slow

PREPARE = """
from research.models import Collection, User
from tests.documents.reading_room import report_on
owner = User.objects.get()
print(report_on(Collection.objects.create(owner=owner, name="Heating"), owner).get_absolute_url())
"""


def test_a_citation_leads_to_its_box_on_the_page_and_to_the_file(site, visit):
    site.add_user()
    report = site.script(PREPARE)
    site.serve()
    page = visit()
    page.goto(report)
    page.locator(".s.supported", has_text="34%").first.click()
    page.locator(".source a[href*='#quote']").first.click()
    expect(page.locator(".picture:not(.drawing) .quoted").first).to_be_in_viewport()
    expect(page.locator(".about")).to_contain_text("page 2")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the original").click()
    assert download.value.path().read_bytes() == PAPER

import pytest
from playwright.sync_api import expect

from tests.browser.asking import ask, expect_status

pytestmark = pytest.mark.slow


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def test_an_admin_limits_a_person_then_removes_them_and_hands_their_report_to_another(site, visit):
    site.use_server_mode()
    site.add_user()
    site.add_user("leaver@example.com", admin=False)
    site.script(
        "from research.teams.membership import create_team\ncreate_team(User.objects.get(is_admin=False), 'Energy')"
    )
    site.add_user("heir@example.com", admin=False)
    site.serve()
    site.start("worker")
    admin, leaver = visit(), visit("leaver@example.com")
    admin.on("dialog", lambda dialog: dialog.accept())
    admin.get_by_role("link", name="Admin", exact=True).click()
    admin.get_by_role("link", name="leaver@example.com").click()
    account = admin.url
    admin.get_by_label("Tokens a month").fill("1k")
    press(admin, "Save")

    ask(leaver)
    expect_status(leaver, "paused")
    expect(leaver.locator("#notices")).to_contain_text("owner@example.com")
    admin.goto("/admin/runs/")
    expect(admin.locator("tbody")).to_contain_text("A private report")
    admin.goto("/admin/limits/")
    expect(admin.locator("tbody")).to_contain_text("Limit reached")
    admin.goto(account)
    admin.get_by_label("Tokens a month").fill("")
    press(admin, "Save")
    expect_status(leaver, "complete")

    report = leaver.url
    admin.get_by_label("Hand over to").select_option("heir@example.com")
    press(admin, "Delete the account")
    expect(admin.locator("tbody")).not_to_contain_text("leaver")
    admin.goto("/admin/log/?person=leaver@example.com")
    expect(admin.locator("tbody tr").first).to_contain_text("Deleted an account")
    heir = visit("heir@example.com")
    heir.goto(report)
    expect_status(heir, "complete")

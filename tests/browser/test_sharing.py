import re

from playwright.sync_api import expect

from tests.driving import QUESTION
from tests.processes import PASSWORD, wait_for


def sign_up(page, link, email=None):
    page.goto(link)
    if email:
        page.get_by_label("Email").fill(email)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    expect(page.locator("#ask-form")).to_be_visible()


def invite_to_new_team(page, email):
    page.goto("/teams/")
    page.get_by_label("Name").fill("Energy")
    page.get_by_role("button", name="Create team").click()
    page.wait_for_url(re.compile(r"/teams/\d+/"))
    page.get_by_label("Email").fill(email)
    page.get_by_role("button", name="Invite").click()
    return page.get_by_label("Invitation link").input_value()


def share_with_team_and_by_link(page):
    page.get_by_role("button", name="Share", exact=True).click()
    page.get_by_label("Team or teammate").select_option(label="Energy")
    page.click("#share-submit")
    expect(page.get_by_role("button", name="Stop sharing")).to_be_visible()
    page.get_by_label("It shows").select_option("follow")
    page.click("#link-submit")
    link = page.get_by_label("Link", exact=True).input_value()
    page.keyboard.press("Escape")
    return link


def revision_on(page):
    return int(page.locator("#draft").get_attribute("data-revision"))


def test_a_teammate_and_a_links_holder_watch_live_until_they_are_shut_out(site, visit):
    server = site.serve()
    owner, editor, holder = visit(None), visit(None), visit(None)
    owner.on("dialog", lambda question: question.accept())
    sign_up(owner, wait_for(lambda: re.search(r"http\S+/join/\S+/", server.output))[0], "owner@example.com")
    sign_up(editor, invite_to_new_team(owner, "editor@example.com"))
    team_page = owner.url

    site.standins.set_speed(3)
    owner.goto("/")
    owner.get_by_label("Your question").fill(QUESTION)
    owner.locator("label", has=owner.locator("[name=depth][value=quick]")).click()
    owner.get_by_role("switch").uncheck()
    owner.click("#ask")
    owner.wait_for_url(re.compile("/reports/"))
    owner.click("#pause")
    report_page = owner.url
    assert editor.goto(report_page).status == 404
    holder.goto(share_with_team_and_by_link(owner))
    editor.goto(report_page)
    editor.route("**/live/*", lambda poll: poll.abort())  # so that only the socket can bring news
    holder.route("**/live/*", lambda poll: poll.abort())

    first = revision_on(editor)
    owner.click("#resume")
    wait_for(lambda: revision_on(editor) > first and revision_on(holder) > first)
    owner.click("#pause")
    expect(editor.locator("#progress")).to_have_attribute("data-status", "paused")
    editor.locator("[data-sentence]").first.click()
    editor.get_by_label("Comment on this sentence").fill("Is this still true?")
    editor.get_by_role("button", name="Comment", exact=True).click()
    expect(owner.locator("#comments")).to_contain_text("Is this still true?")
    holder.locator("[data-sentence]").first.click()
    expect(holder.locator("#evidence-card .evidence")).to_be_visible()
    assert "Is this still true?" not in holder.content()

    owner.get_by_role("button", name="Share", exact=True).click()
    owner.get_by_role("button", name="Revoke", exact=True).click()
    expect(holder.locator("#toast")).to_contain_text("no longer have access", timeout=8000)
    owner.goto(team_page)
    owner.locator("#members li", has_text="editor@").get_by_role("button", name="Remove").click()
    expect(editor.locator("#toast")).to_contain_text("no longer have access", timeout=8000)

    assert not any("heat pumps" in page.content() for page in (editor, holder))
    assert [page.reload().status for page in (editor, holder)] == [404, 404]

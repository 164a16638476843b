"""An installation under a path, and one with two web processes, as a team uses them."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.team import TEAM
from tests.documents.conftest import NOTES
from tests.driving import QUESTION
from tests.processes import PASSWORD, free_port

pytestmark = pytest.mark.slow


def test_under_a_path_an_attachment_stays_off_the_web_and_times_are_local(site, browser):
    site.environment["REDRAFT_URL"] = base = f"{site.url}/tools/redraft"
    site.serve()
    page, strays = browser.new_context(timezone_id="Asia/Tokyo", locale="en-US").new_page(), []
    page.set_default_timeout(90_000)
    page.on("response", lambda got: (got.status >= 400 or not got.url.startswith(base)) and strays.append(got.url))
    page.route("**/live/*", lambda poll: poll.abort())  # so that only the socket can bring news
    page.goto(re.search(r"http\S+", site.run("adduser", "owner@example.com").stdout)[0])
    for field in ("password1", "password2"):
        page.fill(f"[name={field}]", PASSWORD)
    with page.expect_navigation():
        page.press("[name=password2]", "Enter")
    page.goto(base)
    page.fill("[name=question]", QUESTION)
    page.check("[name=depth][value=quick]")
    page.click("#more-options summary")
    page.fill("[name=questions]", "1")
    expect(page.locator("[name=web]")).to_be_checked()
    page.set_input_files("[name=attachments]", {"name": "notes.md", "mimeType": "text/plain", "buffer": NOTES.encode()})
    expect(page.locator("[name=web]")).not_to_be_checked()
    expect(page.locator("#unsearched")).to_be_visible()
    page.click("#ask")
    expect(page.locator("#progress")).to_have_attribute("data-status", "complete", timeout=240_000)
    assert site.standins.web.requests == []

    page.locator(".supported[data-sentence]").first.click()
    page.get_by_label("Comment on this sentence").fill("Is this still true?")
    page.get_by_role("button", name="Comment", exact=True).click()
    expect(page.locator("#comments time")).to_contain_text("GMT+9")
    assert not strays
    for path in ("/healthz", "/tools/redraft/healthz", "/api/v1/docs"):  # a proxy may take the path off
        assert page.request.get(site.url + path).ok


def test_a_removed_members_pages_close_on_another_web_process(site, visit):
    site.use_server_mode()
    paths, port = site.script(TEAM).split(), free_port()
    site.serve()
    site.start("serve", "--port", port, port=port)
    assert f":{port}/" in site.run("adduser", "new@example.com").stdout
    owner, member = visit(), visit("editor@example.com")
    pages = [member.context.new_page() for _ in paths]
    for page, path in zip(pages, paths, strict=True):
        page.route("**/live/*", lambda poll: poll.abort())
        assert page.goto(f"http://127.0.0.1:{port}{path}").ok
    owner.on("dialog", lambda question: question.accept())
    owner.goto(paths[0])
    owner.locator("#members li", has_text="editor@").get_by_role("button", name="Remove").click()
    for page in pages:
        expect(page.locator("#toast")).to_contain_text("no longer have access", timeout=8000)  # before the 10 s look
        assert not re.search("Heat pumps|our city", page.content())

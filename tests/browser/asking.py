import re

from playwright.sync_api import expect

from tests.driving import QUESTION


def ask(page, question=QUESTION, review_plan=False, short=False, **numbers):
    """A small quick run, through the form."""
    page.goto("/")
    page.fill("textarea[name=question]", question)
    page.check("[name=depth][value=quick]")
    page.set_checked("[name=review_plan]", review_plan)
    page.click("#more-options summary")
    page.set_checked("[name=short]", short)
    for name, number in ({"questions": 2, "words": 500} | numbers).items():
        page.fill(f"[name={name}]", str(number))
    page.click("#ask")
    page.wait_for_url(re.compile("/reports/"))


def expect_status(page, status):
    expect(page.locator("#progress")).to_have_attribute("data-status", status)


def watch_a_run(site, page):
    frames = []
    site.standins.set_speed(2)
    page.route("**/live/*", lambda route: route.abort())
    page.on("websocket", lambda socket: socket.on("framereceived", frames.append))
    ask(page, questions=4, at_once=2, words=800)
    expect_status(page, "complete")

    pushed = "".join(frames)
    assert len(set(re.findall(r'data-revision="([1-9]\d*)"', pushed))) >= 4
    assert re.search(r'id="stream-draft-part\d" hx-swap-oob="innerHTML">Many', pushed)
    assert " fresh" in pushed
    expect(page.locator("#draft h2").first).to_have_text("Summary")
    expect(page.locator("#closing ol li").first).to_be_visible()

    page.locator("#section-part1 .supported .cite").first.dispatch_event("click")
    quote = page.locator("#evidence mark").first.inner_text()
    assert quote[1:] in page.locator(".selected").inner_text()
    page.keyboard.press("j")
    expect(page.locator("#evidence mark").first).not_to_have_text(quote)
    quote = page.locator("#evidence mark").first.inner_text()
    page.locator("#evidence .source a").first.click()
    expect(page.locator("#quote")).to_have_text(quote)
    expect(page.locator("#quote")).to_be_in_viewport()

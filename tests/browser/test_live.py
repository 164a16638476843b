"""Asking in the browser and watching the draft change."""

import re
import threading

import pytest
from playwright.sync_api import expect

from tests.browser.asking import ask, expect_status, watch_a_run
from tests.processes import wait_for
from tests.standins.replies import reply_to
from tests.standins.web import article

MARKUP = (
    '<img src=x onerror="window.planted=1"><script>window.planted=1</script><b hx-get="/planted" hx-trigger="load">'
)
FINISHED = "from tests.library.reports import make_report\nprint(make_report(User.objects.get()).get_absolute_url())"


@pytest.fixture
def site(served_site):
    return served_site


def hold(site, task):
    """The model answers no call of that task until the event is set."""
    released = threading.Event()
    site.standins.model.script = lambda request: (request.task != task or released.wait(90)) and None
    return released


def test_revisions_arrive_over_the_socket_and_then_the_report(site, visit):
    watch_a_run(site, visit())


def test_the_activity_shows_what_a_question_is_searching_and_opening(site, visit, monkeypatch):
    web, address, released = site.standins.web, f"{site.standins.url}/tariffs", threading.Event()
    lookups = [{"tool": "search", "source": "", "text": "zeppelin hangars"}, {"tool": "open", "source": address}]
    asked = {"question": "How are hangars heated?", "lookups": lookups, "covered": False}
    monkeypatch.setitem(web.pages, "/tariffs", article("/pages/0123456789-1/tariffs"))
    site.standins.model.script = lambda request: asked if request.task == "question" else None
    web.rewrite = lambda path, html: released.wait(90) and html
    page = visit()
    ask(page, f"Should we adopt heat pumps? See {address}", questions=1)
    task = page.locator("#activity .task", has_text="How are hangars heated?")
    expect(task).to_contain_text("Searching and reading")
    expect(task.locator(".lookups li")).to_have_text([re.compile(r"zeppelin hangars\s+Search"), re.compile("Open")])
    expect(task.locator(".lookups .is-live")).to_have_count(2)
    expect(task.locator(".lookups li").last).to_contain_text(address)
    released.set()
    expect_status(page, "complete")
    page.goto(f"{page.url}activity/")
    expect(page.locator(".lookups").first).to_contain_text("zeppelin hangars")


def test_pause_and_resume_leave_the_readers_place_and_selection_alone(site, visit):
    released = hold(site, "question")
    page = visit()
    page.set_viewport_size({"width": 1440, "height": 500})
    ask(page, questions=5, words=1000)
    page.wait_for_selector("#section-part5 [data-sentence]")
    page.click("#pause")
    expect_status(page, "paused")
    expect(page.locator("#resume")).to_be_focused()
    before = page.get_attribute("#draft", "data-revision")

    page.evaluate("""() => {
        const heading = document.querySelector("#section-part4 h2");
        heading.scrollIntoView();
        getSelection().selectAllChildren(heading);
    }""")
    place = '() => [document.querySelector("#section-part4 h2").getBoundingClientRect().top, String(getSelection())]'
    top, selected = page.evaluate(place)
    released.set()
    page.locator("#resume").dispatch_event("click")
    expect_status(page, "complete")
    assert page.get_attribute("#draft", "data-revision") != before
    assert page.evaluate(place) == [pytest.approx(top, abs=2), selected]


def test_two_runs_in_two_tabs_finish_whole_and_apart_and_a_third_is_cancelled(site, visit):
    released = hold(site, "question")
    first = visit()
    second, third = first.context.new_page(), first.context.new_page()
    ask(first, "How do volcanoes form?")
    ask(second, "How do glaciers move?")
    address = first.url
    first.close()
    second.reload()
    ask(third)
    third.on("dialog", lambda dialog: dialog.accept())
    third.click("#stop summary")
    third.click("#cancel")
    expect_status(third, "cancelled")
    released.set()
    third.goto(address)
    for page, own, other in ((third, "volcanoes", "glaciers"), (second, "glaciers", "volcanoes")):
        expect_status(page, "complete")
        text = page.inner_text("#closing").lower()
        assert own in text and other not in text


def test_a_page_polls_when_a_proxy_refuses_its_socket(site, visit):
    released = hold(site, "question")
    page = visit()
    page.add_init_script("""
        const Real = WebSocket;
        window.WebSocket = function (url) { return new Real(url.replace("/ws/", "/refused/")); };
    """)
    ask(page)
    released.set()
    expect_status(page, "complete")
    expect(page.locator("#section-summary")).to_be_visible()


def test_an_open_page_catches_up_after_the_server_restarts(site, visit):
    server, released = site.server, hold(site, "question")
    page, sockets = visit(), []
    page.route("**/live/*", lambda route: route.abort())
    page.on("websocket", sockets.append)
    ask(page)
    page.wait_for_selector("[data-sentence]")
    server.popen.terminate()
    wait_for(lambda: server.popen.poll() is not None)
    expect(page.locator("#toast")).to_contain_text("cannot be reached")
    released.set()
    server.start()
    expect_status(page, "complete")
    expect(page.locator("#toast")).to_be_empty()
    assert len(sockets) > 1


def test_markup_in_a_question_a_page_or_a_draft_stays_text(site, visit):
    def planting(request):
        reply = reply_to(request)
        if request.task == "plan":
            return {"sections": [{"title": MARKUP, "goal": MARKUP}]}
        return f"{reply} {MARKUP}" if isinstance(reply, str) else None

    escaped = MARKUP.replace("<", "&lt;").replace('"', "&quot;")
    site.standins.model.script = planting
    site.standins.web.rewrite = lambda path, html: re.sub("(<title>|<h1>|<p>)", rf"\1{escaped} ", html)
    page, requested = visit(), []
    page.on("request", lambda request: requested.append(request.url))
    ask(page, f"Heat pumps {MARKUP}?")
    expect_status(page, "complete")
    page.locator(".supported[data-sentence]").first.click()
    expect(page.locator("#evidence-card")).to_contain_text("<img src=x")
    report = page.url
    for path in ("", "revisions/1/", "sources/", "review/", "activity/", "compare/", "../../"):
        page.goto(report + path)
        expect(page.locator("body")).to_contain_text("<img src=x")
        assert page.locator("body img, body script, b[hx-get]").count() == 0
    assert not any(url.endswith(("/planted", "/x")) for url in requested)


def test_on_a_phone_the_evidence_leaves_its_sentence_in_view(site, visit):
    page = visit()
    page.set_viewport_size({"width": 390, "height": 800})
    ask(page)
    expect_status(page, "complete")
    page.locator(".supported[data-sentence]").first.click()
    expect(page.locator("#evidence mark").first).to_be_visible()
    sentence, panel = page.locator(".selected"), page.locator("#evidence")
    wait_for(lambda: (box := sentence.bounding_box())["y"] + box["height"] <= panel.bounding_box()["y"], 10)
    assert sentence.bounding_box()["y"] >= 0


def test_the_keyboard_goes_from_a_sentence_to_its_evidence_and_back(site, visit):
    page, errors = visit(), []
    ask(page)
    expect_status(page, "complete")
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    sentences = page.locator("[data-sentence]")
    for key in ("j", "j", "j", "ArrowRight", "k", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#evidence-card")).to_be_focused()
    expect(page.locator("#new-comment")).to_have_attribute("data-draft", sentences.nth(2).get_attribute("id"))
    page.keyboard.press("Tab")
    expect(page.locator("#evidence-card :focus")).to_have_count(1)
    page.keyboard.press("Escape")
    expect(sentences.nth(2)).to_be_focused()
    expect(page.locator("[data-sentence][tabindex='0']")).to_have_count(1)
    assert not errors


def test_a_late_repeat_of_the_evidence_leaves_the_focus_in_it(site, visit):
    page, held = visit(), []
    ask(page)
    expect_status(page, "complete")
    sentence = page.locator(".supported[data-sentence]").first
    sentence.click()
    expect(page.locator("#evidence mark").first).to_be_visible()
    page.route(f"**/{sentence.get_attribute('id')}/", lambda route: held.append(route))
    sentence.press("Enter")
    wait_for(lambda: page.evaluate("true") and held, 10)
    page.locator("#evidence-card").get_by_role("button", name="Edit", exact=True).focus()
    held[0].continue_()
    expect(page.locator("#evidence-card.htmx-request")).to_have_count(0)
    expect(page.locator("#evidence-card :focus")).to_have_count(1)


def test_a_page_that_was_signed_out_says_so_and_keeps_what_was_typed(site, visit):
    page = visit()
    ask(page)
    expect_status(page, "complete")
    page.locator(".supported[data-sentence]").first.click()
    page.locator("#evidence").get_by_role("button", name="Edit", exact=True).click()
    page.fill("#paragraph", "An hour of work.")
    page.context.clear_cookies(name="sessionid")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("dialog #toast")).to_contain_text("signed out")
    expect(page.locator("#paragraph")).to_have_value("An hour of work.")


def test_a_dialog_from_a_menu_gives_the_focus_back_to_that_menu(site, visit):
    page = visit()
    page.goto(site.script(FINISHED))
    menu = page.locator("#report-menu summary")
    menu.press("Enter")
    page.locator("#watch").press("Enter")
    page.locator("#watch-submit").press("Enter")
    expect(page.locator("#watch")).to_contain_text("Watched")
    expect(page.locator("#watch button")).to_have_count(0)
    page.keyboard.press("Escape")
    expect(menu).to_be_focused()

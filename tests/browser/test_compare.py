import re

import pytest
from playwright.sync_api import expect

# Revision N has raised the figures of paragraphs 1 to N - 1.
HISTORY = """
from research.runs.control import pause
from research.reports.history import add_revision
from research.engine.status import locked
from research.drafts.draft import Block, Draft, Section, Sentence
from tests.driving import begin

def write(query_id, number):
    texts = (f"District {n} has {n}00{int(n < number)} heat pumps in homes of kind {n}." for n in range(1, 62))
    blocks = tuple(Block(f"b{n}", "paragraph", (Sentence(f"s{n}", text),)) for n, text in enumerate(texts))
    with locked(query_id) as query:
        add_revision(query, Draft((Section("one", "Districts", blocks),)), "revise")
"""
SIXTY = """
query = begin(User.objects.get())
pause(query.pk)
for number in range(1, 61):
    write(query.pk, number)
print(query.pk)
"""


@pytest.fixture
def site(served_site):
    return served_site


@pytest.fixture
def base(site):
    return f"/reports/{site.script(HISTORY + SIXTY)}/compare/"


def expect_pair(page, old, new):
    expect(page.locator("h1")).to_have_text(f"Revision {old} to {new}")
    expect(page).to_have_url(re.compile(rf"/compare/{old}/{new}/(#.*)?$"))
    expect(page.locator("#choose-old")).to_have_value(str(old))
    expect(page.locator("#choose-new")).to_have_value(str(new))


def centre_of_stop(page, number):
    box = page.locator(".stop").nth(number - 1).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + 15


def test_choosing_stepping_replaying_and_going_back(site, base, visit):
    page = visit()
    page.goto(base)
    expect_pair(page, 59, 60)
    old, new = (page.locator(f"#c1 .{side}").bounding_box() for side in ("old", "new"))
    assert (old["y"], old["height"]) == (new["y"], new["height"])

    page.select_option("#choose-old", "55")
    expect_pair(page, 55, 60)
    for key in "nnp":
        page.keyboard.press(key)
    expect(page.locator("#position b")).to_have_text("Change 2 of 5")
    expect(page.locator(".current ins")).to_have_text("56001")
    expect(page.locator(".current .why")).to_contain_text("Revision 57")
    expect(page.get_by_text("District 3 has").first).to_be_hidden()
    page.locator(".folded summary").first.click()
    expect(page.get_by_text("District 3 has").first).to_be_visible()

    page.evaluate("scrollTo(0, 0)")
    page.mouse.move(*centre_of_stop(page, 55))
    page.mouse.down()
    for number in (40, 20):
        page.mouse.move(*centre_of_stop(page, number))
        expect_pair(page, number, 60)
    page.mouse.up()
    page.go_back()
    expect_pair(page, 55, 60)
    expect(page.locator("#position b")).to_have_text("Change 2 of 5")

    site.script(f"{HISTORY}write(Query.objects.latest('created').pk, 61)")
    expect(page.locator(".stop")).to_have_count(61)
    expect_pair(page, 55, 60)
    page.get_by_role("link", name="To latest").click()
    expect_pair(page, 55, 61)

    page.get_by_role("button", name="Replay the run").click()
    expect_pair(page, 2, 3)
    page.go_back()
    expect_pair(page, 55, 61)
    expect(page.locator("#replay")).to_have_attribute("aria-pressed", "false")

    page.set_viewport_size({"width": 375, "height": 700})
    old, new = (page.locator(f"#c1 .{side}").bounding_box() for side in ("old", "new"))
    assert old["x"] == new["x"]
    assert old["y"] < new["y"]
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_undoing_a_change_and_restoring_a_revision(base, visit):
    page = visit()
    page.on("dialog", lambda question: question.accept())
    page.goto(f"{base}57/60/")
    page.locator("#c2").get_by_role("button", name="Undo this change").click()
    expect_pair(page, 57, 61)
    expect(page.locator("#cmp-rows ins")).to_have_text(["57001", "59001"])

    page.select_option("#choose-old", "50")
    expect_pair(page, 50, 61)
    page.locator("#cmp-old").get_by_role("button", name="Restore").click()
    expect_pair(page, 50, 62)
    expect(page.locator("#position b")).to_have_text("No changes")

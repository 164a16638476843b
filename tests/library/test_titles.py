"""A report goes by its planned title, and its question stays in reach."""

import re

import pytest

from research.library.labelling import rename
from research.models import Query
from research.reports.exporting import export
from research.teams.approval import approve
from research.teams.links import create_link
from tests.driving import QUESTION, research
from tests.library.reports import listed
from tests.markup import on_one_line
from tests.standins.replies import reply_to

TITLE = "Warmth without chimneys"


@pytest.fixture(autouse=True)
def planner(standins):
    def titling(request):
        return reply_to(request) | {"title": TITLE} if (request.task, request.stage) == ("plan", "") else None

    standins.model.script = titling


@pytest.fixture
def titled(owner):
    return research(owner, questions=1)


def heading(page):
    return re.search(r'<h1 id="draft-title"[^>]*>(.*)</h1>', on_one_line(page.text))[1]


def test_its_page_and_its_link_show_the_title_and_the_question(signed_in, titled):
    for address in (titled.get_absolute_url(), f"/s/{create_link(titled).token}/"):
        page = signed_in.get(address)
        assert heading(page) == TITLE
        assert QUESTION in page.text
    assert export(titled, None, "md").content.decode().startswith(f"# {TITLE}\n")


def test_the_library_finds_it_by_either_as_soon_as_it_is_planned(signed_in, owner):
    waiting = research(owner, review_plan=True)
    assert listed(signed_in, q="chimneys") == listed(signed_in, q="should our city") == [waiting]


def test_asking_again_asks_the_question(signed_in, titled):
    assert signed_in.get(f"/?from={titled.pk}").context["form"]["question"].value() == QUESTION


def test_a_name_given_by_a_person_wins_until_it_is_taken_back(signed_in, titled):
    rename(titled.pk, "For the council")
    assert heading(signed_in.get(titled.get_absolute_url())) == "For the council"
    assert listed(signed_in, q="for the council") == [titled]
    rename(titled.pk, "")
    assert heading(signed_in.get(titled.get_absolute_url())) == TITLE


def test_an_approved_revision_keeps_the_title_that_it_was_approved_under(owner, titled):
    approved = approve(titled.report, owner).revision
    Query.objects.update(planned_title="A later thought")
    assert export(Query.objects.get(), approved, "md").content.decode().startswith(f"# {TITLE}\n")

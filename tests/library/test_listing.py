from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from research.models import Status
from research.teams.approval import approve
from research.web.library.listing import PAGE_SIZE
from tests.driving import begin, work
from tests.library.reports import listed, make_report, url


def test_an_empty_library_says_how_to_begin(signed_in):
    assert "No reports yet" in signed_in.get("/").text


def test_an_empty_search_offers_the_way_back(signed_in, report):
    page = signed_in.get("/", {"q": "<b>zebra"}).text
    assert "No report here has “&lt;b&gt;zebra”" in page
    assert "Show all reports" in page


def test_every_status_is_on_one_shelf(signed_in, owner):
    for status in Status.values:
        make_report(owner, status, status=status)
    shelves = {name: {q.status for q in listed(signed_in, shelf=name)} for name in ("progress", "finished", "stopped")}
    assert shelves == {
        "progress": {"queued", "running", "waiting", "paused"},
        "finished": {"complete", "partial"},
        "stopped": {"no_evidence", "failed", "cancelled"},
    }
    counts = signed_in.get("/").context["library"].counts
    assert counts == {"all": 9, "progress": 4, "finished": 2, "stopped": 3, "approved": 0, "starred": 0}


def test_filters_by_sharing(signed_in, as_viewer, owner, team, report):
    private, linked = make_report(owner), make_report(owner)
    private.links.create(expires=timezone.now() - timedelta(days=1))
    linked.links.create()
    assert listed(signed_in, sharing="private") == [private]
    assert listed(signed_in, sharing="link") == [linked]
    assert listed(signed_in, sharing=f"team-{team.pk}") == [report]
    assert listed(signed_in, sharing="others") == listed(as_viewer, sharing="mine") == []
    assert listed(as_viewer, sharing="others") == [report]


def test_a_reader_does_not_learn_who_else_has_the_report(as_viewer, signed_in, outsider, report):
    report.shares.create(user=outsider)
    assert outsider.email in signed_in.get("/").text
    assert outsider.email not in as_viewer.get("/").text


def test_pages_hold_each_report_once_and_keep_the_search(signed_in, owner):
    reports = [make_report(owner) for _ in range(PAGE_SIZE + 2)]
    assert listed(signed_in, q="pumps") + listed(signed_in, q="pumps", page=2) == reports[::-1]
    assert 'href="/?q=pumps&amp;page=2#library"' in signed_in.get("/?q=pumps").text


@pytest.mark.parametrize(
    "address", ["page=0", "page=-1", "page=x", "page=²", "page=" + "9" * 5000, "page=7", "shelf=x"]
)
def test_a_mistyped_address_shows_the_library(signed_in, report, address):
    assert str(report) in signed_in.get(f"/?{address}").text


def test_the_fragment_is_the_library_alone_and_names_its_page(signed_in, report):
    response = signed_in.get("/library/?q=pumps&sharing=&shelf=all")
    assert response["HX-Replace-Url"] == "/?q=pumps"
    assert str(report) in response.text
    assert "<textarea" not in response.text


@pytest.mark.parametrize("address", ["/", "/?q=pumps"])
def test_more_reports_take_no_more_queries(signed_in, owner, team, address):
    counts = []
    for more in (1, 2 * PAGE_SIZE):
        for number in range(more):
            query = make_report(owner, status=Status.values[number % len(Status.values)])
            query.shares.create(team=team)
            query.links.create()
            approve(query.latest, owner)
        signed_in.get(address)
        with CaptureQueriesContext(connection) as made:
            signed_in.get(address)
        counts.append(len(made))
    assert counts[0] == counts[1]


def test_a_run_under_way_shows_its_step_and_is_watched(signed_in, owner, standins):
    query = work(begin(owner), until=lambda query: query.current_pass.progress.asked)
    page = signed_in.get("/").text
    assert "Step 1 of 2" in page
    assert "every 4s" in page
    work(query)
    assert "every 4s" not in signed_in.get("/").text


def test_a_star_is_ones_own(signed_in, as_viewer, report):
    for _ in range(2):
        as_viewer.post(url("star_report", report))
    assert (listed(as_viewer, shelf="starred"), listed(signed_in, shelf="starred")) == ([report], [])
    as_viewer.post(url("star_report", report), {"starred": "no"})
    assert listed(as_viewer, shelf="starred") == []


def test_renaming_keeps_the_question_and_the_name_stays_text(as_editor, report):
    as_editor.post(url("rename_report", report), {"title": " <script>x\n\0y "})
    assert ">&lt;script&gt;x y</a>" in as_editor.get("/").text
    as_editor.post(url("rename_report", report), {"title": ""})
    assert f">{report.question}</a>" in as_editor.get("/").text


def test_a_name_that_is_too_long_is_refused(signed_in, report):
    response = signed_in.post(url("rename_report", report), {"title": "x" * 301})
    assert (response.status_code, "the most is 300" in response.text) == (409, True)


def test_the_menu_offers_only_what_the_reader_may_do(signed_in, as_editor, as_viewer, report):
    actions = (f"/?from={report.pk}", url("rename_report", report), url("delete_report", report))
    for address in ("/", report.get_absolute_url()):
        pages = [client.get(address).text for client in (as_viewer, as_editor, signed_in)]
        assert [sum(action in page for action in actions) for page in pages] == [1, 2, 3]


def test_a_run_from_the_command_line_is_the_admins_own_and_nobody_elses(signed_in, owner):
    ownerless = make_report(None)
    ownerless.shares.create(user=owner)
    assert (listed(signed_in, sharing="mine"), listed(signed_in, sharing="others")) == ([], [ownerless])
    owner.is_admin = True
    owner.save()
    assert (listed(signed_in, sharing="mine"), listed(signed_in, sharing="others")) == ([ownerless], [])

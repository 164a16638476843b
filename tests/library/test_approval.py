from urllib.parse import urlsplit

import lxml.html

from research.library.labelling import rename
from research.models import Query, Status
from research.reports.exporting import export
from research.runs.steering.follow_ups import refresh
from research.runs.steering.instructions import instruct
from research.teams.approval import approve
from research.teams.links import create_link
from tests.api.conftest import Caller
from tests.driving import TITLE, research, work
from tests.library.reports import listed, make_report, revise, url
from tests.markup import on_one_line


def test_an_editor_approves_and_the_first_approval_stands(signed_in, as_editor, as_viewer, report):
    assert as_viewer.post(url("approve", report, 1)).status_code == 403
    as_editor.post(url("approve", report, 1))
    signed_in.post(url("approve", report, 1))
    assert "Approved by editor@example.com" in as_viewer.get(report.get_absolute_url()).text
    assert listed(as_viewer, shelf="approved") == [report]


def test_the_approved_revision_stays_in_reach_and_later_ones_are_not_approved(signed_in, owner, report):
    approve(report.latest, owner)
    revise(report, "Boilers cost little.")
    page = signed_in.get(report.get_absolute_url()).text
    assert f'href="{url("revision", report, 1)}">Approved revision 1' in on_one_line(page)
    assert "Approved by" not in page
    assert "Revision 1 approved" in signed_in.get("/").text


def test_later_work_and_a_new_name_leave_its_export_as_it_was(owner):
    query = make_report(owner, status=Status.PARTIAL)
    Query.objects.update(answer="Yes, by 2030")
    query = Query.objects.get()
    approved = approve(query.report, owner).revision
    before = export(query, approved, "md").content
    assert b"stopped at its cap" in before and b"Yes, by 2030" in before

    Query.objects.update(status=Status.COMPLETE)
    rename(query.pk, "Another name")
    revise(query, "Boilers cost little.")
    assert export(query, query.revisions.get(number=1), "md").content == before


def as_shown(client, link, revision):
    """Its page, its link and its exports."""
    query, shown = Query.objects.get(), []
    for path in (url("revision", query, revision.number), link.get_absolute_url()):
        page = lxml.html.fromstring(client.get(path).text)
        for button in page.xpath("//button"):  # what a reader can do next depends on the run
            button.drop_tree()
        parts = "//title | //*[@class='crumb'] | //article[@id='draft']/*[not(@id='draft-meta')]"
        shown += [part.text_content().split() for part in page.xpath(parts)]
    for format in ("md", "html", "json", "bib"):
        shown.append(export(query, query.revisions.get(pk=revision.pk), format, True, query.owner))
    return shown


def test_an_approved_revisions_page_link_and_exports_never_change(signed_in, owner, standins):
    query = research(owner)
    Query.objects.update(status=Status.PARTIAL, answer="Yes, by 2030")
    approved, link = approve(query.report, owner).revision, create_link(query)
    before = as_shown(signed_in, link, approved)
    for path in (url("revision", query, approved.number), link.get_absolute_url()):
        assert all(words in signed_in.get(path).text for words in ("is partial", "Yes, by 2030", TITLE))

    rename(query.pk, "Another name")
    assert as_shown(signed_in, link, approved) == before
    instruct(query.pk, "What do installers charge?", owner)
    assert as_shown(signed_in, link, approved) == before
    assert work(query).report != approved
    standins.web.pages |= {urlsplit(source.url).path: (404, "Gone") for source in query.sources.all()}
    refresh(query.pk, owner)
    assert work(query).sources.exclude(dead="").exists()
    assert as_shown(signed_in, link, approved) == before


def test_a_withdrawal_says_who_and_when(as_editor, as_viewer, owner, report):
    approve(report.latest, owner)
    for _ in range(2):
        as_editor.post(url("withdraw_approval", report, 1))
    page = as_viewer.get(report.get_absolute_url()).text
    assert "editor@example.com withdrew the approval by owner@example.com on <time" in page
    approve(report.latest, owner)
    (withdrawal,) = Caller(owner)("get", f"/queries/{report.pk}/revisions/1")["withdrawals"]
    assert withdrawal["withdrawer"] == "editor@example.com" and withdrawal["approved"] <= withdrawal["withdrawn"]


def test_an_approval_can_be_withdrawn(as_editor, owner, report):
    approve(report.latest, owner)
    assert "Approved" not in as_editor.post(url("withdraw_approval", report, 1)).text
    assert not report.approvals.exists()

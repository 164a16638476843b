from research.library.labelling import rename
from research.models import Query, Status
from research.reports.exporting import export
from research.teams.approval import approve
from tests.library.reports import listed, make_report, revise, url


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
    assert f'href="{url("revision", report, 1)}">Approved revision 1' in page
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


def test_an_approval_can_be_withdrawn(as_editor, owner, report):
    approve(report.latest, owner)
    assert "Approved" not in as_editor.post(url("withdraw_approval", report, 1)).text
    assert not report.approvals.exists()

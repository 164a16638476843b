from datetime import timedelta
from pathlib import Path

import pytest
from django.apps import apps
from django.db import connection
from django.db.models import F
from django.utils import timezone

from research.library.deleting import UNDO_PERIOD, delete, erase, purge
from research.models import CachedPage, CachedSearch, Collection, Job, Query, Status, StoredText
from research.runs import control
from research.teams.approval import approve
from research.teams.comments import add_comment, reply
from tests.driving import begin, research, work
from tests.library.reports import listed, make_report, revise, url


def wait(time):
    Query.objects.update(deleted=F("deleted") - time)
    for cache in (CachedPage, CachedSearch):
        cache.objects.update(fetched=F("fetched") - time)


def test_a_deleted_report_is_hidden_until_it_is_brought_back(signed_in, as_viewer, report):
    signed_in.post(url("delete_report", report))
    assert listed(signed_in) == listed(as_viewer, q="pumps") == []
    assert signed_in.get(report.get_absolute_url()).status_code == 404
    assert "You can bring it back for 7 days" in signed_in.get("/").text

    wait(UNDO_PERIOD - timedelta(minutes=1))
    assert purge() == 0
    assert str(report) in signed_in.get("/library/deleted/").text
    assert signed_in.post(url("undelete_report", report)).url == report.get_absolute_url()
    assert listed(as_viewer, q="pumps") == [report]


def test_only_the_owner_deletes_restores_or_erases(as_editor, report):
    assert as_editor.post(url("delete_report", report)).status_code == 403
    delete(report.pk)
    assert {as_editor.post(url(name, report)).status_code for name in ("undelete_report", "erase_report")} == {404}
    assert str(report) not in as_editor.get("/library/deleted/").text


def test_it_cannot_be_brought_back_late(signed_in, report):
    delete(report.pk)
    wait(UNDO_PERIOD)
    assert signed_in.post(url("undelete_report", report)).status_code == 404


def test_only_a_deleted_report_is_erased(signed_in, report):
    erase(report.pk)
    assert Query.objects.exists()
    delete(report.pk)
    signed_in.post(url("erase_report", report))
    assert not Query.objects.exists()


def test_deleting_stops_a_run_and_undoing_loses_nothing(signed_in, owner, standins):
    query = work(begin(owner), until=lambda query: query.latest)
    done = Job.objects.filter(state=Job.State.DONE).count()
    delete(query.pk)
    assert work(query).status == Status.PAUSED
    assert Job.objects.filter(state=Job.State.DONE).count() == done

    signed_in.post(url("undelete_report", query))
    control.resume(query.pk)
    assert work(query).status == Status.COMPLETE


def test_a_run_paused_by_an_outage_does_not_wake_once_deleted(owner):
    query = make_report(owner, status=Status.PAUSED)
    query.passes.update(resume_at=timezone.now())
    delete(query.pk)
    assert query.passes.get().resume_at is None


def test_purging_leaves_no_row_of_the_report(owner, standins):
    query = research(owner)
    reply(add_comment(query.report, query.report.draft.claims[0].id, owner, "Sure?"), owner, "Yes.")
    approve(query.report, owner)
    query.stars.create(user=owner)
    query.links.create(revision=query.report)
    query.current_pass.wishes.create(kind="finish")
    assert query.leads.exists()
    delete(query.pk)
    wait(UNDO_PERIOD)
    assert purge() == 1
    left = {model.__name__ for model in apps.get_app_config("research").get_models() if model.objects.exists()}
    assert left <= {"User", "Installation", "Pace", "Heartbeat", "LogEntry", "Spending"}


def test_purging_keeps_the_texts_that_something_else_holds(owner, report):
    other = make_report(owner)
    in_document = "In a document."
    upload = Collection.objects.create(name="Files", owner=owner).uploads.create(name="a.txt", size=1)
    upload.documents.create(text=StoredText.keep(in_document))
    for content in (in_document, "Read twice.", "Read once."):
        report.sources.create(kind="page", text=StoredText.keep(content))
    other.sources.create(kind="page", text=StoredText.keep("Read twice."))
    CachedPage.objects.create(key="fresh", text=StoredText.keep("Cached."), fetched=timezone.now())
    Query.objects.filter(pk=report.pk).update(deleted=timezone.now() - UNDO_PERIOD)
    purge()
    assert set(StoredText.objects.values_list("content", flat=True)) == {in_document, "Read twice.", "Cached."}


def test_attached_files_go_with_the_last_report_that_used_them(owner, report):
    duplicate = make_report(owner)
    attached = Collection.objects.create(name="Attached", owner=owner, is_attachment=True)
    attached.uploads.create(name="a.txt", size=1).documents.create(text=StoredText.keep("Private."))
    kept = Collection.objects.create(name="Kept", owner=owner)
    for query in (report, duplicate):
        query.collections.set([attached, kept])
    for query, left in ((report, [attached, kept]), (duplicate, [kept])):
        delete(query.pk)
        erase(query.pk)
        assert list(Collection.objects.all()) == left
    assert not StoredText.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_no_word_of_it_is_left_in_the_database_files(owner, report):
    secret = make_report(owner, "Should we buy qzxwvmarker?", "They say jjkqqmarker is cheap.")
    secret.sources.create(kind="page", text=StoredText.keep("Filler. " * 2000 + "vvxxzmarker"))
    revise(secret, "Nothing is cheap.")

    def traces():
        files = Path(connection.settings_dict["NAME"])
        stored = b"".join(file.read_bytes() for file in files.parent.glob(f"{files.name}*"))
        return [word for word in (b"zxwvmarker", b"jkqqmarker", b"vxxzmarker") if word in stored]

    assert len(traces()) == 3
    delete(secret.pk)
    erase(secret.pk)
    assert traces() == []

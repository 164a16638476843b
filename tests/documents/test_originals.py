"""A file is kept as it came, for as long as something needs it."""

from importlib import import_module
from io import StringIO

import pytest
from django.apps import apps
from django.core.management import call_command

from research.documents.originals import has_original, original_path
from research.library.deleting import delete, erase, erase_collection, erase_file
from research.models import Source, Upload
from tests.api.conftest import Caller
from tests.documents.conftest import NOTES, file, fill, found
from tests.documents.reading_room import PAPER, citation_path, downloaded, report_on, source_path

pytestmark = pytest.mark.usefixtures("transactional_db", "standins")


def test_a_download_is_the_same_bytes_and_never_a_page_of_the_site(collection, signed_in):
    page = f"<html><script>alert(1)</script><p>{NOTES}</p></html>".encode()
    fill(collection, file("Wärme.html", page))
    reply = signed_in.get(f"/documents/{collection.pk}/files/{Upload.objects.get().pk}/original/")
    assert downloaded(reply) == page
    assert reply["Content-Type"] == "application/octet-stream"
    assert reply["Content-Disposition"] == "attachment; filename*=utf-8''W%C3%A4rme.html"


def test_an_original_goes_with_the_last_upload_that_holds_it(collection):
    fill(collection, file("a.md"), file("b.md"))
    first, second = Upload.objects.all()
    erase_file(first)
    assert has_original(second.digest)
    erase_collection(collection)
    assert not has_original(second.digest)


def test_an_original_that_a_report_read_goes_with_that_report(collection, owner):
    query, upload = report_on(collection, owner), Upload.objects.get()
    erase_file(upload)
    assert has_original(upload.digest)
    delete(query.pk)
    erase(query.pk)
    assert not has_original(upload.digest)


def test_a_backup_brings_the_originals_back(collection, tmp_path):
    fill(collection, file("paper.pdf", PAPER))
    path = original_path(Upload.objects.get().digest)
    call_command("backup", str(tmp_path / "a.zip"), stdout=StringIO())
    path.unlink()
    call_command("restore", str(tmp_path / "a.zip"), "--replace", stdout=StringIO())
    assert path.read_bytes() == PAPER


def test_a_file_from_before_originals_stays_usable_and_is_upgraded_by_adding_it_again(collection, owner, signed_in):
    query = report_on(collection, owner)
    original_path(Upload.objects.get().digest).unlink()
    Upload.objects.update(readers_version=0)
    Source.objects.update(original="", collection=None, packed_regions=None)
    import_module("research.migrations.0009_files_of_sources").trace_files(apps, None)
    assert Source.objects.get(kind="file").collection == collection
    page = signed_in.get(citation_path(query)).text
    assert '<mark id="quote">Heat pumps cut' in page and "<img" not in page and "Download the original" not in page

    fill(collection, file("paper.pdf", PAPER))
    assert Upload.objects.get().readers_version == Upload.READERS_VERSION
    assert f"{source_path(query)}pages/2/" in signed_in.get(citation_path(query)).text
    assert downloaded(signed_in.get(f"{source_path(query)}original/")) == PAPER


def test_a_corrected_title_is_searched_outlives_a_new_upload_and_can_be_undone(collection, owner):
    def correct(**changes):
        path = f"/collections/{collection.pk}/files/{Upload.objects.get().pk}/documents"
        return Caller(owner)("patch", path, changes)

    fill(collection, file("notes.md", f"# Notes\n\n{NOTES}"))
    correct(title="Quokka\nmemo", published="2024-03-31")
    assert found(collection, "quokka") == ["notes.md"]
    fill(collection, file("notes.md", f"# Notes\n\n{NOTES} More."))
    assert correct() == {"part": "", "title": "Quokka memo", "published": "2024-03-31"}
    assert correct(title="") == {"part": "", "title": "Notes", "published": "2024-03-31"}
    assert found(collection, "quokka") == []


def test_a_date_that_does_not_exist_changes_nothing(collection, signed_in):
    fill(collection, file("notes.md", f"# Notes\n\n{NOTES}"))
    upload = Upload.objects.get()
    path = f"/documents/{collection.pk}/files/{upload.pk}/details/"
    assert "Nothing was changed" in signed_in.post(path, {"title": "New", "published": "2024-02-31"}, follow=True).text
    assert upload.documents.get().title == "Notes"
    signed_in.post(path, {"title": "New", "published": "2024-02-29"})
    assert str(upload.documents.get(title="New").published) == "2024-02-29"

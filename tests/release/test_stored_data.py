"""Each release's data folder, opened by today's code as after an upgrade."""

import re
from io import BytesIO, StringIO
from itertools import pairwise

import docx
import pytest
from allauth.socialaccount.models import SocialAccount
from django.apps import apps
from django.conf import global_settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from pypdf import PdfReader

from research.engine import uploads
from research.exports.formats import REFERENCE_FORMATS
from research.models import Collection, Heartbeat, Query, Source, Upload, User
from research.reports.exporting import EXPORT_FORMATS
from tests.documents.searching import search_collections
from tests.driving import work
from tests.operations.wholeness import flaws_of
from tests.processes import PASSWORD
from tests.release.dumping import DUMPS, PRESENT
from tests.release.opening import as_told

CURE = "A released migration was changed. Put it back, and add a new one. Before a release, run `make dump`."


def letters(text):
    return re.sub(r"[\W\d]", "", text)


def page(client, path):
    reply = client.get(path)
    assert reply.status_code == 200, path
    return reply.text


def test_the_migrations_match_the_models_and_lead_there_from_every_release(facts):
    call_command("makemigrations", "research", check=True, dry_run=True, stdout=StringIO())
    loader = MigrationLoader(connection)
    assert loader.applied_migrations.keys() <= loader.disk_migrations.keys(), CURE
    with connection.cursor() as cursor:
        for model in apps.get_app_config("research").get_models(include_auto_created=True):
            meta, introspection = model._meta, connection.introspection
            columns = {(one.name, one.null_ok) for one in introspection.get_table_description(cursor, meta.db_table)}
            assert columns == {(field.column, field.null) for field in meta.concrete_fields}, CURE
            assert {one.name for one in meta.constraints} <= introspection.get_constraints(cursor, meta.db_table).keys()
    connection.check_constraints()


@pytest.mark.parametrize("facts", list(DUMPS.glob(PRESENT.name)), indirect=True, ids=lambda dump: dump.name)
def test_this_version_s_dump_has_a_row_of_every_kind(facts):
    """A new model needs rows from `equipping.py`, in the dump of a new version. A heartbeat ends with its worker."""
    models = {*apps.get_app_config("research").get_models(include_auto_created=True), SocialAccount} - {Heartbeat}
    assert [model.__name__ for model in models if not model._base_manager.exists()] == []
    assert set(Source.objects.values_list("kind", flat=True)) == set(Source.Kind.values)


def test_the_files_that_were_kept_can_be_downloaded(facts, api):
    for upload in Upload.objects.filter(state=Upload.State.READY):
        reply = api.send("get", f"/collections/{upload.collection_id}/files/{upload.pk}/original")
        assert reply.status_code == (200 if upload.readers_version else 404), upload.name


def test_every_run_reads_as_it_did(facts, api):
    then, now = as_told(facts, api)
    assert now == then
    assert {run["status"] for run in facts["shown"].values()} == {"complete", "paused"}
    assert facts["shown"]["short"]["answer"]


def test_every_revision_opens_and_compares(facts, api, client):
    client.force_login(User.objects.get(email="owner@example.com"))
    for name, query_id in facts["runs"].items():
        numbers = [revision["number"] for revision in facts["shown"][name]["revisions"]]
        assert facts["shown"][name]["question"] in page(client, f"/reports/{query_id}/")
        assert facts["shown"][name]["questions"][0] in page(client, f"/reports/{query_id}/activity/")
        for number in numbers:
            page(client, f"/reports/{query_id}/revisions/{number}/")
        for old, new in pairwise(numbers):
            assert api("get", f"/queries/{query_id}/diff?old={old}&new={new}")["rows"]
        assert "<ins" in page(client, f"/reports/{query_id}/compare/1/{numbers[-1]}/")
        cited = next(sentence for sentence in facts["shown"][name]["sentences"] if sentence["state"] == "supported")
        evidence = page(client, f"/reports/{query_id}/revisions/{numbers[-1]}/sentences/{cited['id']}/")
        assert letters(cited["citations"][0]["quote"])[:15] in letters(evidence)


@pytest.mark.parametrize(("format", "start"), [("bib", b"@"), ("ris", b"TY  - ")])
def test_every_run_exports_its_references(facts, api, format, start):
    for name, query_id in facts["runs"].items():
        wanted = f"format={format}&revision={facts['shown'][name]['revisions'][-1]['number']}"
        assert api.send("get", f"/queries/{query_id}/export?{wanted}").content.startswith(start)


@pytest.mark.parametrize("format", [name for name in EXPORT_FORMATS if name not in REFERENCE_FORMATS])
def test_every_run_exports_with_its_quotes(facts, api, format):
    for name, query_id in facts["runs"].items():
        run = facts["shown"][name]
        wanted = f"format={format}&evidence=true&revision={run['revisions'][-1]['number']}"
        file = api.send("get", f"/queries/{query_id}/export?{wanted}").content
        if format == "pdf":
            text = "".join(sheet.extract_text() for sheet in PdfReader(BytesIO(file)).pages)
        elif format == "docx":
            text = "".join(docx.Document(BytesIO(file)).element.xpath("//w:t/text()"))
        else:
            text = file.decode()
        quote = next(cited["quote"] for sentence in run["sentences"] for cited in sentence["citations"])
        assert letters(quote)[:15] in letters(text)


def test_people_keep_their_passwords_teams_links_and_library(facts, client, settings):
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    assert "The council decides in spring." in page(client, facts["link"])
    assert client.login(email="editor@example.com", password=PASSWORD)
    assert "Energy" in page(client, "/teams/")
    assert facts["runs"]["finished"] in page(client, "/library/?q=council")
    assert facts["runs"]["finished"] not in page(client, "/library/?q=zeppelin")
    assert client.get(f"/reports/{facts['runs']['paused']}/").status_code == 404


def test_documents_are_found_and_a_waiting_file_is_read(facts):
    def found(words):
        hits = search_collections(Collection.objects.filter(pk=facts["collection"]), words, 1)
        return [document.upload.name for document, _ in hits]

    assert found("borehole kilowatts") == ["notes.md"]
    assert uploads.read_one()
    assert found("swimming baths") == ["waiting.md"]


def test_the_paused_run_goes_on_where_it_stood(facts, api, standins):
    query = Query.objects.get(pk=facts["runs"]["paused"])
    api("post", f"/queries/{query.pk}/resume")
    assert flaws_of(work(query)) == []
    assert not standins.model.calls_for("plan")


def test_the_finished_run_takes_a_follow_up(facts, api, standins):
    query, before = Query.objects.get(pk=facts["runs"]["finished"]), facts["shown"]["finished"]
    uploads.read_one()  # a run waits for its collection's files
    api("post", f"/queries/{query.pk}/steer", {"instruction": "How loud are they?"})
    work(query)
    run = api("get", f"/queries/{query.pk}")
    assert (run["status"], run["error"]) == ("complete", None)
    assert len(run["qa_pairs"]) > len(before["questions"])
    assert "The council decides in spring." in run["report"]

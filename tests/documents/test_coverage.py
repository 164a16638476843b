"""Sources, the API and the exports say what became of each file, and name none to those who may not know it."""

import json
from io import BytesIO
from zipfile import ZipFile

import docx
import lxml.html
import pytest
from django.urls import reverse
from pypdf import PdfReader

from research.models import Document, Share, Source
from research.reports.as_json import run_as_json
from research.reports.exporting import EXPORT_FORMATS
from research.runs.starting import Sourcing
from research.teams.tokens import issue_token
from research.tools import errands
from research.tools.recording import document_entry, record
from tests.documents.conftest import NOTES, file, fill
from tests.driving import research
from tests.teams.cast import new_team

GAP = "Page 3 is a picture."
PRIVATE = ("layoffs", "merger", "salaries", "bonuses", GAP)
WHOLE_FORMATS = set(EXPORT_FORMATS) - {"bib", "ris"}  # which hold only what is cited


@pytest.fixture
def report(collection, standins, monkeypatch):
    """Cites notes.md. The model saw merger.txt, but not bonuses.txt, which a search brought up, nor layoffs.txt."""
    monkeypatch.setattr(errands, "_all_if_short", lambda shelf, errand: [])
    others = {"layoffs.txt": "Otters float.", "merger.txt": "Walruses dive.", "bonuses.txt": "Herons wade."}
    fill(collection, file("notes.md"), file("salaries.txt", ""), *(file(*other) for other in others.items()))
    Document.objects.filter(upload__name="layoffs.txt").update(gaps=[GAP])
    query = research(collection.owner, sourcing=Sourcing(False, [collection]))
    documents = (Document.objects.get(upload__name=name) for name in ("merger.txt", "bonuses.txt"))
    seen, _ = record(query, list(map(document_entry, documents)))
    query.sources.update(read_at=query.created)
    progress = query.current_pass.progress_data
    progress["stretches"][str(seen.pk)] = [[0, 8]]
    query.passes.update(progress_data=progress)
    return query


def groups(client, query):
    page = lxml.html.fromstring(client.get(reverse("sources", args=[query.pk])).text)
    return {group.get("id"): " ".join(group.text_content().split()) for group in page.find_class("source-list")}


def exported(client, query, format):
    content = client.get(reverse("export", args=[query.pk]), {"format": format}).content
    if format == "pdf":
        return " ".join(" ".join(page.extract_text() for page in PdfReader(BytesIO(content)).pages).split())
    if format == "docx":
        return "".join(docx.Document(BytesIO(content)).element.xpath("//w:t/text()"))
    return content.decode()


def test_the_sources_tab_tells_the_four_apart(report, signed_in):
    shown = groups(signed_in, report)
    assert "notes" in shown["cited"]
    assert "merger" in shown["read"] and "bonuses" not in shown["read"]
    assert all(part in shown["searched"] for part in ("bonuses", "layoffs.txt", GAP))
    assert "salaries.txt The file is empty" in shown["unreadable"]


def test_a_file_that_the_model_never_saw_is_not_called_read(report):
    run = run_as_json(report)
    assert {source["url"]: (source["standing"], source["read"]) for source in run["sources"]} == {
        "notes.md": ("cited", True),
        "merger.txt": ("read", True),
        "bonuses.txt": ("searched", False),
    }
    assert [(other["name"], other["standing"], other["gaps"]) for other in run["other_files"]] == [
        ("layoffs.txt", "searched", [GAP]),
        ("salaries.txt", "unreadable", []),
    ]


def test_every_written_export_tells_them_apart(report, signed_in):
    order = ["not cited (1)", "merger", "Only searched (2)", "bonuses", "Unreadable (1)", "The file is empty", GAP]
    for format in WHOLE_FORMATS - {"json"}:
        rest = exported(signed_in, report, format).partition("Other sources")[2]
        places = [rest.index(part) for part in order]
        assert places == sorted(places), format


def test_someone_with_the_report_alone_gets_counts_and_no_names(report, client, outsider, collection, owner):
    Share.objects.create(query=report, user=outsider, role="viewer")
    client.force_login(outsider)
    token = {"Authorization": f"Bearer {issue_token(outsider, 'test')}"}

    def everything():
        paths = (f"/api/v1/queries/{report.pk}{rest}" for rest in ("", "/export"))
        from_api = [client.get(path, headers=token).text for path in paths]
        return [str(groups(client, report)), *from_api, *(exported(client, report, each) for each in WHOLE_FORMATS)]

    for text in everything():
        assert "notes" in text
        assert not [word for word in PRIVATE if word in text]
    assert groups(client, report)["searched"].startswith("2 documents in collections that are not shared")
    others = json.loads(exported(client, report, "json"))["other_files"]
    assert [(other["standing"], other["documents"]) for other in others] == [("searched", 1), ("unreadable", 1)]

    collection.team = new_team(owner, viewer=outsider)
    collection.save()
    assert all(word in text for text in everything() for word in PRIVATE)


def test_a_file_added_afterwards_is_not_said_to_have_been_searched(report, collection):
    before = run_as_json(report)
    fill(collection, file("later.txt", "Badgers dig."))
    assert run_as_json(report) == before


def test_a_page_that_could_not_be_fetched_is_unreadable(report, signed_in):
    report.sources.create(kind=Source.Kind.PAGE, url="https://example.com/paid", reason="It is behind a paywall.")
    assert "example.com/paid It is behind a paywall." in groups(signed_in, report)["unreadable"]


def test_gaps_show_on_the_collections_page_and_in_the_api(collection, signed_in, owner):
    fill(collection, file("a.txt"), file("b.txt"))
    Document.objects.filter(upload__name="b.txt").update(gaps=[GAP])
    page = signed_in.get(collection.get_absolute_url()).text
    assert "1 with gaps" in page
    assert page.index("b.txt") < page.index(GAP) < page.index("a.txt")
    token = {"Authorization": f"Bearer {issue_token(owner, 'test')}"}
    files = signed_in.get(f"/api/v1/collections/{collection.pk}/files", headers=token).json()
    assert {one["name"]: one["gaps"] for one in files} == {"a.txt": [], "b.txt": [GAP]}


def test_an_archives_unread_file_is_no_gap_of_its_cited_neighbour(collection, standins, outsider):
    with ZipFile(packed := BytesIO(), "w") as archive:
        archive.writestr("notes.md", NOTES)
        archive.writestr("salaries.pdf", "%PDF-1.4")
    fill(collection, file("room.zip", packed.getvalue()))
    query = research(collection.owner, sourcing=Sourcing(False, [collection]))
    run = run_as_json(query)
    assert [(source["url"], source["gaps"]) for source in run["sources"]] == [("room.zip#notes.md", [])]
    assert [(one["name"], one["standing"]) for one in run["other_files"]] == [("room.zip#salaries.pdf", "unreadable")]
    assert "salaries" not in json.dumps(run_as_json(query, reader=outsider))

"""What a whole run reads, refuses and cites."""

import gzip
import re
import threading

import pytest

from research.documents.folders import mirror
from research.models import Pace
from research.reports.as_json import run_as_json
from research.reports.building import build_report
from research.runs.starting import Sourcing
from research.sources.web import fetch
from research.sources.web.scope import Scope
from research.tools import webcache
from research.tools.named_pages import named_pages
from research.tools.readiness import NotYet
from tests.driving import begin, research
from tests.sources.readers.files import column, pdf
from tests.standins.server import StandIns
from tests.standins.web import paths_for

pytestmark = pytest.mark.usefixtures("db", "standins")
PAGES = paths_for("city adopt heat pumps")
FINDING = "Heat pumps cut the heating bills of the city by 34% in the pilot."
STUDY = pdf(column("This preface thanks the librarians."), column(FINDING))


def cited(query):
    run = run_as_json(query)
    urls = {source["id"]: source["url"] for source in run["sources"]}
    return {urls[citation["source_id"]] for sentence in run["sentences"] for citation in sentence["citations"]}


def unread(query):
    return dict(query.sources.filter(text=None).values_list("url", "reason"))


def place_of_finding(query):
    quotes = build_report(query, query.report).quotes.values()
    return {
        (quote.reference.url or quote.reference.file_name, quote.spot.page or None)
        for quote in quotes
        if "34%" in quote.text
    }


def test_refused_pages_and_robot_checks_are_listed_with_reasons_and_never_cited(standins):
    check = (
        "<html><title>Just a moment...</title><body><p>Checking your browser. Verify you are human.</p></body></html>"
    )
    standins.web.pages = {f"/locked/{number}": (403, "Forbidden") for number in range(4)} | {"/check": check}
    standins.web.results = [*standins.web.pages, *PAGES[:5]]
    query = research()
    reasons = unread(query)
    assert (query.sources.count(), len(reasons)) == (10, 5)
    assert sum("403" in reason for reason in reasons.values()) == 4
    assert re.search("robot|human", reasons[f"{standins.url}/check"])
    assert cited(query)
    assert not cited(query) & reasons.keys()


def test_a_pdf_is_known_by_its_content_and_cited_by_page(standins):
    standins.web.pages, standins.web.results = {"/download?id=7": STUDY}, ["/download?id=7"]
    assert place_of_finding(research()) == {(f"{standins.url}/download?id=7", 2)}


def test_sites_off_the_list_reach_no_model_even_by_a_redirect(standins, settings):
    other = f"localhost:{standins.server_port}"
    settings.REDRAFT_PRIVATE_HOSTS = (standins.host, other)
    secret = f"<html><body><article><p>{'Heat pumps in the city are zebra striped. ' * 30}</p></article></body></html>"
    standins.web.pages = {"/off": secret, "/hop": (302, "", {"Location": f"http://{other}/off"})}
    standins.web.results = [f"http://{other}/off", "/hop", PAGES[0]]
    query = research(sourcing=Sourcing(scope=Scope(allow=("127.0.0.1",))))
    assert cited(query) == {standins.url + PAGES[0]}
    assert "outside the sites" in unread(query)[f"{standins.url}/hop"]
    assert "/off" not in standins.web.requests
    assert not any("zebra" in call.request.user for call in standins.model.calls)


def test_with_documents_only_nothing_is_sent_and_facts_cite_file_and_page(standins, tmp_path):
    (tmp_path / "study.pdf").write_bytes(STUDY)
    query = research(sourcing=Sourcing(False, [mirror(tmp_path, None)]))
    assert place_of_finding(query) == {("study.pdf", 2)}
    assert standins.web.requests == []


def test_when_search_fails_the_documents_still_give_a_report_that_says_so(standins, tmp_path):
    (tmp_path / "notes.txt").write_text(FINDING)
    standins.web.search_statuses = [403] * 100
    query = research(sourcing=Sourcing(True, [mirror(tmp_path, None)]))
    assert cited(query) == {"notes.txt"}
    assert "The web was not searched" in query.current_pass.progress.troubles[0]


def test_unlisted_private_hosts_local_files_and_inflating_bodies_are_refused(standins, tmp_path):
    (local := tmp_path / "local.txt").write_text(FINDING)
    with StandIns() as unlisted:
        standins.web.pages = {
            "/hop": (302, "", {"Location": f"{unlisted.url}/b"}),
            "/to-file": (302, "", {"Location": local.as_uri()}),
            "/inflates": (200, gzip.compress(b"x" * (fetch.MAX_BYTES + 1)), {"Content-Encoding": "gzip"}),
        }
        standins.web.results = [f"{unlisted.url}/a", local.as_uri(), *standins.web.pages, PAGES[0]]
        query = research(sourcing=Sourcing(must_read=[f"{unlisted.url}/c", local.as_uri()]))
    assert unlisted.web.requests == []
    assert list(query.sources.exclude(text=None).values_list("url", flat=True)) == [standins.url + PAGES[0]]
    assert len(unread(query)) == 6
    assert "30 MB" in unread(query)[f"{standins.url}/inflates"]


def test_named_pages_are_read_together_once_and_whatever_the_scope(standins):
    together = threading.Barrier(2, timeout=20)
    standins.web.rewrite = lambda path, html: (together.wait(), html)[1]
    named = [standins.url + path for path in (*PAGES[:2], "/missing")]
    query = research(sourcing=Sourcing(False, scope=Scope(block=("127.0.0.1",)), must_read=named), questions=3)
    assert sorted(standins.web.requests) == sorted(["/robots.txt", "/missing", *PAGES[:2]])
    assert cited(query) == set(named[:2])
    assert query.current_pass.progress.troubles == [f"{named[2]} was not read. The page does not exist (HTTP 404)."]


def test_other_questions_wait_while_one_reads_the_named_pages(standins, monkeypatch):
    research_pass = begin(sourcing=Sourcing(must_read=[standins.url + PAGES[0]])).current_pass
    read_pages = webcache.read_pages

    def meanwhile(*arguments, **options):
        with pytest.raises(NotYet):
            named_pages(research_pass)
        return read_pages(*arguments, **options)

    monkeypatch.setattr(webcache, "read_pages", meanwhile)
    assert len(named_pages(research_pass)) == 1
    assert not Pace.objects.exists()

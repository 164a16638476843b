"""Documents are deleted while a run reads them."""

import pytest

from research.library.deleting import erase_collection, erase_file
from research.reports.as_json import run_as_json
from research.reports.building import build_report
from research.runs.starting import Sourcing
from tests.documents.conftest import file, fill
from tests.driving import begin, work

WAYS = [erase_collection, lambda collection: erase_file(collection.uploads.get())]


@pytest.fixture
def query(owner, collection, standins):
    fill(collection, file("notes.md"))
    return begin(owner, sourcing=Sourcing(False, [collection]), questions=6, at_once=1)


@pytest.mark.parametrize("delete", WAYS)
def test_the_report_is_partial_and_says_why(query, collection, signed_in, delete):
    work(query, until=lambda query: query.qa_pairs.exists())
    delete(collection)
    run = run_as_json(query := work(query))
    assert run["status"] == "partial" and "deleted or emptied" in run["error"]
    assert "documents were deleted" in signed_in.get(query.get_absolute_url()).text
    assert "Documents were deleted" in str(build_report(query, query.report))


def test_a_run_that_had_read_nothing_names_the_cause(query, collection):
    erase_collection(collection)
    run = run_as_json(work(query))
    assert run["status"] == "no_evidence" and "deleted or emptied" in run["error"]


def test_a_run_that_is_only_writing_has_lost_nothing(query, collection):
    work(query, until=lambda query: query.current_pass.progress.ending and not query.current_pass.progress.inquiries)
    erase_collection(collection)
    assert work(query).status == "complete"

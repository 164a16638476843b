"""What a large file costs the process that serves and researches. benchmarks/large.py measures it at full size."""

import tracemalloc

from django.urls import reverse

from research.models import StoredText
from research.runs.starting import Sourcing
from research.tools import bulk, recording, tables
from tests.documents.conftest import NOTES, file, fill
from tests.driving import research

ORDERS = "order,note\n" + "".join(f"{n},Our city fitted heat pumps at school {n}\n" for n in range(400))
BUILD = f"""
from research.sources.readers import read_isolated
from research.tools import bulk, tables, texts
bulk.LARGE = 1000
digest = StoredText.keep(read_isolated({ORDERS.encode()!r}, "orders.csv")[0].text).pk
print(tables.read_tables((("orders.csv", digest),))[0].rows, tables._spans(digest, True)[0].rows, len(texts._kept))
"""


def test_a_large_sheets_tables_are_built_in_another_process(site):
    assert site.script(BUILD) == "400 400 0"


def test_searches_neither_fingerprint_a_file_nor_go_through_its_rows_again(owner, collection, standins, monkeypatch):
    fill(collection, file("orders.csv", ORDERS))
    walks, find_tables, fingerprinted = [], tables.find_tables, []
    monkeypatch.setattr(bulk, "LARGE", 1000)
    monkeypatch.setattr(tables, "find_tables", lambda *given: walks.append(given) or find_tables(*given))
    monkeypatch.setattr(recording, "fingerprint_if_long", lambda text: fingerprinted.append(len(text)) or [])
    assert research(owner, sourcing=Sourcing(False, [collection]), questions=3).current_pass.searches >= 3
    assert len(walks) == 1 and max(fingerprinted, default=0) < len(ORDERS)


def test_pages_load_only_the_text_that_they_show(owner, collection, standins, signed_in):
    fill(collection, file("notes.md"))
    query = research(owner, sourcing=Sourcing(False, [collection]))
    claim = next(claim for claim in query.report.draft.claims if claim.cites)
    paths = [
        reverse("sentence", args=[query.pk, query.report.number, claim.id]),
        reverse("preview_file", args=[collection.pk, collection.uploads.get().pk]),
    ]
    assert all(signed_in.get(path).status_code == 200 for path in paths)
    StoredText.objects.filter(content=NOTES).update(content=NOTES + "\n\nMore." * 3_000_000)
    tracemalloc.start()
    try:
        shown, (_, peak) = [signed_in.get(path).text for path in paths], tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert all("eat pumps" in page for page in shown) and peak < 5_000_000

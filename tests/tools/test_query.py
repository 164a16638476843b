import pytest

from research.evidence.lookups import Lookup
from research.tools.survey import survey
from tests.tools.conftest import look, search, text_of

LEDGER = "Customer,Amount\n" + "".join(f"{name},{100 * n}\n" for n in range(1, 201) for name in ("Acme", "Bolt"))
TOTAL = "-- Acme's total\nSELECT sum(amount) AS spent FROM ledger WHERE customer = 'Acme'"


def query(sql="", source=""):
    return Lookup(tool="query", source=source, text=sql)


@pytest.fixture
def run(among):
    return among({"ledger.csv": LEDGER})


def test_a_result_is_a_source_that_says_how_it_came_about(run):
    (passage,) = look(run, query(TOTAL)).passages
    assert (passage.text, passage.is_computed, passage.table) == ("spent: 2010000", True, None)
    assert "all 400 rows of ledger: SELECT sum(amount)" in passage.heading
    assert "Acme's total" not in passage.title + passage.heading
    result = run.query.sources.get(kind="result")
    assert (result.title, result.url, result.computed.operands[0].behind) == ("Acme's total", "ledger.csv", 200)
    assert look(run, query(TOTAL)).passages == [passage]


def test_an_error_goes_back_to_the_model_with_the_tables_that_there_are(run):
    for sql in ("SELECT sum(price) FROM ledger", "SELECT * FROM invoices", ""):
        haul = look(run, query(sql))
        assert not haul.passages
        assert "ledger: 400 rows" in haul.notes[0]


def test_a_figure_that_comes_from_no_table_is_no_evidence(run):
    haul = look(run, query("SELECT 99 AS spent"))
    assert not haul.passages
    assert "reads no table" in haul.notes[0]


def test_another_runs_table_is_out_of_reach(among, tmp_path):
    first = among({"ledger.csv": LEDGER})
    assert look(first, query(TOTAL)).passages
    first.query.collections.clear()
    assert not look(first, query(TOTAL)).passages


def test_searched_rows_and_an_unordered_part_of_a_result_are_known_as_samples(run):
    haul = look(run, search("Acme"), query("SELECT * FROM ledger LIMIT 3"))
    assert {passage.table.rows for passage in haul.passages} == {400}
    assert "amount BIGINT" in haul.notes[-1]


def test_files_of_one_name_are_tables_of_their_own(among, tmp_path):
    (tmp_path / "old").mkdir()
    run = among({"ledger.csv": LEDGER, "old/ledger.csv": "Customer,Amount\nAcme,7\nBolt,8\n"})
    listed = " ".join(listing.tables for listing in survey(run).listings)
    small = "ledger_2" if "ledger_2: 2 rows" in listed else "ledger"
    assert text_of(look(run, query(f"SELECT sum(amount) AS spent FROM {small}"))).startswith("spent: 15")

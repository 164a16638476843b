import pytest

from research.checking.samples import sample_veto
from research.evidence.facts import Quote, TableSpan

ROWS = ["Customer: Acme; Amount: 1740", "Customer: Acme; Amount: 3590", "Customer: Cobalt; Amount: 1370"]


def quotes(texts=ROWS, rows=40, is_sheet=True):
    table = TableSpan(start=0, end=9000, rows=rows, is_sheet=is_sheet)
    return [Quote(id=f"1-{n}-{n + 1}", text=text, title="", origin=1, table=table) for n, text in enumerate(texts)]


@pytest.mark.parametrize(
    "claim",
    [
        "Acme's total is 5,330.",
        "Customers spent 6,700.",
        "There were 3 invoices.",
        "Acme had the largest invoice, at 3,590.",
        "The most that anyone paid was 3,590.",
        "Cobalt paid the least.",
        "No invoice went to Dunmore.",
        "Dunmore was never invoiced.",
        "The average invoice was 2,233.",
        "Acmeの合計は5,330である。",
        "Acme zahlte insgesamt 5.330.",
    ],
)
def test_some_rows_say_nothing_of_the_whole_table(claim):
    assert "3 of its 40 rows" in sample_veto(claim, quotes())
    assert not sample_veto(claim, quotes(rows=3))


@pytest.mark.parametrize(
    "claim",
    [
        "One invoice to Acme was for 1,740.",
        "Acme paid at least 1,740.",
        "Acme's second invoice was 1,850 more than its first.",
        "Of these invoices, Cobalt's is the smallest.",
    ],
)
def test_rows_bear_out_what_they_say_of_themselves(claim):
    assert not sample_veto(claim, quotes())


def test_a_stated_total_and_a_computed_one_stand():
    assert not sample_veto("The total is 38,720.", quotes(["Customer: Total; Amount: 38720"]))
    computed = Quote(id="2-0-9", text="spent: 38720", title="", origin=1, is_computed=True)
    assert not sample_veto("Acme's total is 38,720.", [*quotes(), computed])


def test_a_documents_prose_may_say_what_its_tables_rows_do_not():
    prose = Quote(id="1-9500-9600", text="Nobody buys more than Acme.", title="", origin=1)
    assert not sample_veto("Acme is the largest customer.", [*quotes(is_sheet=False), prose])
    assert sample_veto("Acme is the largest customer.", quotes(is_sheet=False))

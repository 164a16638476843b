"""A report that cites a query's result."""

import lxml.html
import pytest

from research.documents.folders import mirror
from research.drafts.draft import State
from research.reports.building import build_report
from research.reports.citations import Citations
from research.runs.starting import Sourcing
from research.runs.steering.doubts import exclude_source
from research.runs.steering.follow_ups import refresh
from research.web.live.evidence import excerpts
from tests.driving import research, work
from tests.exports.reports import squeezed, text_in
from tests.library.reports import url
from tests.standins.replies import NUMBERED
from tests.tools.test_query import LEDGER, TOTAL

SQL = TOTAL.partition("\n")[2]


def computing(request):
    if request.task == "question":
        return {"question": "What did Acme spend?", "lookups": [{"tool": "query", "text": TOTAL}]}
    if request.task == "answer":
        lines = [(int(number), text) for number, text in NUMBERED.findall(request.user) if text.startswith("spent: ")]
        return {"facts": [{"sentences": [n], "fact": f"Acme spent {text[7:]} in total."} for n, text in lines]}
    if request.task == "check":
        ruling = {"reason": "", "verdict": "supported", "rests_on": [], "leans": False}
        return {"rulings": [ruling | {"case": int(case["number"])} for case in request.tags("case")]}
    return None


@pytest.fixture
def report(owner, standins, tmp_path):
    (tmp_path / "ledger.csv").write_text(LEDGER)
    standins.model.script = computing
    return research(owner, sourcing=Sourcing(False, [mirror(tmp_path, owner)]), questions=1)


def total(query):
    return next(claim for claim in reversed(query.report.draft.claims) if "acme spent" in claim.text.lower())


def test_the_card_and_every_export_show_the_query_and_the_rows_behind_it(report, signed_in, outsider):
    claim = total(report)
    assert (claim.state, "2010000" in claim.text) == (State.SUPPORTED, True)
    card = lxml.html.fromstring(signed_in.get(url("sentence", report, report.report.number, claim.id)).text)
    for part in ("Acme's total", SQL, "200 of the 400 rows of ledger.csv", "Customer: Acme; Amount: 100"):
        assert part in card.text_content()
    assert signed_in.get(card.xpath("//div[@class='working']//a/@href")[0]).status_code == 200
    assert SQL.replace("'", "&#x27;") in signed_in.get(card.xpath("//div[@class='source']/a/@href")[0]).text
    for name in ("md", "html", "pdf", "docx"):
        text = text_in(build_report(report, report.report), name)
        assert all(squeezed(part) in text for part in ("Acme's total", SQL, "spent: 2010000", "200 of 400 rows"))
    (shared,) = excerpts(Citations(report, report.report.draft), claim.cites, outsider)
    assert [table.rows for table in shared.behind] == [[]]


def test_a_refresh_runs_the_query_again(report, tmp_path, owner):
    refresh(report.pk, owner)
    assert work(report).latest == report.latest
    (tmp_path / "ledger.csv").write_text(LEDGER + "Acme,5\n")
    mirror(tmp_path, owner)
    refresh(report.pk, owner)
    claim = total(work(report))
    assert (claim.state, "2010005" in claim.text) == (State.SUPPORTED, True)


def test_excluding_a_file_withdraws_what_was_computed_from_it(report, owner):
    assert exclude_source(report.pk, report.sources.get(kind="file").pk, owner).fallen
    assert report.sources.get(kind="result").excluded

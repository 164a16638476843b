"""A report that argues and advises, as its pages show it."""

from dataclasses import replace

import lxml.html
import pytest

from research.drafts.align import carry_ids
from research.drafts.draft import Draft, Section, State
from research.engine.status import locked
from research.models import Query
from research.reports.history import add_revision
from research.web.live.doubtful import count_to_review
from tests.library.reports import url
from tests.text.replies import STEPS, TABLE, checked

PROSE = "Sales rose by 12% [F1]. So demand should last [from F2]. Buy an air source pump. Do it in this order:"


def rewrite(query, text=f"{PROSE}\n{STEPS}\n{TABLE}"):
    cited = {claim.cites[0].split("-")[0]: claim.cites[0] for claim in query.report.draft.claims if claim.cites}
    blocks = checked(text, dict(zip("12", cited.values(), strict=False)))
    draft = Draft((Section("advice", "What to do", carry_ids((), blocks, "")),))
    premises = (draft.claims[0].id,)
    draft = draft.map_claims(lambda c: replace(c, premises=premises) if c.state == State.ANALYSIS else c)
    with locked(query.pk) as held:
        Query.objects.filter(pk=query.pk).update(report=add_revision(held, draft, "revise"))
    return Query.objects.get(pk=query.pk)


@pytest.fixture
def query(researched, owner, client):
    client.force_login(owner)
    return rewrite(researched(owner))


def page(client, address):
    return lxml.html.fromstring(client.get(address).content.decode())


def test_advice_counts_neither_way_and_needs_no_review(query):
    assert (query.report.supported_share, query.report.asserting_count, count_to_review(query)) == (100, 4, 0)


def test_citations_breaks_and_code_stand_where_they_were_written(query, client):
    number = query.report.number
    for address in (url("revision", query, number), url("compare", query, number - 1, number)):
        shown = page(client, address)
        (row,) = shown.xpath("//tr[td//br]")
        assert [len(cell.find_class("cite")) for cell in row] == [0, 1, 1, 0]
        assert shown.xpath("//p[contains(@class, 'item depth0')]/@data-marker")[-3:] == ["1.", "2.", "3."]
        assert shown.xpath("//pre[contains(@class, 'within')]")


def test_the_card_shows_all_that_an_analysis_rests_on_and_that_advice_needs_nothing(query, client):
    _, analysis, advice, *_ = query.report.draft.claims
    card = page(client, url("sentence", query, query.report.number, analysis.id))
    assert "Sales rose by 12%." in card.find_class("premises")[0].text_content()
    assert card.xpath("//mark")
    assert "asserts no fact" in page(client, url("sentence", query, query.report.number, advice.id)).text_content()


def test_a_table_of_checked_figures_is_charted_on_the_page_and_in_a_comparison(query, client):
    rows = "".join(f"| {year} <i> | {sales} [F1] |\n" for year, sales in ((2022, 10), (2023, 25), (2024, 40)))
    number = rewrite(query, f"| Year | Sales ($m) |\n|---|---|\n{rows}").report.number
    for address in (url("revision", query, number), url("compare", query, number - 1, number)):
        (chart,) = page(client, address).find_class("bars")
        assert chart.xpath("div/@aria-label") == ["Sales ($m): 2022 <i> 10; 2023 <i> 25; 2024 <i> 40"]
        assert chart.xpath(".//rect/@width") == ["25.00%", "62.50%", "100.00%"]
        assert chart.find("figcaption").find_class("cite")

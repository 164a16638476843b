import random
from dataclasses import replace

import pytest
from django.utils.html import escape

from research.drafts.digest import digest
from research.drafts.draft import Draft, Section, State
from research.library import deleting
from research.models import Query
from research.refusal import Refused
from research.reports.as_json import run_as_json
from research.reports.citations import quote_texts
from research.reports.exporting import export
from research.runs.starting import Sourcing
from research.runs.steering.follow_ups import refresh
from research.runs.steering.instructions import instruct
from research.teams.links import create_link
from tests.api.conftest import Caller
from tests.driving import QUESTION, begin, research, work
from tests.exports.reports import block, said
from tests.steering.conftest import steady_judge  # noqa: F401
from tests.steering.test_refresh import FIGURE, change_figure, refreshed
from tests.teams.cast import client_of


@pytest.fixture
def earlier(owner, researched):
    return researched(owner, questions=3)


def built_on(earlier, owner):
    return research(owner, sourcing=Sourcing(web=False, reports=[earlier]))


def first_cited(query):
    return next(claim for claim in query.report.draft.claims if claim.cites and claim.state == State.SUPPORTED)


def card(query):
    return f"revisions/{query.report.number}/sentences/{first_cited(query).id}/"


def originals(query, reader=None):
    citations = (
        cited for sentence in run_as_json(query, reader=reader)["sentences"] for cited in sentence["citations"]
    )
    return [original for cited in citations for original in cited["originals"]]


def test_citations_lead_through_to_the_original_quotes(earlier, owner, signed_in):
    signed_in.post("/", {"question": QUESTION, "depth": "quick", "questions": 2, "reports": [earlier.pk]})
    query = work(Query.objects.latest("created"))
    found = originals(query, owner)
    assert found and {each["quote"] for each in found} <= set(quote_texts(earlier).values())
    page = signed_in.get(query.get_absolute_url() + card(query)).text
    assert escape(found[0]["quote"]) in page
    assert f"/reports/{earlier.pk}/sources/{found[0]['source_id']}/?start=" in page
    assert found[0]["url"] in export(query, None, "html", reader=owner).content.decode()
    assert signed_in.get(f"{query.get_absolute_url()}sources/{query.sources.get().pk}/").status_code == 200


def test_they_lead_through_a_chain_of_reports(earlier, owner):
    third = built_on(built_on(earlier, owner), owner)
    assert {each["query_id"] for each in originals(third, owner)} == {str(earlier.pk)}


def test_only_a_finished_report_that_one_may_see_can_be_built_on(earlier, owner, outsider):
    asked = {"question": QUESTION, "reports": [str(earlier.pk)]}
    assert "no report" in Caller(outsider)("post", "/queries", asked, 422)["detail"]
    assert client_of(outsider).post("/", asked).status_code == 400
    for path in ("/", "/earlier/"):
        assert str(earlier) not in client_of(outsider).get(path, {"report": [earlier.pk, "junk"]}).text
    with pytest.raises(Refused, match="no finished report"):
        built_on(begin(owner), owner)


def test_someone_with_the_new_report_alone_sees_only_what_it_cites(earlier, owner, outsider):
    query, client = built_on(earlier, owner), client_of(outsider)
    query.shares.create(user=outsider, role="editor")
    address, token = originals(query)[0]["url"], create_link(query).token
    assert originals(query, outsider) == []
    assert address not in export(query, None, "md", reader=outsider).content.decode()
    for path in (query.get_absolute_url(), f"/s/{token}/"):
        page = client.get(path + card(query)).text
        assert ("those who may see" in page, str(earlier.pk) in page) == (True, False)
    assert "only what is cited" in client.get(f"{query.get_absolute_url()}sources/{query.sources.get().pk}/").text
    assert {pair["answer"] for pair in run_as_json(query, reader=outsider)["qa_pairs"]} == {""}
    instruct(query.pk, "Quote the rest.", outsider)
    assert work(query).current_pass.progress.stretches == {}
    earlier.shares.create(user=outsider, role="viewer")
    assert originals(query, outsider)


def test_research_stops_reading_a_report_that_is_no_longer_shared(earlier, outsider):
    share = earlier.shares.create(user=outsider, role="viewer")
    query = begin(outsider, sourcing=Sourcing(web=False, reports=[earlier]))
    share.delete()
    query = work(query)
    assert (query.status, quote_texts(query)) == ("no_evidence", {})
    assert "no longer open" in " ".join([query.current_pass.error, *query.current_pass.progress.troubles])


def test_erasing_the_earlier_report_leaves_the_new_one_whole(earlier, owner):
    query = built_on(earlier, owner)
    deleting.delete(earlier.pk)
    deleting.erase(earlier.pk)
    refresh(query.pk, owner)
    assert (work(query).report, originals(query, owner)) == (query.report, [])
    assert "was deleted" in query.sources.get().dead


def test_a_refresh_follows_a_change_in_the_earlier_report(earlier, owner, standins):
    query = built_on(earlier, owner)
    quote = next(each["quote"] for each in originals(query) if FIGURE.search(each["quote"]))
    texts = quote_texts(earlier)
    change_figure(
        standins, earlier, next(c for c in earlier.report.draft.claims if c.cites and texts[c.cites[0]] == quote)
    )
    refreshed(earlier)
    quotes = [each["quote"] for each in originals(refreshed(query))]
    assert quote not in quotes
    assert FIGURE.sub("1999", quote, count=1) in quotes


@pytest.mark.parametrize("seed", range(20))
def test_only_sentences_that_passed_are_offered_each_with_its_own_quotes(seed):
    chance = random.Random(seed)
    claims = [said(f"Claim {n}.", f"1-{n}-99", state=chance.choice(list(State))) for n in range(12)]
    blocks = [block(chance.choice(["paragraph", "item", "quote"]), *claims[n : n + 3]) for n in range(0, 12, 3)]
    text, grounds = digest(Draft((Section("a", "A", tuple(blocks[:2])), Section("b", "", tuple(blocks[2:])))))
    passed = [claim for claim in claims if claim.state in (State.SUPPORTED, State.ANALYSIS, State.ADVICE)]
    assert [(text[start:end], quotes) for start, end, quotes in grounds] == [(c.text, [*c.cites]) for c in passed]
    assert text.count("Claim") == len(passed)


def test_a_row_names_its_columns_an_analysis_has_its_premises_quotes_and_no_sentence_loses_its_subject():
    row = replace(said("Air | **11**", "1-0-5"), id="row")
    prose = said("So buy.", state=State.ANALYSIS, premises=("row",)), said("Gas fell.", state=State.DOUBTFUL)
    blocks = block("table", "Kind | Cost", row), block("paragraph", *prose, said("It halved.", "1-6-9", leans=True))
    text, grounds = digest(Draft((Section("a", "Costs", blocks),)))
    assert text == "## Costs\n\nKind: Air; Cost: 11\n\nSo buy."
    assert [quotes for _, _, quotes in grounds] == [["1-0-5"], ["1-0-5"]]

import re
from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from research.drafts.draft import Block, Draft, Section, Sentence, State
from research.models import Pass, Query
from research.reports.history import add_revision
from tests.driving import begin, research
from tests.markup import on_one_line

PUMPS = "Heat pumps cost 40% less to run than boilers in mild towns."
GRID = "The grid needs new cables before the winter peak arrives."
FILLER = [f"{word} matters a great deal for {word.lower()} planning." for word in ("Noise", "Space", "Labour", "Tax")]


def paragraph(name, text, kind="paragraph", **fields):
    texts = [text] if isinstance(text, str) else text
    return Block(name, kind, tuple(Sentence(f"{name}-{n}", said, **fields) for n, said in enumerate(texts)))


def draft(*blocks, later=()):
    rest = (*(paragraph(f"f{n}", text) for n, text in enumerate(FILLER)), *later)
    return Draft((Section("one", "Costs", blocks), Section("two", "Other matters", rest)))


@pytest.fixture
def history(owner):
    def write(*drafts):
        query = begin(owner)
        for each in drafts:
            add_revision(query, each, "edit", author=owner)
        return query

    return write


@pytest.fixture
def page(signed_in):
    def read(query, old, new):
        reply = signed_in.get(f"/reports/{query.pk}/compare/{old}/{new}/")
        assert reply.status_code == 200
        return on_one_line(reply.text)

    return read


def test_marks_the_figure_names_the_person_and_folds_the_rest(history, page):
    html = page(history(draft(paragraph("a", PUMPS)), draft(paragraph("a", PUMPS.replace("40", "45")))), 1, 2)
    assert "cost <del>40%</del> less" in html
    assert "cost <ins>45%</ins> less" in html
    assert "Edited · you" in html
    assert "4 sentences unchanged" in html
    assert """hx-vals='{"old": 1, "new": 2, "change": 1}'""" in html


def test_each_change_is_traced_to_the_revision_that_made_it(history, page):
    a, b, c = paragraph("a", PUMPS), paragraph("b", GRID), paragraph("c", "Subsidies end in March of next year.")
    edited = paragraph("a", PUMPS.replace("40", "45"))
    query = history(draft(a, b, c), draft(a, b), draft(edited, b), draft(edited, later=[b]), draft(edited, later=[b]))
    cards = re.findall(r"<b>(\w+)</b>\s*<span class=\"end\"><a [^>]*>Revision (\d)", page(query, 1, 5))
    assert sorted(cards) == [("Changed", "3"), ("Moved", "4"), ("Removed", "2")]


def test_a_move_is_linked_at_both_ends_and_shows_its_inner_edit(history, page):
    a = paragraph("a", PUMPS)
    query = history(draft(a, paragraph("b", GRID)), draft(a, later=[paragraph("b", GRID.replace("new", "thick"))]))
    html = page(query, 1, 2)
    assert all(f'id="{end}"' in html and f'href="#{end}"' in html for end in ("c1", "c1-was"))
    assert "Moved here from “Costs”" in html
    assert "<ins>thick</ins>" in html


def test_a_rewrite_stands_beside_what_it_replaced_and_each_half_can_be_undone(history, page):
    html = page(
        history(draft(paragraph("a", PUMPS), paragraph("b", GRID)), draft(paragraph("c", "Nobody knows yet."))), 1, 2
    )
    rewritten, removed = re.findall(r'class="d is-(rewritten|removed)" id="c(\d)"(.*?)</button></p>', html, re.S)
    assert (rewritten[:2], removed[:2]) == (("rewritten", "1"), ("removed", "2"))
    assert f"<del>{PUMPS}</del>" in rewritten[2]
    assert "<ins>Nobody knows yet.</ins>" in rewritten[2]
    assert re.findall(r'"change": (\d)', html) == ["1", "3", "2"]
    assert "2 changes" in html


def test_a_researched_change_shows_its_question_and_quote(standins, owner, page):
    query = research(owner)
    revision = query.revisions.filter(kind="revise").first()
    pair = revision.qa_pairs.first()
    html = page(query, revision.number - 1, revision.number)
    assert f"<q>{pair.question}</q>" in html
    quotes = [quote.text for fact in pair.finding.facts for quote in fact.quotes]
    assert re.search("<mark>(.*?)</mark>", html)[1] in quotes
    assert '<ins class="cite">' in html


def test_text_stays_text_in_every_kind_of_block(history, page):
    markup = "<img src=x onerror=alert(1)>"
    blocks = [paragraph(kind, markup, kind) for kind in ("paragraph", "heading", "item", "quote", "code")]
    blocks.append(paragraph("t", [f"{markup} | b"] * 2, "table", state=State.DOUBTFUL, reason=markup))
    html = page(history(draft(), Draft((Section("one", markup, tuple(blocks)),))), 1, 2)
    assert "<img" not in html
    assert html.count("&lt;img") >= 9


def test_a_new_verdict_alone_is_told_apart_from_a_change(history, page):
    before = draft(paragraph("a", PUMPS))
    html = page(history(before, before.map_claims(lambda claim: replace(claim, state=State.DOUBTFUL))), 1, 2)
    assert "0 changes" in html
    assert "5 sentences got a new verdict." in html


def test_a_cited_source_that_could_not_be_checked_is_listed_only_for_a_refresh(history, page):
    query = history()
    gone = query.sources.create(kind="page", url="https://example.com/gone", dead="The page was not found.")
    for _ in range(3):
        add_revision(query, draft(paragraph("p", PUMPS, cites=(f"{gone.pk}-0-9",))), "revise")
    query.passes.create(kind=Pass.Kind.REFRESH, base_revision=2, options_data=query.current_pass.options_data)
    assert "https://example.com/gone: The page was not found." in page(query, 2, 3)
    assert "could not be checked" not in page(query, 1, 3)


def test_opens_on_the_last_step_and_puts_a_reversed_pair_in_order(history, signed_in):
    base = f"/reports/{history(draft(), draft(), draft()).pk}/compare/"
    assert signed_in.get(base).url == f"{base}2/3/"
    assert signed_in.get(f"{base}3/1/").url == f"{base}1/3/"
    assert {signed_in.get(f"{base}{pair}/").status_code for pair in ("0/1", "1/4", f"1/{10**30}")} == {404}


def test_says_so_when_there_is_nothing_to_compare(history, signed_in):
    assert "Nothing to compare yet" in signed_in.get(f"/reports/{history().pk}/compare/").text
    assert "only one revision" in signed_in.get(f"/reports/{history(draft()).pk}/compare/", follow=True).text


def test_a_finished_run_opens_on_its_first_draft_beside_its_report(history, signed_in):
    query = history(draft(), draft())
    add_revision(Query.objects.get(), draft(), "report")
    assert signed_in.get(f"/reports/{query.pk}/compare/").url.endswith("/compare/1/3/")


@pytest.mark.parametrize(("kinds", "pair"), [("edit lock check", "2/5"), ("report lock", "1/4")])
def test_opens_before_the_last_change_of_words_whatever_was_locked_or_checked_since(history, signed_in, kinds, pair):
    query = history(draft(), draft())
    for kind in kinds.split():
        add_revision(Query.objects.get(), draft(), kind)
    assert signed_in.get(f"/reports/{query.pk}/compare/").url.endswith(f"/compare/{pair}/")


def test_a_refresh_that_wrote_nothing_does_not_open_on_one_revision_twice(history, signed_in):
    query = history(draft(), draft(), draft())
    query.passes.update(base_revision=3)
    assert signed_in.get(f"/reports/{query.pk}/compare/").url.endswith("/compare/2/3/")


def test_an_open_page_is_sent_longer_controls_for_the_same_pair(history, signed_in):
    query = history(draft(), draft())
    url = f"/reports/{query.pk}/compare/1/2/?known=2"
    assert signed_in.get(url).status_code == 204
    add_revision(Query.objects.get(), draft(), "revise")
    html = on_one_line(signed_in.get(url).text)
    assert html.count('class="stop') == 3
    assert 'data-old="1" data-new="2"' in html
    assert "cmp-rows" not in html


def test_sixty_revisions_take_as_many_queries_as_three(history, page):
    query = history(*(draft(paragraph("a", PUMPS.replace("40", str(n)))) for n in range(60)))
    counts = []
    for new in (3, 3, 60):
        with CaptureQueriesContext(connection) as made:
            page(query, 1, new)
        counts.append(len(made))
    assert counts[1] == counts[2]


def test_an_outsider_finds_nothing(history, client, outsider):
    client.force_login(outsider)
    assert client.get(f"/reports/{history(draft(), draft()).pk}/compare/1/2/").status_code == 404

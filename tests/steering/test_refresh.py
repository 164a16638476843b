import re
from urllib.parse import urlsplit

import pytest

from research.drafts.draft import State
from research.refusal import Refused
from research.reports.citations import Citations, quote_texts
from research.runs.steering.doubts import check_again
from research.runs.steering.edits import lock_paragraph
from research.runs.steering.follow_ups import refresh
from tests.driving import work
from tests.standins.web import article
from tests.steering.reading import cited_paragraph, texts

FIGURE = re.compile(r"\d[\d,.]*\d")


def refreshed(query):
    refresh(query.pk, query.owner)
    return work(query)


def page_of(query, claim):
    return urlsplit(Citations(query, query.report.draft).source(claim.cites[0]).url).path


def change_figure(standins, query, claim):
    quote, path = quote_texts(query)[claim.cites[0]], page_of(query, claim)
    standins.web.pages[path] = article(path).replace(quote, FIGURE.sub("1999", quote, count=1))


def test_a_refresh_of_unchanged_sources_changes_nothing_and_says_so(report, signed_in):
    query = refreshed(report)
    assert (query.status, query.latest, query.current_pass.calls) == ("complete", report.latest, 0)
    assert "Nothing changed." in signed_in.get(f"{query.get_absolute_url()}refreshed/", follow=True).text


@pytest.mark.parametrize(("paragraph", "sentence"), [(0, 0), (1, -1), (-1, 0)])
def test_one_changed_figure_changes_only_the_sentences_that_rest_on_it(report, standins, paragraph, sentence):
    claim = cited_paragraph(report.report, paragraph)[1].claims[sentence]
    change_figure(standins, report, claim)
    query = refreshed(report)
    before, after = report.report.draft.claims, query.report.draft.claims
    resting = {c.id for c in before if claim.cites[0] in c.cites and not c.premises}
    assert len(after) == len(before)
    for old, new in zip(before, after, strict=True):
        if old.id in resting:
            assert (new.text, new.state) == (FIGURE.sub("1999", old.text, count=1), State.SUPPORTED)
        elif resting & set(old.premises):
            assert new.state == State.ANALYSIS
        else:
            assert new == old


def test_a_finished_refresh_opens_the_comparison_and_lists_dead_links(report, standins, signed_in):
    claims = cited_paragraph(report.report)[1].claims[0], cited_paragraph(report.report, -1)[1].claims[0]
    change_figure(standins, report, claims[0])
    dead = page_of(report, claims[1])
    standins.web.pages[dead] = (404, "Gone")
    query = refreshed(report)
    url = query.get_absolute_url()
    assert claims[1] in query.report.draft.claims
    assert dead in signed_in.get(url).text.partition('id="refreshed"')[2].partition("</details>")[0]
    reply = signed_in.get(f"{url}refreshed/", follow=True)
    assert reply.redirect_chain == [(f"{url}compare/{report.report.number}/{query.report.number}/", 302)]
    assert reply.text.count(dead) == 1


def test_a_page_that_changes_back_is_followed_back(report, standins):
    change_figure(standins, report, cited_paragraph(report.report)[1].claims[0])
    refreshed(report)
    standins.web.pages.clear()
    query = refreshed(report)
    assert texts(query.report) == texts(report.report)
    assert not any(claim.is_noise for claim in query.report.draft.claims)


def test_a_newer_source_adds_to_the_report_and_rewords_nothing(report, standins):
    today = str(report.created.date())
    standins.web.results = ["/news"]
    standins.web.pages["/news"] = re.sub(r"\d{4}-\d\d-\d\d", today, article("/pages/0123456789-1/heat-pumps"))
    standins.model.script = lambda request: setattr(request, "words", 1000)  # a writer with room for more
    claims = refreshed(report).report.draft.claims
    assert [claim for claim in claims if claim in report.report.draft.claims] == report.report.draft.claims
    assert len(claims) > len(report.report.draft.claims)


def test_a_locked_sentence_whose_source_changed_is_only_marked(report, owner, standins):
    _, block = cited_paragraph(report.report, -1)
    claim = block.claims[0]
    lock_paragraph(report.pk, block.id, owner)
    change_figure(standins, report, claim)
    query = refreshed(report)
    assert [(c.text, c.state) for c in query.report.draft.claims if c.id == claim.id] == [(claim.text, State.DOUBTFUL)]
    with pytest.raises(Refused, match="source has changed"):
        check_again(query.pk, claim.id, owner)


def test_dead_links_are_named_even_if_nothing_changed(report, standins, signed_in):
    dead = page_of(report, cited_paragraph(report.report)[1].claims[0])
    standins.web.pages[dead] = (404, "Gone")
    reply = signed_in.get(f"{refreshed(report).get_absolute_url()}refreshed/", follow=True)
    assert dead in str(next(iter(reply.context["messages"])))


def test_a_refresh_says_what_it_is_doing(report, standins, signed_in):
    change_figure(standins, report, cited_paragraph(report.report)[1].claims[0])
    refresh(report.pk, report.owner)
    page = signed_in.get(report.get_absolute_url()).text
    assert "Reading the sources again" in page.partition('id="progress"')[2].partition("</p>")[0]
    work(report, lambda query: any(step.only_source for step in query.current_pass.progress.inquiries))
    assert "Looking for what replaces this sentence" in signed_in.get(report.get_absolute_url()).text


def test_a_site_that_is_out_of_order_could_not_be_checked_and_later_can(report, standins, signed_in):
    standins.web.pages[page_of(report, cited_paragraph(report.report)[1].claims[0])] = (503, "Back soon")
    page = signed_in.get(f"{refreshed(report).get_absolute_url()}refreshed/", follow=True).text
    assert ("could not be checked. The site is out of order" in page, "Nothing changed" in page) == (True, False)
    standins.web.pages.clear()
    query = refreshed(report)
    assert "Nothing changed" in signed_in.get(f"{query.get_absolute_url()}refreshed/", follow=True).text
    assert query.qa_pairs.count() == 3  # searches that found no news are no open questions

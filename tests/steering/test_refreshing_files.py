"""A refresh of reports on small files, whose every sentence the test knows."""

import random
import re

import lxml.html
import pytest

from research.drafts.draft import SUMMARY_ID, State
from research.engine.execution import work_once
from research.engine.uploads import add_files
from research.models import Collection
from research.refusal import Refused
from research.reports.as_json import run_as_json
from research.reports.citations import Citations, quote_texts
from research.runs import control
from research.runs.starting import Sourcing
from research.runs.steering.doubts import check_again
from research.runs.steering.follow_ups import refresh
from tests.documents.conftest import file, fill, read_all
from tests.driving import research, work
from tests.sources.readers.files import column, pdf
from tests.standins import replies
from tests.steering.reading import fresh, texts

FACTS = [
    "Heat pumps in Bergen cost each household 1200",
    "Our city has licensed 34 installers of heat pumps.",
    "Schools that adopt heat pumps burn 61 tonnes less coal.",
    "Noise from heat pumps drew 17 complaints last winter.",
    "Grants for heat pumps reached 480 pensioners.",
    "Drilling for ground heat takes 12 days on granite.",
]
NOTES = "\n\n".join(FACTS)


def collection_of(owner, content=NOTES, name="notes.md"):
    collection = Collection.objects.create(owner=owner, name=f"Heating {Collection.objects.count()}")
    fill(collection, file(name, content))
    return collection


def report_on(*collections, **options):
    return research(collections[0].owner, sourcing=Sourcing(False, collections), questions=1, **options)


def refreshed(query):
    refresh(query.pk, query.owner)
    query = work(query)
    assert query.current_pass.status == "complete", query.current_pass.error
    return query


def saying(query, words):
    return [claim for claim in query.report.draft.claims if words in claim.text]


def comparison(client, query):
    page = client.get(f"{query.get_absolute_url()}refreshed/", follow=True).text
    return lxml.html.fromstring(page).get_element_by_id("cmp-rows")


def cards(rows):
    return " ".join(" ".join(rows.xpath(".//div[@class='why'][not(ancestor::details)]//text()")).split())


@pytest.fixture
def notes(owner, standins):
    return collection_of(owner)


@pytest.fixture
def full_stops(monkeypatch):
    """A row ends in none, so the stand-in would run its sentences together."""
    usual = replies.restated
    monkeypatch.setattr(replies, "restated", lambda text, number: usual(f"{text.rstrip('.')}.", number))


@pytest.mark.usefixtures("full_stops")
def test_a_figure_that_gains_a_digit_changes_its_sentence_and_the_comparison_says_why(owner, standins, signed_in):
    notes = collection_of(owner, "Town,Cost of heat pumps\nBergen,1200\nOslo,950\n", "costs.csv")
    report = report_on(notes)
    assert saying(report, "1200")
    fill(notes, file("costs.csv", "Town,Cost of heat pumps\nBergen,12000\nOslo,950\n"))
    query = refreshed(report)
    assert texts(query.report) == [text.replace("1200", "12000") for text in texts(report.report)]
    assert {claim.state for claim in saying(query, "12000")} == {State.SUPPORTED}
    said = cards(comparison(signed_in, query))
    assert "Its source no longer says this. It used to say: Town: Bergen; Cost of heat pumps: 1200 " in said
    assert "left out" not in said


def test_a_new_line_that_changes_the_answer_replaces_it_and_is_read_only_once(notes, standins):
    report, news = report_on(notes, short=True), "Our city has since banned heat pumps."
    (conclusion,) = report.report.draft.section(SUMMARY_ID).claims

    def reading(request):
        if request.task == "outdate":
            return {"outdated": [{"sentence": 1, "news": 1}]}
        if request.task == "short":
            number = next(number for number, text in request.facts if text == news)
            return {"reasoning": f"{news} [F{number}]", "found": True, "answer": "No"}
        return {"answer": "No"} if request.task == "restate" else None

    standins.model.script = reading
    fill(notes, file("notes.md", f"{NOTES}\n\n{news}"))
    query = refreshed(report)
    assert (query.answer, [c.text for c in query.report.draft.section(SUMMARY_ID).claims]) == ("No", [news])
    assert conclusion.text in standins.model.calls_for("outdate")[0].request.user
    again = refreshed(query)
    assert (again.report, again.current_pass.calls, again.qa_pairs.count()) == (query.report, 0, 2)


def test_an_overturned_sentence_that_is_not_mended_is_doubtful_and_in_view(notes, standins, signed_in):
    report = report_on(notes)

    def stubborn(request):
        if request.task == "outdate":
            numbers = re.findall(r"S(\d+): .*34 installers", request.user)
            return {"outdated": [{"sentence": int(number), "news": 1} for number in numbers]}
        return request.text_of("section") if request.task == "revise" else None

    standins.model.script = stubborn
    fill(notes, file("notes.md", f"{NOTES}\n\nEvery licence lapsed in May."))
    query = refreshed(report)
    assert {claim.state for claim in saying(query, "34 installers")} == {State.DOUBTFUL}
    assert "Newer evidence changes it: Every licence lapsed in May." in cards(comparison(signed_in, query))
    with pytest.raises(Refused, match="newer evidence"):
        check_again(query.pk, saying(query, "34 installers")[0].id, query.owner)


def test_a_citation_follows_its_quote_to_another_page_and_back(owner, standins, signed_in):
    first, second = (column(fact) for fact in FACTS[1:3])
    notes = collection_of(owner, pdf(first, second), "paper.pdf")
    report = report_on(notes)

    def pages(query):
        return {s["citations"][0]["page"] for s in run_as_json(query)["sentences"] if "34 installers" in s["text"]}

    assert pages(report) == {1}
    for order, page in (((second, first), 2), ((first, second), 1)):
        fill(notes, file("paper.pdf", pdf(*order)))
        query = refreshed(report)
        assert (pages(query), texts(query.report), query.current_pass.calls) == ({page}, texts(report.report), 0)
        assert re.search(rf"Its quote has moved to .*? page {page}", cards(comparison(signed_in, query)))


def test_a_quote_under_another_heading_goes_to_the_judge_again(owner, standins):
    notes = collection_of(owner, f"# Results\n\n{NOTES}")
    report = report_on(notes)
    fill(notes, file("notes.md", f"# Claims that proved false\n\n{NOTES}"))
    standins.model.script = lambda request: (
        {"rulings": [{"case": case["number"], "verdict": "fails"} for case in request.tags("case")]}
        if request.task == "check" and "proved false" in request.user
        else None
    )
    assert {claim.state for claim in saying(refreshed(report), "34 installers")} == {State.DOUBTFUL}


def test_files_of_one_name_in_two_collections_are_each_compared_with_their_own(owner, standins):
    one, other = collection_of(owner, "\n\n".join(FACTS[:3])), collection_of(owner, "\n\n".join(FACTS[3:]))
    report = report_on(one, other)
    assert len(Citations(report, report.report.draft)) == 2
    assert refreshed(report).report == report.report
    fill(other, file("notes.md", "\n\n".join(FACTS[3:]).replace("480", "512")))
    assert texts(refreshed(report).report) == [text.replace("480", "512") for text in texts(report.report)]


def test_a_refresh_waits_for_a_file_that_was_just_replaced(notes):
    report = report_on(notes)
    add_files(notes, [file("notes.md", NOTES.replace("480", "512"))])
    refresh(report.pk, report.owner)
    work_once()
    assert fresh(report).current_pass.notice == "Waiting for 1 file to be read."
    read_all()
    assert saying(work(report), "512 pensioners")


def test_a_replacement_that_cannot_be_read_is_not_taken_for_no_change(notes, signed_in):
    report = report_on(notes)
    fill(notes, file("notes.md", b"\x00\x01\x02" * 99))
    page = signed_in.get(f"{refreshed(report).get_absolute_url()}refreshed/", follow=True).text
    assert ("notes.md could not be checked" in page, "Nothing changed" in page) == (True, False)


def test_a_cancelled_refresh_leaves_what_it_found_outdated_marked(notes):
    report = report_on(notes)
    fill(notes, file("notes.md", NOTES.replace("480", "512")))
    refresh(report.pk, report.owner)
    work(report, lambda query: query.latest != query.report)
    control.cancel(report.pk)
    assert {claim.state for claim in saying(fresh(report), "480")} == {State.DOUBTFUL}
    assert {claim.state for claim in saying(refreshed(report), "512")} == {State.SUPPORTED}


def changed_at_random(dice, lines):
    lines, place = list(lines), dice.randrange(len(lines))
    line = lines.pop(place)
    ways = [
        [re.sub(r"\d+", lambda figure: f"{figure[0]}{dice.randrange(10)}", line)],
        [re.sub(r"\d+", lambda figure: f"{dice.randrange(1, 10)}{figure[0]}", line)],
        [f"Nobody believes that {line}"],
        [],
        [line, f"The depot {dice.choice(['sold', 'scrapped', 'hid'])} {dice.randrange(1000)} boilers."],
    ]
    lines[place:place] = dice.choice(ways)
    if dice.random() < 0.3:
        dice.shuffle(lines)
    return lines


@pytest.mark.usefixtures("full_stops")
@pytest.mark.parametrize("seed", range(6))
def test_whatever_changes_no_stale_sentence_stays_supported_and_no_other_is_touched(notes, seed):
    dice, lines, query = random.Random(seed), FACTS, report_on(notes)
    for _ in range(4):
        lines, before = changed_at_random(dice, lines), query.report.draft
        fill(notes, file("notes.md", "\n\n".join(lines)))
        query = refreshed(query)
        quotes, after = quote_texts(query), query.report.draft
        standing = {quote for quote, text in quotes.items() if set(text.split("\n\n")) <= set(lines)}
        assert not [claim for claim in after.claims if claim.is_sound and not standing.issuperset(claim.cites)]
        unrelated = [c for c in before.claims if c.is_grounded and standing.issuperset(c.cites)]
        assert [claim for claim in after.claims if claim in unrelated] == unrelated
        known = {quotes[quote] for claim in before.claims for quote in claim.cites if claim.is_grounded}
        body = [claim for section in after.sections if section.id != SUMMARY_ID for claim in section.claims]
        assert not [c for c in body if not before.claim(c.id) and {quotes[quote] for quote in c.cites} <= known]
        assert after.open_questions == before.open_questions
        assert len(Citations(query, after)) == 1

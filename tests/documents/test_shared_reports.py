"""Sharing a report shares its text and cited passages, and no more of its files."""

import pytest
from django.contrib.messages import get_messages
from django.urls import reverse

from research.library.deleting import erase_collection
from research.models import Collection, StoredText
from research.refusal import Refused
from research.runs.steering.conversation import ask, work_in
from research.runs.steering.follow_ups import go_deeper, refresh
from research.runs.steering.instructions import instruct
from research.teams.membership import remove_member
from tests.api.conftest import Caller
from tests.documents.conftest import file, fill
from tests.documents.reading_room import PAPER, citation_path, downloaded, report_on, source_path
from tests.driving import work
from tests.teams.cast import client_of, new_team

SECRET = "The lowest bid was 41 million."


def with_an_uncited_page(query):
    """Added afterwards, as the stand-in model quotes all of so short a file."""
    source = query.sources.get(kind="file")
    source.page_starts.append(len(source.text.content) + 2)
    source.text = StoredText.keep(f"{source.text.content}\n\n{SECRET}")
    source.save()
    return query


@pytest.fixture
def team(owner, outsider, standins):
    return new_team(owner, editor=outsider)


@pytest.fixture
def report(collection, owner, team):
    query = with_an_uncited_page(report_on(collection, owner))
    query.shares.create(team=team, role="editor")
    return query


def share(collection, team):
    collection.team = team
    collection.save()


def test_a_teammate_gets_the_passage_only_until_the_collection_is_shared(report, collection, team, outsider):
    client, path = client_of(outsider), source_path(report)
    assert "34%" in client.get(citation_path(report)).text
    for asked in ("", "?page=3", "?at=9999", "?start=0&end=9999"):
        assert SECRET not in client.get(path + asked).text
    assert [client.get(path + rest).status_code for rest in ("original/", "pages/2/")] == [404, 404]
    share(collection, team)
    assert SECRET in client.get(f"{path}?page=3").text
    assert downloaded(client.get(f"{path}original/")) == PAPER


def test_the_notes_of_the_research_are_for_those_who_may_see_its_files(report, collection, team, owner, outsider):
    def sees_notes(user):
        client, path = client_of(user), report.get_absolute_url()
        return [
            'class="asked"' in client.get(path).text,
            'class="asked"' in client.get(f"{path}live/").text,
            'class="task"' in client.get(f"{path}activity/").text,
            any(pair["answer"] for pair in Caller(user)("get", f"/queries/{report.pk}")["qa_pairs"]),
        ]

    assert (sees_notes(owner), sees_notes(outsider)) == ([True] * 4, [False] * 4)
    share(collection, team)
    assert sees_notes(outsider) == [True] * 4


@pytest.mark.parametrize("is_shared", [False, True])
@pytest.mark.parametrize(
    "direct",
    [
        lambda query, user: instruct(query.pk, "What are the heat pump bids?", user),
        lambda query, user: go_deeper(query.pk, query.current_plan[0].id, user),
        lambda query, user: ask(query.pk, "Any new heat pump bids?", user),
    ],
)
def test_an_editors_research_reads_only_what_they_may_see(
    report, collection, team, outsider, standins, direct, is_shared
):
    fill(collection, file("bids.md", f"Our city has heat pump bids. {SECRET}"))
    if is_shared:
        share(collection, team)
    standins.model.calls.clear()
    direct(report, outsider)
    troubles = work(report).current_pass.progress.troubles
    assert any(SECRET in call.request.user for call in standins.model.calls) == is_shared
    assert any("not shared with the person" in trouble for trouble in troubles) != is_shared


def test_an_editor_is_answered_from_the_cited_passages_and_sees_only_such_answers(report, owner, outsider):
    for user in (owner, outsider):
        ask(report.pk, f"What did the pilot save, asks {user}?", user)
        work(report)
    (own,) = Caller(outsider)("get", f"/queries/{report.pk}/conversation")
    assert (own["number"], {sentence["state"] for sentence in own["sentences"]}) == (2, {"supported"})
    page = client_of(outsider).get(report.get_absolute_url()).text
    assert (f"asks {outsider}" in page, f"asks {owner}" in page) == (True, False)
    with pytest.raises(Refused, match="no cited answer"):
        work_in(report.pk, 1, outsider)


def test_an_editor_neither_starts_nor_steers_research_that_reads_more(report, owner, outsider):
    with pytest.raises(Refused, match="not been shared with you"):
        refresh(report.pk, outsider)
    instruct(report.pk, "Quote every ledger.", outsider)
    instruct(report.pk, "In full.", outsider)
    instruct(work(report).pk, "What about schools?", owner)
    assert report.passes.latest("pk").instructions == ["What about schools?"]
    with pytest.raises(Refused, match="not been shared with you"):
        instruct(report.pk, "Quote every ledger.", outsider)


@pytest.mark.parametrize("later", ["refresh", "exclude"])
def test_the_owners_later_research_does_not_take_up_an_editors_question(
    report, collection, team, owner, outsider, standins, later
):
    common = Collection.objects.create(name="Common", owner=owner, team=team)
    fill(common, file("tender.md", "Our city asked five firms for heat pump bids."))
    report.collections.add(common)
    instruct(report.pk, "What are the heat pump bids?", outsider)
    added = work(report).current_plan[-1].id
    assert report.qa_pairs.filter(section_id=added).exclude(facts=[]).exists()
    fill(collection, file("bids.md", f"Our city has heat pump bids. {SECRET}"))
    if later == "refresh":
        refresh(report.pk, owner)
    else:
        path = reverse("exclude_source", args=[report.pk, report.sources.get(url="tender.md").pk])
        (said,) = map(str, get_messages(client_of(owner).post(path).wsgi_request))
        assert "gets no new search" in said and "researched again" not in said
    researched = set()
    ended = work(report, until=lambda now: researched.update(i.section_id for i in now.current_pass.progress.inquiries))
    assert ended.current_pass.status == "complete"
    assert added not in researched
    assert researched or later == "exclude"


def test_someone_who_left_the_team_keeps_only_the_passages_even_once_it_is_deleted(collection, team, outsider):
    share(collection, team)
    query, client = with_an_uncited_page(report_on(collection, outsider)), client_of(outsider)
    remove_member(outsider.memberships.get())
    assert SECRET not in client.get(f"{source_path(query)}?page=3").text
    erase_collection(collection)
    assert SECRET not in client.get(f"{source_path(query)}?page=3").text
    assert "34%" in client.get(citation_path(query)).text

"""Sharing a report shares its text and cited passages, and no more of its files."""

import pytest

from research.library.deleting import erase_collection
from research.models import StoredText
from research.refusal import Refused
from research.runs.steering.follow_ups import go_deeper
from research.runs.steering.instructions import instruct
from research.teams.membership import remove_member
from tests.api.conftest import Caller
from tests.documents.reading_room import PAPER, citation_path, downloaded, report_on, source_path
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


@pytest.mark.parametrize(
    "direct",
    [
        lambda query, user: instruct(query.pk, "What do the ledgers say?", user),
        lambda query, user: go_deeper(query.pk, query.current_plan[0].id, user),
    ],
)
def test_an_editor_directs_research_only_in_documents_shared_with_them(report, collection, team, outsider, direct):
    with pytest.raises(Refused, match="not been shared with you"):
        direct(report, outsider)
    assert report.passes.count() == 1
    share(collection, team)
    direct(report, outsider)
    assert report.passes.count() == 2


def test_someone_who_left_the_team_keeps_only_the_passages_even_once_it_is_deleted(collection, team, outsider):
    share(collection, team)
    query, client = with_an_uncited_page(report_on(collection, outsider)), client_of(outsider)
    remove_member(outsider.memberships.get())
    assert SECRET not in client.get(f"{source_path(query)}?page=3").text
    erase_collection(collection)
    assert SECRET not in client.get(f"{source_path(query)}?page=3").text
    assert "34%" in client.get(citation_path(query)).text

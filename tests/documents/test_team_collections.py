"""A collection that was made for a team stays with the team."""

import pytest
from django.urls import reverse

from research.models import Collection
from research.teams import membership
from research.teams.links import create_link
from tests.documents.conftest import file, read_all
from tests.documents.reading_room import PAPER, cited_place, report_on, source_path
from tests.teams.cast import client_of, new_team


@pytest.fixture
def maker(outsider):
    return outsider


@pytest.fixture
def shared(owner, maker):
    return Collection.objects.create(name="Bids", owner=maker, team=new_team(owner, editor=maker))


def add_file(user, collection):
    client_of(user).post(reverse("collection_files", args=[collection.pk]), {"files": [file("paper.pdf", PAPER)]})
    read_all()


def take_private(user, collection):
    client_of(user).post(reverse("change_collection", args=[collection.pk]), {"name": "Bids", "team": ""})
    return Collection.objects.get().team is None


def published_file(query):
    link = create_link(query, files=True)
    return reverse("link_file", args=[link.token, query.report.number, cited_place(query).source_id])


def test_a_removed_maker_keeps_nothing_of_it(client, shared, owner, maker, standins):
    query = report_on(shared, maker)
    published, watched = published_file(query), f"/reports/{query.pk}/open/?source={cited_place(query).source_id}"
    paths = [shared.get_absolute_url(), f"{shared.get_absolute_url()}open/", f"{source_path(query)}original/", watched]
    assert [client_of(maker).get(path).status_code for path in (*paths, published)] == [200, 204, 200, 204, 200]
    membership.remove_member(maker.memberships.get())
    assert {client_of(maker).get(path).status_code for path in (*paths, published, published_file(query))} == {404}
    assert not take_private(maker, shared)
    assert client_of(owner).get(shared.get_absolute_url()).context["rights"].may_manage


def test_a_maker_who_is_made_a_viewer_only_views(shared, maker):
    membership.set_role(maker.memberships.get(), "viewer")
    add_file(maker, shared)
    assert (shared.uploads.count(), take_private(maker, shared)) == (0, False)


@pytest.mark.parametrize("holds_others_files", [False, True])
def test_a_maker_takes_back_or_publishes_only_their_own_files(
    client, shared, owner, maker, standins, holds_others_files
):
    add_file(owner if holds_others_files else maker, shared)
    assert client.get(published_file(report_on(shared, maker))).status_code == (404 if holds_others_files else 200)
    assert take_private(maker, shared) != holds_others_files


@pytest.mark.parametrize("holds_others_files", [False, True])
def test_deleting_the_team_gives_nobodys_files_to_a_colleague(shared, owner, maker, holds_others_files):
    add_file(owner if holds_others_files else maker, shared)
    membership.delete_team(shared.team)
    assert Collection.objects.get().owner == (owner if holds_others_files else maker)

from dataclasses import replace

import pytest
from asgiref.sync import sync_to_async
from django.contrib.auth.hashers import make_password
from django.contrib.sessions.models import Session
from django.utils import timezone

from research import events
from research.drafts.draft import Block, Draft, Section, Sentence, State
from research.models import Query, ShareLink, Source, StoredText, User
from research.refusal import Refused
from research.reports.history import add_revision
from research.teams import membership
from research.teams.links import create_link
from research.teams.sharing import revoke, share_with_team
from research.text.quotes import Place
from research.web.live.socket import CLOSED_TO_READER
from tests.driving import begin
from tests.teams.cast import client_of, new_team, socket_of

QUOTE = "Pumps cut the bill by a third."
SECRETS = {"files": "Salaries", "revisions": "Withdrawn claim", "comments": "Ask legal"}


@pytest.fixture
def query(owner, standins):
    """Its second revision quotes a file. The rest of the file, the first revision and a comment are private."""
    query = begin(owner)
    text = StoredText.keep(f"{QUOTE} Salaries are frozen.")
    source = query.sources.create(kind=Source.Kind.FILE, url="minutes.md", text=text)
    query.sources.create(kind=Source.Kind.FILE, url="uncited.md", text=StoredText.keep("Uncited"))
    cited = Sentence("s2", "Bills fall.", cites=(Place(source.pk, 0, len(QUOTE)).quote_id,), state=State.SUPPORTED)
    write(query, Sentence("s1", "Withdrawn claim."))
    write(query, replace(cited, author=owner.email))
    query.comments.create(
        sentence_id="s2", sentence_text="Withdrawn claim.", revision_number=1, author=owner, text="Ask legal"
    )
    return query


def write(query, sentence):
    add_revision(
        query, Draft((Section("costs", "Costs", (Block("b1", "paragraph", (sentence,)),)),)), "edit", author=query.owner
    )
    events.changed(query.pk)


def all_behind(link):
    paths = ["", "live/"]
    for number in range(4):
        paths += [f"revisions/{number}/{rest}" for rest in ("", "sentences/s1/", "sentences/s2/")]
        paths += [f"revisions/{number}/files/{source.pk}/" for source in Source.objects.all()]
    return "".join(client_of(None).get(link.get_absolute_url() + path).text for path in paths)


@pytest.mark.parametrize("allowed", [None, *SECRETS])
def test_a_link_shows_quotes_and_beyond_them_only_what_its_maker_allows(query, allowed):
    seen = all_behind(create_link(query, **({allowed: True} if allowed else {})))
    assert "Bills fall." in seen and QUOTE in seen
    assert [name for name, secret in SECRETS.items() if secret in seen] == ([allowed] if allowed else [])
    assert not [private for private in ("@example.com", "Uncited", str(query.pk)) if private in seen]


def test_a_link_stays_on_its_revision_unless_it_follows(query):
    pinned, following = create_link(query), create_link(query, follow=True)
    write(query, Sentence("s3", "Later work."))
    assert "Later work." not in all_behind(pinned)
    assert "Later work." in all_behind(following) and "Bills fall." not in all_behind(following)


def test_a_dead_link_answers_like_one_that_never_was(client, query):
    revoked, expired, of_deleted = create_link(query), create_link(query, days=1), create_link(query)
    assert client.get(expired.get_absolute_url()).status_code == 200
    revoke(query, revoked.pk)
    ShareLink.objects.filter(pk=expired.pk).update(expires=timezone.now())
    answers = [client.get(link.get_absolute_url()) for link in (revoked, expired, ShareLink())]
    Query.objects.update(deleted=timezone.now())
    answers.append(client.get(of_deleted.get_absolute_url()))
    assert {(answer.status_code, "lead anywhere" in answer.text) for answer in answers} == {(404, True)}


def test_a_links_address_goes_to_no_other_site_index_or_cache(client, query):
    headers = client.get(create_link(query).get_absolute_url()).headers
    assert headers["Referrer-Policy"] == "no-referrer"
    assert "noindex" in headers["X-Robots-Tag"] and "no-store" in headers["Cache-Control"]


@pytest.mark.parametrize("options", [{"revision": 9}, {"days": 0}, {"days": 10**12}, {"follow": True, "revision": 1}])
def test_a_link_that_makes_no_sense_is_refused(query, options):
    with pytest.raises(Refused):
        create_link(query, **options)


def test_before_the_first_draft_a_link_can_only_follow(client, owner, standins):
    query = begin(owner)
    with pytest.raises(Refused, match="follow the latest"):
        create_link(query)
    assert "no draft yet" in client.get(create_link(query, follow=True).get_absolute_url()).text


def test_the_dialog_makes_a_link_with_the_choices_given(signed_in, query):
    path = f"{query.get_absolute_url()}sharing/links/"
    assert "valid choice" in signed_in.post(path, {"shows": "9"}).text
    dialog = signed_in.post(path, {"shows": "1", "days": "7", "with_files": "on"}).text
    link = query.links.get()
    assert f"http://testserver{link.get_absolute_url()}" in dialog
    assert (link.revision.number, link.shows_files, link.shows_comments) == (1, True, False)
    assert (link.expires - timezone.now()).days == 6


@pytest.mark.django_db(transaction=True)
async def test_a_links_socket_gets_revisions_but_no_streamed_text_and_closes_when_revoked(query):
    link = await sync_to_async(create_link)(query, follow=True)
    socket = await socket_of(None, f"/ws{link.get_absolute_url()}")
    snapshot = await socket.receive_from(5)
    assert "Bills fall." in snapshot and not [secret for secret in SECRETS.values() if secret in snapshot]
    events.stream(query.pk, "plan/variant1", '"title": "Streamed"')
    await sync_to_async(write)(query, Sentence("s3", "Later work."))
    assert "Later work." in await socket.receive_from(5)
    await sync_to_async(revoke)(query, link.pk)
    assert (await socket.receive_output(5))["code"] == CLOSED_TO_READER
    await socket.disconnect()


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("ending", ["removed", "team deleted", "unshared"])
async def test_a_teammates_socket_closes_when_their_access_ends(query, owner, outsider, ending):
    team = new_team(owner, viewer=outsider)
    share = share_with_team(query, owner, team.pk)
    socket = await socket_of(outsider, f"/ws{query.get_absolute_url()}")
    assert "Bills fall." in await socket.receive_from(5)
    endings = {
        "removed": lambda: membership.remove_member(outsider.memberships.get()),
        "team deleted": lambda: membership.delete_team(team),
        "unshared": lambda: revoke(query, share.pk),
    }
    await sync_to_async(endings[ending])()
    assert (await socket.receive_output(5))["code"] == CLOSED_TO_READER
    await socket.disconnect()


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("ending", ["signed out", "expired", "new password", "account closed"])
async def test_a_socket_closes_when_its_session_ends(query, owner, ending):
    socket = await socket_of(owner, f"/ws{query.get_absolute_url()}")
    assert "Bills fall." in await socket.receive_from(5)
    endings = {
        "signed out": lambda: Session.objects.all().delete(),
        "expired": lambda: Session.objects.update(expire_date=timezone.now()),
        "new password": lambda: User.objects.update(password=make_password("another long password")),
        "account closed": lambda: User.objects.update(is_active=False),
    }
    await sync_to_async(endings[ending])()
    await sync_to_async(write)(query, Sentence("s3", "Later work."))
    assert (await socket.receive_output(5))["code"] == CLOSED_TO_READER
    await socket.disconnect()

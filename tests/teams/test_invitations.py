import re
import socket

import pytest
from django.contrib.auth import get_user
from django.utils import timezone

from research.models import Invitation, User
from research.refusal import Refused
from research.teams import invitations, membership
from tests.processes import PASSWORD
from tests.teams.cast import client_of, new_team, new_user

pytestmark = pytest.mark.django_db


@pytest.fixture
def team(owner):
    owner.is_admin = True
    owner.save()
    return new_team(owner)


def invite(client, team, email="new@example.com"):
    return client.post(f"/teams/{team.pk}/invitations/", {"email": email, "role": "editor"}, follow=True).text


def link_in(text):
    return re.search(r"/join/[\w-]+/", text)[0]


def test_the_first_link_creates_one_admin_and_ends_every_other(client):
    first, second = invitations.invite_first_admin(), invitations.invite_first_admin()
    racing = invitations.open_invitation(second.split("/")[2])
    client.post(first, {"email": "Admin@example.com", "password": PASSWORD})
    assert (get_user(client).email, get_user(client).is_admin) == ("admin@example.com", True)
    assert [client_of(None).get(path).status_code for path in (first, second)] == [404, 404]
    assert invitations.invite_first_admin() is None
    with pytest.raises(Refused):
        invitations.sign_up(racing, "late@example.com", PASSWORD)


def test_the_first_link_ends_when_the_command_line_makes_an_admin(client):
    path = invitations.invite_first_admin()
    new_user("admin", is_admin=True)
    assert client.get(path).status_code == 404


@pytest.mark.parametrize(
    ("email", "password", "reason"),
    [
        ("admin@example.com", "short", "too short"),
        ("admin@example.com", "1234567890", "too common"),
        ("admin@example.com", "admin@example.com", "too similar"),
        ("admin", PASSWORD, "valid email"),
        ("owner@example.com", PASSWORD, "has an account already"),
    ],
)
def test_a_refused_sign_up_says_why_and_leaves_the_link_working(client, owner, email, password, reason):
    path = invitations.invite_first_admin()
    assert reason in client.post(path, {"email": email, "password": password}).text
    assert (client.get(path).status_code, User.objects.count()) == (200, 1)


def test_without_mail_the_link_is_shown_once_and_admits_only_its_address(signed_in, team):
    path = link_in(invite(signed_in, team, "New@Example.com "))
    assert path not in signed_in.get(team.get_absolute_url()).text
    guest = client_of(None)
    guest.post(path, {"email": "someone.else@example.com", "password": PASSWORD})
    user = get_user(guest)
    assert (user.email, user.is_admin, user.memberships.get().role) == ("new@example.com", False, "editor")
    assert client_of(None).get(path).status_code == 404


def test_with_mail_the_link_is_sent_and_not_shown(signed_in, team, settings, mailoutbox):
    settings.SENDS_MAIL, settings.REDRAFT_URL = True, "https://redraft.example"
    assert "/join/" not in invite(signed_in, team)
    (mail,) = mailoutbox
    assert mail.to == ["new@example.com"] and "https://redraft.example/join/" in mail.body
    assert client_of(None).get(link_in(mail.body)).status_code == 200


def test_a_link_that_could_not_be_mailed_is_shown(signed_in, team, settings):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings.SENDS_MAIL, settings.EMAIL_BACKEND = True, "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = closed.getsockname()
        page = invite(signed_in, team)
    assert "could not be sent" in page and link_in(page)


def test_someone_with_an_account_must_sign_in_as_the_address_invited(owner, outsider, team):
    path = invitations.invite(owner, outsider.email, team)
    assert client_of(None).post(path, {"password": "a stolen account"}).url.startswith("/accounts/login/")
    assert "you are signed in as" in client_of(new_user("other")).post(path).text
    assert team.memberships.count() == 1
    client_of(outsider).post(path)
    assert outsider.memberships.get().role == "viewer"


def test_a_link_ends_by_time_by_withdrawal_and_by_a_newer_one(signed_in, owner, team):
    expired, withdrawn, replaced, newer = (invitations.invite(owner, f"{name}@example.com", team) for name in "abcc")
    signed_in.post(f"/teams/{team.pk}/invitations/{Invitation.objects.get(email='b@example.com').pk}/withdraw/")
    Invitation.objects.filter(email="a@example.com").update(expires=timezone.now())
    answers = [client_of(None).get(path).status_code for path in (expired, withdrawn, replaced, newer)]
    assert answers == [404, 404, 404, 200]


def test_a_removed_owner_cannot_come_back_by_their_own_invitation(client, outsider, team):
    member = team.memberships.create(user=outsider, role="owner")
    invitations.choose_inviters("by_link")
    path = invitations.invite(outsider, "second.self@example.com", team, "owner")
    membership.remove_member(member)
    assert client.get(path).status_code == 404


def test_a_member_is_not_invited_again(signed_in, owner, team):
    assert "is in this team already" in invite(signed_in, team, owner.email)


def test_an_admin_invites_someone_to_no_team(client):
    page = client_of(new_user("admin", is_admin=True)).post("/invitations/", {"email": "solo@example.com"}, follow=True)
    client.post(link_in(page.text), {"password": PASSWORD})
    assert (get_user(client).is_admin, get_user(client).memberships.count()) == (False, 0)


def test_a_sender_that_cannot_be_written_fails_the_mail_and_not_the_page(owner, team, settings):
    settings.SENDS_MAIL, settings.DEFAULT_FROM_EMAIL = True, "redraft@example.com\nBcc: other@example.com"
    assert not invitations.mail_invitation(owner, "editor@example.com", team, "http://testserver/join/a/")


@pytest.mark.parametrize(
    ("inviters", "mail", "outcome"),
    [
        (None, "none", "refused"),
        (None, "works", "refused"),
        ("by_mail", "none", "refused"),
        ("by_mail", "fails", "refused"),
        ("by_mail", "works", "mailed"),
        ("by_link", "none", "shown"),
    ],
)
def test_the_admin_decides_who_may_bring_in_new_people(signed_in, team, outsider, settings, inviters, mail, outcome):
    if inviters:
        signed_in.post("/invitations/policy/", {"inviters": inviters})
    settings.SENDS_MAIL = mail != "none"
    if mail == "fails":
        settings.DEFAULT_FROM_EMAIL = "not\nan address"
    page = invite(client_of(outsider), new_team(outsider), "colleague@example.com")
    assert ("/join/" in page, Invitation.objects.exists()) == (outcome == "shown", outcome != "refused")
    assert ("an admin" in page) == (outcome == "refused")


def test_anyone_invites_an_existing_account_by_a_link_that_never_opens_one(client, owner, outsider):
    path = link_in(invite(client_of(owner), new_team(owner), outsider.email))
    outsider.delete()
    assert "cannot open an account" in client.post(path, {"password": PASSWORD}).text
    assert User.objects.count() == 1


def test_a_stricter_rule_holds_for_links_that_are_out_already(client, outsider):
    invitations.choose_inviters("by_link")
    path = invitations.invite(outsider, "colleague@example.com", new_team(outsider))
    invitations.choose_inviters("admins")
    assert "cannot open an account" in client.post(path, {"password": PASSWORD}).text

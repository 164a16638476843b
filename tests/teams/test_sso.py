import runpy
from io import StringIO
from urllib.parse import parse_qs, urlsplit

import pytest
from allauth.socialaccount.models import SocialAccount
from django.contrib.auth import get_user
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.test import Client

from research.models import Invitation, LogEntry, User
from research.operations.sso_diagnosis import try_sso
from research.teams.accounts import password_path
from research.teams.invitations import invite, invite_first_admin
from research.teams.tokens import issue_token, user_for_token
from research.web.accounts.provider import Protocol
from tests.processes import PASSWORD, ROOT
from tests.teams.cast import client_of, new_team, new_user

LOGIN = "/accounts/login/"


def who(client):
    request = type("Request", (), {"session": client.session})
    return getattr(get_user(request), "email", None)


def read_settings(monkeypatch, **variables):
    for name, value in variables.items():
        monkeypatch.setenv(f"REDRAFT_{name}", value)
    return runpy.run_path(ROOT / "config/sso.py")


@pytest.fixture
def no_passwords(sso, settings, monkeypatch):
    def turn_off():
        read = read_settings(monkeypatch, OIDC_ISSUER=sso.issuer, OIDC_CLIENT_ID="redraft", PASSWORDS="off")
        for name in ("REDRAFT_PASSWORDS", "AUTHENTICATION_BACKENDS"):
            setattr(settings, name, read[name])

    return turn_off


@pytest.mark.parametrize("claims", [{}, {"email_verified": "true"}])
def test_a_verified_address_joins_its_account_and_goes_on_to_the_page_it_wanted(sso, client, owner, claims):
    assert "/accounts/sso/?next=%2Flibrary%2F" in client.get("/library/", follow=True).text
    page = sso.sign_in(client, "Owner@Example.com", start="/accounts/sso/?next=/library/", **claims)
    assert (who(client), page.request["PATH_INFO"], User.objects.count()) == (owner.email, "/library/", 1)
    assert client.session.get_expiry_age() <= 12 * 3600
    assert SocialAccount.objects.get().extra_data.keys() == {"issuer", "client"}
    assert {"sso_linked", "signed_in"} <= set(LogEntry.objects.values_list("action", flat=True))


@pytest.mark.parametrize(
    ("email", "verified"),
    [
        *(("kim@example.com", flag) for flag in (False, "false", None, "", 0)),
        *((email, True) for email in (None, "", "kim", ["kim@example.com"], "\N{KELVIN SIGN}im@example.com")),
    ],
)
def test_no_other_address_joins_an_account_or_opens_one(sso, client, settings, email, verified):
    settings.REDRAFT_OIDC_DOMAINS = ("example.com",)
    kim = new_user("kim")
    assert "no verified email" in sso.sign_in(client, email, email_verified=verified).text
    assert (who(client), SocialAccount.objects.count()) == (None, 0)
    assert User.objects.get().password == kim.password


def test_entras_claim_counts_as_verified(sso, client, owner):
    sso.sign_in(client, owner.email, email_verified=None, id_token={"email": "other@example.com", "xms_edov": True})
    assert who(client) is None
    sso.sign_in(client, owner.email, email_verified=None, id_token={"email": owner.email, "xms_edov": True})
    assert who(client) == owner.email


@pytest.mark.parametrize("wrong", [{"iss": "https://other.example"}, {"aud": "another client"}, {"exp": 1}])
def test_an_id_token_for_another_place_or_time_is_refused(sso, client, owner, wrong):
    assert "provider failed" in sso.sign_in(client, owner.email, id_token=wrong).text
    assert who(client) is None


def test_user_info_about_someone_else_is_refused(sso, client, owner, monkeypatch):
    about = {"sub": "2", "email": owner.email, "email_verified": True}
    monkeypatch.setattr(Protocol, "_fetch_user_info", lambda *arguments: about)
    assert "provider failed" in sso.sign_in(client, "other@example.com").text
    assert who(client) is None


def test_joining_shuts_out_whoever_held_the_address_before(sso, client, owner):
    earlier, token = client_of(owner), issue_token(owner, "earlier")
    assert "password and API tokens have ended" in sso.sign_in(client, owner.email).text
    assert (who(client), who(earlier), user_for_token(token)) == (owner.email, None, None)
    assert not User.objects.get().has_usable_password()


def test_someone_who_is_signed_in_already_keeps_password_and_tokens(sso, signed_in, owner):
    token = issue_token(owner, "mine")
    sso.sign_in(signed_in, owner.email)
    assert (who(signed_in), user_for_token(token)) == (owner.email, owner)
    assert User.objects.get().check_password(PASSWORD)


def test_an_identity_never_joins_the_account_that_happens_to_be_signed_in(sso, signed_in, outsider):
    sso.sign_in(signed_in, outsider.email, start="/accounts/sso/?process=connect")
    assert who(signed_in) == SocialAccount.objects.get().user.email == outsider.email


def test_without_domains_a_stranger_needs_an_invitation(sso, client):
    assert "has no account here" in sso.sign_in(client, "new@example.com").text
    assert LogEntry.objects.get(action="sign_in_failed").actor == "new@example.com"
    invite(new_user("admin", is_admin=True), "new@example.com")
    sso.sign_in(client, "new@example.com")
    assert (who(client), Invitation.objects.count()) == ("new@example.com", 0)


def test_an_allowed_domain_opens_plain_accounts_and_shuts_out_every_other(sso, settings, owner):
    settings.REDRAFT_OIDC_DOMAINS = ("acme.example",)
    for email in ("a@eu.acme.example", "a@notacme.example", '"a@acme.example"@example.com', owner.email):
        assert "not in a domain" in sso.sign_in(Client(), email).text
    sso.sign_in(client := Client(), "a@ACME.example")
    assert who(client) == "a@acme.example"
    assert not User.objects.filter(is_admin=True).exists()
    settings.REDRAFT_OIDC_DOMAINS = ("example.com",)
    assert "not in a domain" in sso.sign_in(Client(), "a@acme.example").text


def test_a_disabled_account_stays_shut_whether_linked_or_not(sso, client, owner, outsider):
    sso.sign_in(Client(), owner.email, "1")
    User.objects.update(is_active=False)
    assert "disabled" in sso.sign_in(client, owner.email, "1").text
    assert "disabled" in sso.sign_in(client, outsider.email, "2").text
    assert (who(client), SocialAccount.objects.count()) == (None, 1)


def test_an_address_given_to_a_newcomer_opens_the_old_account_only_once_it_is_unlinked(sso, client, owner):
    sso.sign_in(Client(), owner.email, "leaver")
    assert "another identity" in sso.sign_in(client, owner.email, "newcomer").text
    assert who(client) is None
    call_command("adduser", owner.email, "--unlink", stdout=StringIO())
    sso.sign_in(client, owner.email, "newcomer")
    assert who(client) == owner.email


def test_the_account_follows_a_new_address_but_never_takes_anothers(sso, owner, outsider):
    for email in (owner.email, "married@example.com", outsider.email):
        sso.sign_in(client := Client(), email)
    assert who(client) == User.objects.get(pk=owner.pk).email == "married@example.com"


def test_another_issuers_subject_is_another_person(sso, settings, owner, outsider):
    sso.sign_in(Client(), owner.email, "1")
    settings.REDRAFT_OIDC_ISSUER = sso.issuer.replace("127.0.0.1", "localhost")
    for subject, user in (("1", outsider), ("2", owner)):
        sso.sign_in(client := Client(), user.email, subject)
        assert who(client) == user.email


def test_an_answer_works_once_and_only_in_the_browser_that_asked(sso, client, owner):
    sso.knows("1", owner.email)
    answer = sso.answer(client, "1", "/accounts/sso/?next=https://other.example/")
    assert "another browser" in Client().get(answer, follow=True).text
    assert client.get(answer)["Location"] == "/"
    client.logout()
    client.get(answer)
    assert who(client) is None


def test_the_request_uses_pkce_and_the_address_that_people_use(sso, client, settings):
    settings.REDRAFT_URL = "https://redraft.example.com"
    asked = parse_qs(urlsplit(client.get("/accounts/sso/")["Location"]).query)
    assert asked["redirect_uri"] == ["https://redraft.example.com/accounts/sso/callback/"]
    assert asked["code_challenge_method"] == ["S256"]


def test_each_failure_is_explained_on_the_sign_in_page(sso, client, owner, settings, caplog):
    [state] = parse_qs(urlsplit(client.get("/accounts/sso/")["Location"]).query)["state"]
    denied = client.get("/accounts/sso/callback/", {"state": state, "error": "access_denied"}, follow=True)
    assert "cancelled or refused" in denied.text
    settings.REDRAFT_OIDC_CLIENT_SECRET = "wrong"
    assert "provider failed" in sso.sign_in(client, owner.email).text
    assert "invalid_client" in caplog.text
    assert try_sso().is_fine
    settings.REDRAFT_OIDC_ISSUER += "/nowhere"
    assert "provider failed" in client.get("/accounts/sso/", follow=True).text
    assert not try_sso().is_fine
    settings.REDRAFT_OIDC_ISSUER = ""
    assert "not set up" in client.get("/accounts/sso/", follow=True).text
    assert "Sign in with" not in client.get(LOGIN).text


def test_with_passwords_off_no_password_reset_link_or_earlier_session_lets_anyone_in(no_passwords, sso, client, owner):
    earlier, reset = client_of(owner), password_path(owner)
    no_passwords()
    assert 'type="password"' not in client.get(LOGIN).text
    assert "turned off" in client.post(LOGIN, {"login": owner.email, "password": PASSWORD}, follow=True).text
    assert client.get(reset)["Location"] == client.get("/accounts/password/reset/")["Location"] == LOGIN
    assert who(client) is who(earlier) is None
    assert "Change password" not in sso.sign_in(client, owner.email).text
    client.post("/accounts/password/set/", {"password1": PASSWORD, "password2": PASSWORD})
    assert who(client) == owner.email
    assert not User.objects.get().has_usable_password()
    call_command("adduser", "new@example.com", stdout=(printed := StringIO()))
    assert LOGIN in printed.getvalue()


def test_with_passwords_off_an_invitation_leads_through_the_provider_into_the_team(no_passwords, sso, client):
    team = new_team(admin := new_user("admin", is_admin=True))
    link = invite(admin, "new@example.com", team)
    no_passwords()
    assert 'type="password"' not in client.post(link, {"password": PASSWORD}).text
    assert User.objects.count() == 1
    assert "/accounts/sso/?next=%2Fjoin%2F" in client.get(link).text
    sso.sign_in(client, "new@example.com")
    client.post(link)
    assert team.memberships.filter(user__email="new@example.com").exists()


def test_only_the_browser_with_the_printed_link_becomes_the_first_admin(no_passwords, sso, settings):
    settings.REDRAFT_OIDC_DOMAINS = ("example.com",)
    no_passwords()
    link, holder, late = invite_first_admin(), Client(), Client()
    holder.get(link), late.get(link)
    for client, name in ((Client(), "early"), (holder, "holder"), (late, "late")):
        sso.sign_in(client, f"{name}@example.com", name)
    assert User.objects.get(is_admin=True).email == "holder@example.com"


@pytest.mark.parametrize(
    ("variables", "named"),
    [
        ({"OIDC_ISSUER": "http://login.example.com", "OIDC_CLIENT_ID": "a"}, "with https"),
        ({"OIDC_ISSUER": "http://localhost.example.com", "OIDC_CLIENT_ID": "a"}, "with https"),
        ({"OIDC_ISSUER": "https://login.example.com"}, "Set both"),
        ({"OIDC_DOMAINS": "*.example.com"}, "in full"),
        ({"PASSWORDS": "of"}, "on or off"),
        ({"PASSWORDS": "off"}, "nobody could sign in"),
    ],
)
def test_a_wrong_setting_stops_the_start(monkeypatch, variables, named):
    with pytest.raises(ImproperlyConfigured, match=named):
        read_settings(monkeypatch, **variables)


def test_settings_are_taken_as_people_write_them(monkeypatch):
    issuer = "https://login.example.com/realms/a/.well-known/openid-configuration"
    read = read_settings(monkeypatch, OIDC_ISSUER=issuer, OIDC_CLIENT_ID="a", OIDC_DOMAINS="@Example.com, b.example")
    assert read["REDRAFT_OIDC_ISSUER"] == "https://login.example.com/realms/a"
    assert read["REDRAFT_OIDC_DOMAINS"] == ("example.com", "b.example")
    assert read["REDRAFT_OIDC_NAME"] == "login.example.com"

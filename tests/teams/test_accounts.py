import re
import socket
from io import StringIO

import pytest
from django.contrib.auth import get_user
from django.core.management import CommandError, call_command

from config.cache import SharedLimitsCache
from research.models import ApiToken, User
from research.teams.tokens import issue_token, user_for_token
from tests.processes import PASSWORD, Redis
from tests.teams.cast import client_of

pytestmark = pytest.mark.django_db
NEW_PASSWORD = " another long one "


def adduser(*arguments):
    call_command("adduser", *arguments, stdout=(out := StringIO()))
    return out.getvalue()


def sign_in(client, email="owner@example.com", password=PASSWORD):
    return client.post("/accounts/login/", {"login": email, "password": password})


def set_password_by_link(client, text):
    form = client.get(re.search(r"/accounts/password/reset/key/\S+", text)[0], follow=True)
    return client.post(form.request["PATH_INFO"], {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD})


def test_an_address_signs_in_however_it_is_typed(client, owner):
    sign_in(client, " Owner@Example.com ")
    assert get_user(client) == owner


def test_after_five_wrong_passwords_even_the_right_one_must_wait(client, owner):
    for _ in range(5):
        sign_in(client, password="wrong")
    assert "Too many failed" in sign_in(client).text
    assert get_user(client).is_anonymous


def test_processes_count_attempts_together_and_alone_while_redis_is_down(tmp_path):
    redis = Redis(tmp_path)
    try:
        one, other = SharedLimitsCache(redis.url, {}), SharedLimitsCache(redis.url, {})
        one.set("allauth:rl:login", [1.0])
        one.set("parts", "html")
        one.clear()  # forgets all that is in this process
        assert (other.get("allauth:rl:login"), other.get("parts")) == ([1.0], None)
    finally:
        redis.kill()
    one.set("allauth:rl:login", [2.0])
    assert one.get("allauth:rl:login") == [2.0]


def test_nobody_signs_up_uninvited(client):
    response = client.post("/accounts/signup/", {"email": "stranger@example.com", "password1": PASSWORD})
    assert "By invitation only" in response.text
    assert not User.objects.exists()


def test_changing_the_password_signs_out_other_browsers(signed_in, owner):
    elsewhere = client_of(owner)
    change = {"oldpassword": PASSWORD, "password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
    signed_in.post("/accounts/password/change/", change)
    assert User.objects.get().check_password(NEW_PASSWORD)
    assert (get_user(signed_in), get_user(elsewhere).is_anonymous) == (owner, True)


def test_a_reset_is_mailed_with_the_installations_own_address(client, owner, settings, mailoutbox):
    settings.ALLOWED_HOSTS = ["*"]
    for email in ("nobody@example.com", owner.email):
        assert client.post("/accounts/password/reset/", {"email": email}, HTTP_HOST="other.example").status_code == 302
    (mail,) = mailoutbox
    assert "http://127.0.0.1:8000/" in mail.body and "other.example" not in mail.body
    set_password_by_link(client, mail.body)
    assert User.objects.get().check_password(NEW_PASSWORD)


def test_a_mail_server_that_is_down_does_not_give_an_account_away(client, owner, settings, caplog):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = closed.getsockname()
        assert client.post("/accounts/password/reset/", {"email": owner.email}).status_code == 302
    assert "EMAIL_URL" in caplog.text


def test_without_mail_the_reset_page_names_the_command(client):
    assert "redraft adduser" in client.get("/accounts/password/reset/").text


def test_adduser_prints_a_link_that_sets_the_password_once(client):
    printed = adduser(" Editor@Example.com")
    set_password_by_link(client, printed)
    user = User.objects.get()
    assert (user.email, user.is_admin, get_user(client)) == ("editor@example.com", False, user)
    assert "has been used" in set_password_by_link(client_of(None), printed).text


def test_adduser_prints_only_a_token_for_a_new_account_and_an_old_one(owner):
    for email in ("new@example.com", owner.email):
        (token,) = adduser(email, "--token").splitlines()
        assert user_for_token(token).email == email
    assert User.objects.get(pk=owner.pk).check_password(PASSWORD)


def test_adduser_grants_admin_rights_and_never_takes_them(owner):
    adduser(owner.email, "--admin")
    adduser(owner.email)
    assert User.objects.get().is_admin


@pytest.mark.parametrize("email", ["", "owner", "a b@example.com", "a" * 250 + "@example.com"])
def test_adduser_refuses_what_is_no_address(email):
    with pytest.raises(CommandError, match="not an email address"):
        adduser(email)


def test_a_token_is_shown_once_stored_hashed_and_revocable(signed_in, owner):
    secret = re.search(
        r'value="(redraft_[^"]+)"', signed_in.post("/accounts/tokens/", {"name": "cron"}, follow=True).text
    )[1]
    assert user_for_token(secret) == owner
    assert secret not in signed_in.get("/accounts/tokens/").text + str(ApiToken.objects.values().get())
    signed_in.post(f"/accounts/tokens/{ApiToken.objects.get().pk}/revoke/")
    assert user_for_token(secret) is None


def test_a_closed_account_or_a_mangled_token_opens_nothing(owner):
    secret = issue_token(owner, "cron")
    assert [user_for_token(text) for text in ("", secret[:-1], "\0\udc80")] == [None] * 3
    User.objects.update(is_active=False)
    assert user_for_token(secret) is None


def test_reloading_the_page_of_a_new_token_makes_no_second(signed_in, outsider):
    made = signed_in.post("/accounts/tokens/", {"name": "cron"})
    assert made.status_code == 302
    other = client_of(outsider)
    other.cookies["new_token"] = made.cookies["new_token"].value
    pages = [client.get(made.url).text for client in (other, signed_in, signed_in)]
    assert (['value="redraft_' in page for page in pages], ApiToken.objects.count()) == ([False, True, False], 1)


@pytest.mark.parametrize("how", ["reset", "change"])
def test_a_new_password_ends_sessions_and_tokens(signed_in, owner, outsider, how):
    elsewhere, own, anothers = client_of(owner), issue_token(owner, "cron"), issue_token(outsider, "cron")
    if how == "reset":
        set_password_by_link(client_of(None), adduser(owner.email))
    else:
        change = {"oldpassword": PASSWORD, "password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
        signed_in.post("/accounts/password/change/", change)
    assert (get_user(elsewhere).is_anonymous, user_for_token(own), user_for_token(anothers)) == (True, None, outsider)


def test_a_first_password_leaves_the_token_that_came_with_the_account(client):
    token = adduser("new@example.com", "--token").strip()
    set_password_by_link(client, adduser("new@example.com"))
    assert user_for_token(token) == get_user(client)

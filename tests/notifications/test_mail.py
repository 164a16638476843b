"""Against aiosmtpd, which takes mail only over TLS and after signing in."""

import runpy

import environ
import pytest

from research.models import Delivery, Query
from research.operations.diagnosis import try_mail
from research.teams.approval import approve
from research.teams.membership import remove_member
from tests.driving import QUESTION, TITLE, research
from tests.notifications.receivers import deliver, mail_server
from tests.notifications.test_telling import comment
from tests.processes import ROOT
from tests.teams.cast import client_of

BOTH = pytest.mark.parametrize("mailbox", ["smtp+tls", "smtp+ssl"], indirect=True)


@pytest.fixture
def mailbox(request, settings, tmp_path, monkeypatch):
    with mail_server(getattr(request, "param", "smtp+tls"), tmp_path) as mailbox:
        monkeypatch.setenv("SSL_CERT_FILE", str(mailbox.certificate))
        for name, value in environ.Env.email_url_config(mailbox.url).items():
            setattr(settings, name, value)
        settings.SENDS_MAIL, settings.REDRAFT_URL = True, "https://redraft.example"
        yield mailbox


@pytest.mark.parametrize(
    ("url", "security"),
    [
        ("smtps://ann:p%40ss@mail.example:465", "EMAIL_USE_SSL"),
        ("smtps://mail.example:465/", "EMAIL_USE_SSL"),
        ("smtps://ann:465@mail.example:587", "EMAIL_USE_TLS"),
        ("smtps://mail.example:4650", "EMAIL_USE_TLS"),
        ("smtp+tls://mail.example:465", "EMAIL_USE_TLS"),
    ],
)
def test_smtps_begins_with_tls_on_the_port_that_expects_it(monkeypatch, url, security):
    monkeypatch.setenv("EMAIL_URL", url)
    chosen = runpy.run_path(str(ROOT / "config/accounts.py"))
    assert [name for name in chosen if name.startswith("EMAIL_USE_")] == [security]


@BOTH
def test_a_finished_run_is_mailed_once_with_a_link_and_none_of_the_models_words(mailbox, owner, standins):
    query = research(owner)
    deliver()
    deliver(skip_waits=True)
    [mail] = mailbox.mails
    assert (mail["To"], mail["Subject"].strip()) == (owner.email, f"“{QUESTION}” is ready")
    assert f"https://redraft.example{query.get_absolute_url()}\n" in mail.get_content()
    assert TITLE not in mail.get_content()
    assert try_mail().is_fine


@BOTH
def test_invitations_and_password_resets_go_the_same_way(mailbox, owner, client):
    owner.is_admin = True
    owner.save()
    client_of(owner).post("/invitations/", {"email": "new@example.com"})
    client.post("/accounts/password/reset/", {"email": owner.email})
    assert [mail["To"] for mail in mailbox.mails] == ["new@example.com", owner.email]


@BOTH
def test_nothing_goes_to_a_server_whose_certificate_is_not_trusted(shared, mailbox, owner, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    comment(shared, owner, "@viewer look")
    deliver()
    assert (mailbox.mails, Delivery.objects.get().state) == ([], "pending")
    assert "certificate verify failed" in try_mail().message


def test_a_wrong_password_is_reported_and_the_mail_follows_once_it_is_mended(shared, mailbox, viewer, owner, settings):
    settings.EMAIL_HOST_PASSWORD = "mistyped"
    comment(shared, owner, "@viewer look")
    deliver()
    assert "could not be sent" in client_of(viewer).get("/notifications/settings/").text
    assert not try_mail().is_fine
    settings.EMAIL_HOST_PASSWORD = "p@ss"
    deliver(skip_waits=True)
    assert len(mailbox.mails) == 1


@pytest.mark.parametrize(("refusal", "state"), [("451 Try later", "delivered"), ("550 No such user", "failed")])
def test_only_a_passing_refusal_is_tried_again(shared, mailbox, owner, refusal, state):
    mailbox.refusals.append(refusal)
    comment(shared, owner, "@viewer look")
    deliver()
    deliver(skip_waits=True)
    assert Delivery.objects.get().state == state


def test_peoples_words_stay_text_in_the_readers_language(shared, mailbox, owner, viewer):
    client_of(viewer).post("/language/", {"language": "ja"})
    Query.objects.update(question="R&D <b>\r\nBcc: other@example.com %(who)s")
    comment(shared, owner, "@viewer 5 < 7 & 日本語")
    deliver()
    [mail] = mailbox.mails
    assert "「R&D <b> Bcc: other@example.com %(who)s」" in mail["Subject"]
    assert mail["Bcc"] is None
    assert "5 < 7 & 日本語" in mail.get_content()


def test_no_mail_goes_to_someone_who_declined_it(shared, mailbox, owner, viewer):
    client_of(viewer).post("/notifications/mail/", {"mailed": ["comment.mentioned"]})
    approve(shared.report, owner)
    deliver()
    assert [mail["To"] for mail in mailbox.mails] == ["editor@example.com"]
    assert viewer.notifications.count() == 1


def test_waiting_mail_is_dropped_for_those_removed_or_disabled_since(shared, mailbox, owner, editor, viewer, team):
    approve(shared.report, owner)
    assert Delivery.objects.count() == 2
    remove_member(team.memberships.get(user=viewer))
    editor.is_active = False
    editor.save()
    deliver()
    assert (mailbox.mails, Delivery.objects.count()) == ([], 0)

"""A notification as a mail, in plain text and in its reader's language."""

import logging
from email.utils import parseaddr
from smtplib import SMTPRecipientsRefused

from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation

from research.automation.undelivered import Undelivered
from research.connections import release_connection
from research.models import Delivery, Notification
from research.notifications.inbox import mail_choice_of
from research.notifications.wording import headline, outside_detail, outside_name
from research.teams.addresses import full_url
from research.text.messages import Message

log = logging.getLogger(__name__)
_NOT_TAKEN = Message(
    "mail_not_taken", "The mail server did not take it. An admin can find out why with `redraft doctor`."
)
_NO_SUCH_ADDRESS = Message("mail_address_refused", "The mail server refused your address.")


def send_mail(delivery: Delivery) -> None:
    assert delivery.notification
    if not settings.SENDS_MAIL:  # this worker was started without the web process's EMAIL_URL
        log.warning("A notification could not be mailed, as this process has no EMAIL_URL.")
        raise Undelivered(_NOT_TAKEN)
    try:
        mail = _compose(delivery.notification, str(delivery.pk))
        release_connection()
        mail.send()
    except (OSError, ValueError) as error:  # the second for a sender or password that cannot be sent
        log.warning("A notification could not be mailed. Check EMAIL_URL and EMAIL_FROM. %s", error)
        if isinstance(error, SMTPRecipientsRefused) and all(code >= 500 for code, _ in error.recipients.values()):
            raise Undelivered(_NO_SUCH_ADDRESS, is_final=True) from error
        raise Undelivered(_NOT_TAKEN) from error


def _compose(notification: Notification, mail_id: str) -> EmailMessage:
    with translation.override(mail_choice_of(notification.user).language or settings.LANGUAGE_CODE):
        subject = headline(notification, outside_name(notification.query))
        context = {
            "headline": subject,
            "detail": outside_detail(notification),
            "url": full_url(notification.get_absolute_url()),
            "choices_url": full_url(reverse("notification_settings")),
        }
        text = render_to_string("notifications/mail.txt", context)
    # The same id at every try, so that a mailbox can drop a repeat. The other headers ward off out-of-office replies.
    headers = {
        "Message-ID": f"<{mail_id}@{parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition('@')[2]}>",
        "Auto-Submitted": "auto-generated",
        "X-Auto-Response-Suppress": "All",
    }
    return EmailMessage(subject, text, to=[notification.user.email], headers=headers)

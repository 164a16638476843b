"""A notification in words, in the language that is active."""

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from research.models import Notification, Query, Status
from research.models.notifications import Event
from research.text.messages import render

_LONGEST_NAME = 120


def outside_name(query: Query) -> str:
    """What a person typed. The model's title can draw on a file, of which nothing may leave the machine."""
    return Truncator(" ".join((query.title or query.question).split())).chars(_LONGEST_NAME)


def outside_detail(notification: Notification) -> str:
    """A run's own error stays in the app, as it can name a file."""
    if notification.comment:
        return notification.comment.text
    return render(notification.reason, _) if notification.event == Event.UNCHECKED else ""


def headline(notification: Notification, name: str) -> str:
    who = notification.actor or _("A former member")
    return _wording(notification) % {"name": name, "who": who, "number": notification.revision}


def _wording(notification: Notification) -> str:
    of_events: dict[str, str] = {
        Event.SHARED: _("%(who)s shared “%(name)s”"),
        Event.MENTIONED: _("%(who)s mentioned you in “%(name)s”"),
        Event.REPLIED: _("%(who)s replied in “%(name)s”"),
        Event.APPROVED: _("%(who)s approved revision %(number)s of “%(name)s”"),
        Event.CHANGED: _("“%(name)s” has changed"),
        Event.UNCHECKED: _("The watch on “%(name)s” needs your attention"),
    }
    of_statuses: dict[str, str] = {
        Status.COMPLETE: _("“%(name)s” is ready"),
        Status.PARTIAL: _("“%(name)s” is ready, in part"),
        Status.FAILED: _("Research on “%(name)s” failed"),
        Status.NO_EVIDENCE: _("Research on “%(name)s” found no evidence"),
        Status.WAITING: _("The plan for “%(name)s” waits for your review"),
        Status.PAUSED: _("Research on “%(name)s” is paused"),
    }
    return of_events.get(notification.event) or of_statuses[notification.status]

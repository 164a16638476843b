"""Rename and star."""

from uuid import UUID

from django.utils.translation import gettext as _

from research.engine.status import locked
from research.models import Star, User
from research.refusal import Refused
from research.reports.search_text import update_search_text
from research.text.words import printable_line

LONGEST_TITLE = 300


def rename(query_id: UUID, title: str) -> None:
    """An empty title brings back the planned one, or else the question."""
    title = printable_line(title)
    if len(title) > LONGEST_TITLE:
        raise Refused(
            _("The name has %(length)d characters, and the most is %(most)d. Shorten it.")
            % {"length": len(title), "most": LONGEST_TITLE}
        )
    with locked(query_id) as query:
        query.title = title
        query.save(update_fields=["title"])
        update_search_text(query)


def set_star(query_id: UUID, user: User, starred: bool) -> None:
    if starred:
        Star.objects.get_or_create(query_id=query_id, user=user)
    else:
        Star.objects.filter(query_id=query_id, user=user).delete()

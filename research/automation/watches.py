"""Sets a watch on a report, and starts its refreshes."""

import logging
from contextlib import suppress
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from research.access import owns
from research.audit import Action, Via, acting, record
from research.connections import DATABASE_DOWN
from research.engine.advancing import own_error
from research.engine.status import locked
from research.models import Query, User, Watch
from research.models.notifications import Event
from research.models.queries import UNDER_WAY
from research.notifications.telling import tell
from research.refusal import Refused
from research.runs.starting import Caps, expect_usable
from research.runs.steering.follow_ups import refresh
from research.text.messages import Message, joined

log = logging.getLogger(__name__)
USUAL_TOKENS = 200_000
_NOT_STARTED = Message("watch_not_started", "The refresh could not start.")


def watch_on(query: Query) -> Watch | None:
    return Watch.objects.filter(query=query).select_related("owner").first()


def set_watch(
    query_id: UUID, owner: User, every: str, max_tokens: int = USUAL_TOKENS, max_cost: float | None = None
) -> Watch:
    """Changing only the cap leaves the next refresh where it was."""
    expect_usable(Caps(max_tokens, max_cost))
    with locked(query_id) as query:
        if not query.report_id:
            raise Refused(_("There is no finished report to watch yet. Wait for the research to end."))
        watch = watch_on(query) or Watch(query=query)
        if watch.every != every:
            watch.every, watch.since = every, timezone.now()
            watch.due = watch.turn_after(watch.since)
        watch.owner, watch.max_tokens, watch.max_cost = owner, max_tokens, max_cost
        watch.save()
        record(Action.WATCH_SET, query.pk, by=owner, every=every, tokens=max_tokens, dollars=max_cost)
    return watch


def end_watch(query_id: UUID) -> None:
    with locked(query_id) as query:
        if Watch.objects.filter(query=query).delete()[0]:
            record(Action.WATCH_ENDED, query.pk)


def set_muted(watch: Watch, reader: User, is_muted: bool) -> None:
    (watch.muted.add if is_muted else watch.muted.remove)(reader)


def start_due_watches() -> None:
    """The next turn is set in the transaction that starts this one, so no restart or second worker can repeat it."""
    for query_id in list(_due().values_list("query", flat=True)):
        with suppress(Query.DoesNotExist), locked(query_id) as query:
            if watch := _due().filter(query=query).first():
                _take_turn(query, watch)


def _due() -> QuerySet[Watch]:
    """One waits while its report is deleted or being worked on, or its owner is disabled."""
    due = Watch.objects.filter(due__lte=timezone.now(), query__deleted=None, owner__is_active=True)
    return due.exclude(query__status__in=UNDER_WAY)


def _take_turn(query: Query, watch: Watch) -> None:
    if not owns(watch.owner, query):
        watch.delete()
        return
    watch.last_run, watch.outcome = timezone.now(), ""
    watch.due = watch.turn_after(watch.last_run)
    watch.save()
    if reason := _start(watch):
        watch.outcome = joined(_NOT_STARTED, reason)
        watch.save(update_fields=["outcome"])
        tell(Event.UNCHECKED, query, [watch.owner_id], reason=watch.outcome)


def _start(watch: Watch) -> str:
    """Gives the reason if it could not."""
    try:
        with transaction.atomic(), acting(watch.owner, Via.SERVER):
            refresh(watch.query_id, watch.owner, watch)
    except Refused as refusal:
        return str(refusal)
    except DATABASE_DOWN:
        raise
    except Exception as error:  # left to propagate, it would come back every second and hold up the other watches
        log.exception("run=%s could not start its watch's refresh", watch.query_id)
        return own_error(error)
    return ""

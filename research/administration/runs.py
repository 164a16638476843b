"""Everyone's unfinished runs, and stopping them."""

from contextlib import suppress
from uuid import UUID

from django.db import transaction
from django.db.models import Case, QuerySet, When
from django.utils.translation import gettext as _

from research.audit import Action, record
from research.engine.admission import PAYER_DISABLED
from research.engine.status import locked, set_status
from research.models import Pass, Query, Status, User
from research.models.queries import UNDER_WAY
from research.refusal import Refused
from research.runs import control
from research.text.messages import Message

_MAY_SPEND = (Status.RUNNING, Status.QUEUED, Status.PAUSED)  # a paused one may be set to go on by itself


def unfinished_runs() -> QuerySet[Pass]:
    """The running ones first."""
    passes = Pass.objects.filter(status__in=UNDER_WAY, query__deleted=None).select_related("payer", "query__owner")
    rank = Case(When(status=Status.RUNNING, then=0), When(status=Status.QUEUED, then=1), default=2)
    return passes.defer("progress_data", "options_data").order_by(rank, "pk")


@transaction.atomic
def stop(query_id: UUID) -> None:
    """For good, or its owner could simply resume it. The draft so far, and any earlier report, stay."""
    if not (run := unfinished_runs().filter(query=query_id).first()):
        raise Refused(_("This run has ended already."))
    control.cancel(query_id, Message("stopped_by_admin", "An admin stopped this run."))
    record(Action.RUN_STOPPED, query_id, person=run.payer)


def pause_runs_of(payer: User) -> None:
    for query_id in list(Pass.objects.filter(payer=payer, status__in=_MAY_SPEND).values_list("query", flat=True)):
        with suppress(Query.DoesNotExist), locked(query_id) as query:
            if query.current_pass.payer == payer and query.current_pass.status in _MAY_SPEND:
                set_status(query.current_pass, Status.PAUSED, PAYER_DISABLED)

"""A request that comes twice, from a double click or a client that tries again, starts one run."""

import json
from collections.abc import Callable
from hashlib import sha256

from django.db import transaction

from research.models import Query, Status, User

_GOING = (Status.QUEUED, Status.RUNNING, Status.WAITING)


def start_once(owner: User, request: object, start: Callable[[], Query], key: str = "") -> Query:
    """Gives the run that the same `request` began, if that is still going. With a caller's `key`, also afterwards."""
    digest = sha256(json.dumps([request, key], sort_keys=True, default=str).encode()).hexdigest()
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).get(pk=owner.pk)
        same = owner.queries.filter(request_digest=digest, deleted=None)
        if earlier := (same if key else same.filter(status__in=_GOING, report=None)).first():
            return earlier
        query = start()
        Query.objects.filter(pk=query.pk).update(request_digest=digest)
    return query

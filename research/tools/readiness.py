"""Whether a run's documents can be searched yet."""

from django.utils.translation import ngettext

from research.documents.rights import collections_of
from research.models import Query, Upload


class NotYet(Exception):
    """Has a job wait a second and try again, with no fault counted. Its message, if any, is the run's notice."""


def await_documents(query: Query) -> None:
    if count := Upload.objects.filter(collection__in=collections_of(query), state__in=Upload.PENDING).count():
        message = ngettext("Waiting for %(count)d file to be read.", "Waiting for %(count)d files to be read.", count)
        raise NotYet(message % {"count": count})


def unread_files(query: Query) -> list[str]:
    """Names no file, as a report's readers need not be the collection's. `--docs` has said it already."""
    uploaded = collections_of(query).filter(path="")
    count = Upload.objects.filter(collection__in=uploaded, state=Upload.State.REFUSED).count()
    message = ngettext(
        "%(count)d file could not be read; its collection, under Documents, says why.",
        "%(count)d files could not be read; their collection, under Documents, says why.",
        count,
    )
    return [message % {"count": count}] if count else []

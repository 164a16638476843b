"""The pages that a person said must be read: fetched together, once a pass, whatever its limits on sites and dates."""

from django.utils import timezone

from research.models import CachedSearch, Pace, Pass, Source
from research.sources.web.scope import Scope
from research.text.messages import Message, joined
from research.tools import webcache
from research.tools.readiness import NotYet
from research.tools.recording import page_entry, record

_PATIENCE = 35  # a little more than the fetcher's own limit


def named_pages(research_pass: Pass) -> list[Source]:
    query = research_pass.query
    if not query.must_read:
        return []
    key = webcache.cache_key(query.pk, research_pass.pk, query.must_read)
    if read := CachedSearch.objects.filter(key=key).first():
        return list(query.sources.filter(pk__in=read.hits).select_related("text"))
    if not webcache.claim_turn(key, _PATIENCE + 5):
        raise NotYet(Message("reading_named_pages", "Reading the pages that were named."))
    try:
        pages = webcache.read_pages(query.must_read, Scope(), patience=_PATIENCE, grace=1)
        sources = record(query, list(map(page_entry, pages)))
        found = {"hits": [source.pk for source in sources], "fetched": timezone.now()}
        CachedSearch.objects.update_or_create(key=key, defaults=found)
    finally:
        Pace.objects.filter(name=key).delete()
    return sources


def unread_pages(sources: list[Source]) -> list[str]:
    """One note for all, as a run keeps only a few."""
    unread = [
        joined(Message("named_page_unread", "%(name)s was not read.", name=source.url), source.reason)
        for source in sources
        if not source.text_id
    ]
    return [joined(*unread)] if unread else []

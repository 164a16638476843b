"""The pages that a person named: fetched together, once a pass, whatever its limits on the web, sites and dates."""

from django.utils import timezone

from research.models import CachedSearch, Pace, Pass, Source
from research.sources.stated_addresses import addresses_in, page_key
from research.sources.web.scope import Scope
from research.text.messages import Message, joined
from research.tools import webcache
from research.tools.papers import papers_at
from research.tools.readiness import NotYet
from research.tools.recording import page_entry, record

_PATIENCE = 35  # a little more than the fetcher's own limit
_CLAIM_SECONDS = 75  # papers are waited for longer
_MOST_STATED = 50


def named_pages(research_pass: Pass) -> list[Source]:
    query = research_pass.query
    if not (addresses := _addresses(research_pass)):
        return []
    key = webcache.cache_key(query.pk, research_pass.pk, addresses)
    if read := CachedSearch.objects.filter(key=key).first():
        return list(query.sources.filter(pk__in=read.hits))
    if not webcache.claim_turn(key, _CLAIM_SECONDS):
        raise NotYet(Message("reading_named_pages", "Reading the pages that were named."))
    try:
        pages = webcache.read_pages(addresses, Scope(), papers_at(query, addresses), patience=_PATIENCE, grace=1)
        sources = record(query, list(map(page_entry, pages)))
        found = {"hits": [source.pk for source in sources], "fetched": timezone.now()}
        CachedSearch.objects.update_or_create(key=key, defaults=found)
    finally:
        Pace.objects.filter(name=key).delete()
    return sources


def _addresses(research_pass: Pass) -> list[str]:
    """Those listed as such, and those in the question or an instruction. A refresh reads only newly named ones."""
    query = research_pass.query
    if research_pass.kind == Pass.Kind.REFRESH:
        listed, texts = [], [told.text for told in query.instructions.filter(created__gte=research_pass.created)]
    else:
        listed, texts = query.must_read, [*(told.text for told in query.instructions.reverse()), query.question]
    stated = {page_key(address): address for address in addresses_in("\n".join(texts))}
    known = set(map(page_key, listed))
    return [*listed, *[address for key, address in stated.items() if key not in known][:_MOST_STATED]]


def unread_pages(sources: list[Source]) -> list[str]:
    """One note for all, as a run keeps only a few."""
    unread = [
        joined(Message("named_page_unread", "%(name)s was not read.", name=source.url), source.reason)
        for source in sources
        if not source.text_id
    ]
    return [joined(*unread)] if unread else []

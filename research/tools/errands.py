"""Runs one turn of the model's look-ups."""

from contextlib import closing

from django.db.models import Sum

from research.documents.stock import take_stock
from research.evidence.lookups import Errand, Haul, Lookup
from research.models import Pass
from research.text.messages import Message, joined
from research.text.words import overlap, printable
from research.tools import find, opening, search
from research.tools import query as querying
from research.tools.desk import Desk
from research.tools.earlier import closed_reports, earlier_reports
from research.tools.hauling import haul_of, unread_tokens
from research.tools.named_pages import named_pages, unread_pages
from research.tools.readable import Excerpt
from research.tools.readiness import await_documents, awaiting_index, closed_collections, unread_files
from research.tools.shelf import Shelf
from research.tools.tool import LookupFailed, Outcome, Tool

TOOLS: dict[str, Tool] = {"search": search, "open": opening, "find": find, "query": querying}
_CONFINED = Message("confined", "Documents that are not shared with the person who asked were not searched.")
_CHARACTERS_A_WORD = 2  # at the least


def run_errand(research_pass: Pass, errand: Errand) -> Haul:
    """Raises NotYet while files or named pages are being read, and SearchFailed if that left nothing at all."""
    query, troubles, named = research_pass.query, [], []
    errand = errand.model_copy(update={"lookups": _tidied(errand.lookups)})
    if not errand.only_source:
        await_documents(query)
        take_stock(query)
        named = [*earlier_reports(research_pass), *named_pages(research_pass)]
        troubles = [*closed_collections(query), *closed_reports(query), *unread_files(query), *unread_pages(named)]
        troubles += [_CONFINED] if research_pass.closed else []
    shelf = Shelf(research_pass, errand.read, errand.only_source)
    if errand.within:
        return haul_of(query, [Outcome(_changed(shelf, errand))], [], errand.tokens)
    with closing(Desk(shelf, errand, named)) as desk, awaiting_index():
        queries = (TOOLS[lookup.tool].web_query(lookup, desk) for lookup in errand.lookups if shelf.may_browse)
        desk.fetch(list(dict.fromkeys(filter(None, queries))))
        outcomes = [_outcome(lookup, desk) for lookup in errand.lookups]
        if errand.or_search and all(outcome.has_failed for outcome in outcomes):
            return _search_instead(research_pass, errand, outcomes)
        haul = haul_of(query, outcomes, _all_if_short(shelf, errand), errand.tokens)
        outcomes.append(Outcome(notes=querying.hints(haul, errand, shelf)))
    if failure := next(iter(desk.visit.failures.values()), None):
        if not (haul.passages or desk.has_matched):
            raise failure
        troubles.append(joined(Message("web_not_searched", "The web was not searched."), str(failure)))
    if detour := next(iter(desk.visit.detours.values()), None):
        troubles.append(joined(Message("search_detour", "Some searches went to another service."), str(detour)))
    pages = [*desk.visit.opened.values(), *desk.visit.found]
    haul.sources = list(dict.fromkeys([*(passage.source_id for passage in haul.passages), *(p.pk for p in pages)]))
    haul.notes = list(dict.fromkeys(note for outcome in outcomes for note in outcome.notes))
    haul.troubles, haul.is_hampered = troubles, bool(desk.visit.failures or desk.visit.detours)
    haul.dead_end = "" if haul.passages else desk.visit.dead_end
    return haul


def _search_instead(research_pass: Pass, errand: Errand, failed: list[Outcome]) -> Haul:
    """A model that names sources from memory would otherwise read nothing at all."""
    plain = {"lookups": [Lookup(tool="search", text=errand.question)], "or_search": False}
    haul = run_errand(research_pass, errand.model_copy(update=plain))
    haul.notes[:0] = dict.fromkeys(note for outcome in failed for note in outcome.notes)
    return haul


def _tidied(lookups: list[Lookup]) -> list[Lookup]:
    """Each once, and fit to be sent to a database."""
    parts = ((lookup.tool, printable(lookup.source).strip(), printable(lookup.text).strip()) for lookup in lookups)
    return [Lookup(tool=tool, source=source, text=text) for tool, source, text in dict.fromkeys(parts)]


def _outcome(lookup: Lookup, desk: Desk) -> Outcome:
    try:
        return TOOLS[lookup.tool].run(lookup, desk)
    except LookupFailed as failure:
        return Outcome(notes=[str(failure)], has_failed=True)


def _changed(shelf: Shelf, errand: Errand) -> list[Excerpt]:
    """The closest to the question first."""
    excerpts = (
        excerpt for source in shelf.in_hand for stretch in errand.within for excerpt in source.between(*stretch)
    )
    return sorted(dict.fromkeys(excerpts), key=lambda excerpt: -overlap(errand.question, excerpt.text))


def _all_if_short(shelf: Shelf, errand: Errand) -> list[Excerpt]:
    """The documents' whole unread text, if it fits: no search finds everything."""
    if shelf.only_source:  # a query's result need share no word with the sentence that it outdates
        results = (each for each in shelf.in_hand if each.source and each.source.computed)
        return [excerpt for result in results for excerpt in result.excerpts if excerpt.unread]
    read = sum(end - start for stretches in errand.read.values() for start, end in stretches)
    words = shelf.documents.aggregate(words=Sum("words"))["words"] or 0
    if words - read // _CHARACTERS_A_WORD > errand.tokens:  # so a large collection is never loaded
        return []
    ids = shelf.documents.order_by("upload__name", "pk").values_list("pk", flat=True)
    documents = sorted(shelf.from_ids(ids).values(), key=lambda document: not document.source)
    distinct = {document.row.text_id: document for document in reversed(documents)}
    unread: list[Excerpt] = []
    room = errand.tokens
    for document in reversed(distinct.values()):
        excerpts = [excerpt for excerpt in document.excerpts if excerpt.unread]
        unread += excerpts
        if (room := room - sum(map(unread_tokens, excerpts))) < 0:
            return []
    return unread

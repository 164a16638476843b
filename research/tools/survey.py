"""The catalogue that the planner sees: the documents, the named pages, and one search of the web."""

from collections import Counter
from itertools import islice

from research.evidence.lookups import Ground, Listing
from research.models import Document, Pass
from research.sources.index import Found
from research.sources.outline import columns, headings, kind_of, spread
from research.sources.stated_addresses import addresses_in
from research.sources.tables.catalogue import is_sheet
from research.sources.web.search import Hit
from research.text.languages import detect_language
from research.text.sentences import sentences_of
from research.text.words import count_words, overlap
from research.tools import query as querying
from research.tools.browsing import keep_leads, scope_of
from research.tools.earlier import earlier_reports
from research.tools.named_pages import named_pages
from research.tools.readable import Readable
from research.tools.readiness import await_documents, awaiting_index
from research.tools.searches import Searches
from research.tools.shelf import Shelf

MOST_LISTED, MOST_DESCRIBED = 600, 15
_MOST_HEADINGS, _EXCERPT = 25, 300
_MOST_SHEETS, _LONGEST_TABLES = 6, 2500
_MOST_SENTENCES, _PASSAGES = 12, 150
_LONG_REQUEST = 300  # characters; providers cut a query not far beyond
_PATIENCE = 6  # seconds; the first words on the screen wait for this
_PAGE = "web page"
_KINDS = {"report": "earlier report"}


def survey(research_pass: Pass) -> Ground:
    """Raises NotYet while files or named pages are being read."""
    query, request = research_pass.query, _request(research_pass)
    await_documents(query)
    named = [*earlier_reports(research_pass), *named_pages(research_pass)]
    shelf = Shelf(research_pass, {})
    asked = _web_query(request) if query.use_web else ""
    searches = Searches(query, [asked] if asked else [], scope_of(shelf), fresh=bool(shelf.since))
    with awaiting_index():
        pages = [_described(page, request, None) for page in shelf.from_sources(named)]
        documents = _documents(shelf, request)
    hits = [hit for hit in searches.results(_PATIENCE)[0].get(asked, []) if shelf.offers(hit.url)]
    keep_leads(query, hits)
    web = [_of_hit(hit) for hit in hits if hit.url not in {page.address for page in pages}]
    listings = [*pages, *documents[:MOST_DESCRIBED], *web, *documents[MOST_DESCRIBED:]]
    count = len(documents) if len(documents) < MOST_LISTED else shelf.documents.count()
    return Ground(listings=listings, documents=count, has_web=query.use_web)


def _request(research_pass: Pass) -> str:
    query = research_pass.query
    follow_up = query.instructions.last() if research_pass.kind == Pass.Kind.FOLLOW_UP else None
    return f"{follow_up.text}\n\n{query.question}" if follow_up else query.question


def _sentences(text: str) -> list[str]:
    return [sentence for line in text.splitlines() for sentence in sentences_of(line)]


def _web_query(request: str) -> str:
    """The opening of a long brief is background, so what it asks goes first."""
    for address in addresses_in(request):
        request = request.replace(address, " ")
    if len(request) > _LONG_REQUEST:
        request = " ".join(sorted(_sentences(request), key=lambda sentence: not sentence.endswith(("?", "？"))))
    return " ".join(request.split())


def _documents(shelf: Shelf, request: str) -> list[Listing]:
    best = _best_matches(shelf, request)
    others = shelf.documents.order_by("upload__name", "pk").values_list("pk", flat=True)
    documents = shelf.from_ids([*best, *others[: MOST_LISTED + len(shelf.excluded)]])
    listings = [
        _described(document, request, best.get(pk)) if place < MOST_DESCRIBED else _listed(document)
        for place, (pk, document) in enumerate(list(documents.items())[:MOST_LISTED])
    ]
    sheets = (pair for pair in zip(listings, documents.values(), strict=False) if is_sheet(pair[0].address))
    for listing, sheet in islice(sheets, _MOST_SHEETS):
        listing.tables = querying.listing([sheet], shelf)[:_LONGEST_TABLES]
    return listings


def _best_matches(shelf: Shelf, request: str) -> dict[int, Found]:
    """By document, the best first. Each sentence has a say, or a long brief's main subject would drown the rest."""
    votes: Counter[int] = Counter()
    passages: dict[int, Found] = {}
    for text in dict.fromkeys([request, *spread(_sentences(request), _MOST_SENTENCES)]):
        found: dict[int, Found] = {}
        for hit in shelf.indexes.search(text, _PASSAGES, shelf.searched):
            found.setdefault(hit.document_id, hit)
        for place, (pk, hit) in enumerate(found.items()):
            votes[pk] += round(1000 * hit.score / (place + 2))
        passages = found | passages
    return {pk: passages[pk] for pk, _ in votes.most_common(MOST_LISTED)}


def _listed(readable: Readable) -> Listing:
    row = readable.row
    kind, words = (
        (kind_of(row.upload.name), row.words) if isinstance(row, Document) else (_KINDS.get(row.kind, _PAGE), 0)
    )
    published = row.published.isoformat() if row.published else ""
    return Listing(address=readable.address, title=row.title, kind=kind, published=published, words=words)


def _described(readable: Readable, request: str, best: Found | None) -> Listing:
    listing, text = _listed(readable), readable.text
    outline = columns(readable.address, text) or [name for name in headings(text) if name != readable.title[:80]]
    listing.outline = spread(outline, _MOST_HEADINGS)
    listing.words = listing.words or count_words(text)
    listing.language = detect_language(text[len(text) // 3 :][:1000] if len(text) > 3000 else text)
    listing.excerpt = _excerpt(text[best.start : best.end] if best else text[:2000], request)
    return listing


def _excerpt(passage: str, request: str) -> str:
    """From the sentence that has most in common with the request."""
    sentences = _sentences(passage) or [""]
    first = max(range(len(sentences)), key=lambda place: overlap(request, sentences[place]))
    text = " ".join(" ".join(sentences[first:]).split())
    return text if len(text) <= _EXCERPT else f"{text[: _EXCERPT - 1]}…"


def _of_hit(hit: Hit) -> Listing:
    published = hit.published.isoformat() if hit.published else ""
    return Listing(address=hit.url, title=hit.title, kind=_PAGE, published=published, excerpt=hit.snippet)

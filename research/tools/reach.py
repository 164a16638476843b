"""What a look-up's `source` names, among the things that the run may read.

Only an address that a person, a search or a read source gave is ever fetched, and in the form that they gave it. So
nothing that a model writes reaches a site, and a page's orders cannot send data anywhere.
"""

from research.sources.names import Label, matching, nearest
from research.sources.stated_addresses import addresses_in, is_address, page_key
from research.tools.readable import Readable
from research.tools.shelf import Shelf
from research.tools.tool import LookupFailed

_MOST_MATCHES = 500


def resolve(name: str, shelf: Shelf) -> list[Readable] | str:
    """The sources in hand that the name fits, or else the address of a page to fetch. Raises LookupFailed."""
    key = page_key(name)
    if same := [page for page in shelf.in_hand if page_key(page.address) == key]:
        return same
    if any(page_key(address) == key for address in shelf.excluded):
        raise LookupFailed(f"{name} was excluded from this research. Use other sources.")
    if is_address(name):
        return _permitted(_given(key, shelf), name, shelf)
    ids = list(shelf.labels)
    labels = [*shelf.labels.values(), *(Label(page.address, page.title) for page in shelf.in_hand)]
    if places := matching(name, labels)[:_MOST_MATCHES]:
        documents = shelf.from_ids(ids[place] for place in places if place < len(ids))
        return [*documents.values(), *(shelf.in_hand[place - len(ids)] for place in places if place >= len(ids))]
    leads = [Label(*lead) for lead in shelf.query.leads.values_list("url", "title")] if shelf.may_browse else []
    if address := _given(key, shelf) if "." in key and " " not in key else "":
        return _permitted(address, name, shelf)
    if len(places := matching(name, leads)) == 1:
        return _permitted(leads[places[0]].address, name, shelf)
    near = "; ".join(map(named, nearest(name, [*labels, *leads])))
    cure = f"The nearest names: {near}." if near else "Search with no source instead."
    raise LookupFailed(f"No {'new ' if shelf.since else ''}source is called “{name}”. {cure}")


def named(source: Label | Readable) -> str:
    return source.address if source.title in source.address else f"{source.address} ({source.title[:80]})"


def _given(key: str, shelf: Shelf) -> str:
    if not shelf.may_browse:
        return ""
    read = shelf.query.sources.filter(excluded=False).exclude(text=None)
    known = [
        *shelf.query.leads.values_list("url", flat=True),
        *(url for links in read.values_list("links", flat=True) for _, url in links),
    ]
    if address := next((url for url in known if page_key(url) == key), ""):
        return address
    stating = read.filter(text__content__icontains=key).values_list("text__content", flat=True)
    return next((url for text in stating.iterator() for url in addresses_in(text) if page_key(url) == key), "")


def _permitted(address: str, name: str, shelf: Shelf) -> str:
    if not shelf.may_browse:
        raise LookupFailed(f"{name} was not opened, as this research may not use the web. Use the sources in hand.")
    if not address:
        raise LookupFailed(f"{name} was not opened, as no search or read source gives that address. Search for it.")
    if not shelf.query.scope.permits(address):
        raise LookupFailed(f"{name} is outside the sites chosen for this research. Use other sources.")
    if not shelf.offers(address):
        raise LookupFailed(f"{name} was excluded, or read for the last report. Use other sources.")
    return address

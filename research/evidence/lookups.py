"""What the method asks of its tools, and what they give back."""

from collections.abc import Iterable
from itertools import chain, zip_longest
from typing import Literal, TypeVar

from pydantic import BaseModel

from research.evidence.facts import Passage, Quote
from research.text.messages import MessageText

T = TypeVar("T")
Stretches = dict[int, list[tuple[int, int]]]  # by source, the start and end of each stretch of its stored text


class Lookup(BaseModel):
    tool: Literal["search", "open", "find", "query"]
    source: str = ""  # a file's name, a title or a web address; empty for all sources
    text: str = ""  # the query, the place to open, the exact words, or SQL


class Errand(BaseModel):
    """One turn of look-ups, made together."""

    question: str
    lookups: list[Lookup]
    tokens: int  # to be read in all
    read: Stretches = {}  # which a search passes over
    or_search: bool = False  # for the question itself, should every look-up fail
    only_source: int | None = None
    within: list[tuple[int, int]] = []  # the stretches of that source to read, in the place of any look-up


class Haul(BaseModel):
    passages: list[Passage] = []  # the most useful first; more than the tokens allow, as others may read some first
    asked_for: list[int] = []  # the places in `passages` of those that `open` or `find` pointed at
    notes: list[str] = []  # for the model: a look-up that failed and why, or what else there is to open
    sources: list[int] = []  # those in hand, read or not
    troubles: list[MessageText] = []  # for the person
    is_hampered: bool = False  # a provider failed, so finding nothing proves nothing
    dead_end: MessageText = ""  # why the web has given the run nothing to read so far


class Listing(BaseModel):
    """A source as a catalogue shows it."""

    address: str
    title: str
    kind: str = ""
    published: str = ""
    language: str = ""
    words: int = 0
    outline: list[str] = []  # its headings, or a table's columns
    excerpt: str = ""  # its best match for the request
    tables: str = ""  # a sheet's, as a query must know them


class Ground(BaseModel):
    """What there is to research in."""

    listings: list[Listing] = []  # the most relevant first
    documents: int = 0  # how many there are in all
    has_web: bool = False


class Reread(BaseModel):
    """What became of a source's quotes. Stretches are those of its successor's text."""

    successor: int  # the source that now stands in its place
    stale: dict[str, list[tuple[int, int]]] = {}  # each quote that is gone, with what stands for it
    moved: dict[str, Quote] = {}  # each that is cited elsewhere now, such as on another page
    reframed: list[str] = []  # those of them whose surroundings may give them another sense
    news: list[tuple[int, int]] = []  # what else it says that it did not
    is_computed: bool = False


def interleaved(lists: Iterable[Iterable[T]]) -> list[T]:
    """Each list's first before any list's second."""
    return [each for each in chain.from_iterable(zip_longest(*lists)) if each is not None]

"""Makes a document's rows for the index: each passage with its section, and its document's name and date."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from research.sources.amounts import richness
from research.sources.keywords import IN_HEADING, body_terms, marked_terms
from research.sources.labels import label_terms
from research.sources.mentions import name_of
from research.sources.passages import Span
from research.sources.worth import worth
from research.text.languages import detect_language
from research.text.search_words import words_in

_SAMPLE = 600  # characters


class Document(NamedTuple):
    id: int
    title: str
    text: str
    file_name: str = ""
    external_id: str = ""
    published: date | None = None
    page_starts: Sequence[int] = ()


class Passage(NamedTuple):
    page: int  # 0 if the document has none
    place: tuple[int, int, str, float, float, int]  # start, stop, heading, worth, richness in figures and words
    terms: tuple[str, str]
    text: str


class Entry(NamedTuple):
    id: int
    name: str
    label: str
    language: str
    sketch: Sequence[int]
    passages: Iterator[Passage]  # made as they are stored, so that a long text's are never all in memory


def label_of(title: str, file_name: str, external_id: str, published: date | None) -> str:
    return f"{title}\n{file_name}\n{external_id}\n{published}"


def entry_of(document: Document, spans: Iterable[Span], sketch: Sequence[int] = ()) -> Entry:
    middle = max(0, len(document.text) - _SAMPLE) // 3
    language = detect_language(document.text[middle : middle + _SAMPLE])
    label = label_of(document.title, document.file_name, document.external_id, document.published)
    return Entry(document.id, name_of(document.title), label, language, sketch, _passages(document, spans, (language,)))


def _passages(document: Document, spans: Iterable[Span], languages: tuple[str, ...]) -> Iterator[Passage]:
    _, title, text, file_name, external_id, published, page_starts = document
    # A file within an archive has a name of its own. A corpus's name and ids say nothing of its rows.
    name = (external_id if "." in external_id else "") if external_id else file_name
    label = label_terms(title, name, published, text, languages)
    of_heading = lru_cache(1)(lambda heading: marked_terms(words_in(heading, languages), IN_HEADING))
    for start, end, heading in spans:
        words = words_in(text[start:end], languages)
        body, others = body_terms(words)
        place = (start, end, heading, worth(text[start:end], heading), richness(words), len(words))
        section = "" if heading == title else of_heading(heading)
        yield Passage(bisect_right(page_starts, start), place, (body, f"{section} {label} {others}"), text[start:end])
        label = ""  # the first passage holds it for all

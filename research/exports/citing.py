"""A sentence with its citations and its mark, a quote with its source, and a reference, as runs of text."""

import re
from collections.abc import Iterator
from urllib.parse import quote as percent_encode

from research.drafts.draft import Sentence, State
from research.exports.captions import captions_for
from research.exports.elements import Run, drawable
from research.exports.report import Quote, Reference, Report
from research.text.inline import spans
from research.text.languages import labels_for
from research.text.spots import places_of

_WEB_ADDRESS = re.compile(r"https?://[^\s/]", re.IGNORECASE)


def styled(markdown: str) -> list[Run]:
    return [Run(span.text, span.bold, span.italic, span.code) for span in spans(drawable(markdown))]


def claim(sentence: Sentence, report: Report) -> list[Run]:
    return [*styled(sentence.text), *ending(sentence, report)]


def ending(sentence: Sentence, report: Report) -> list[Run]:
    """What follows a claim wherever it is shown: its citations, then its mark."""
    return [*citations(quotes_of(sentence.cites, report)), *_mark(sentence, report.language)]


def cell_endings(row: Sentence, width: int, report: Report) -> list[list[Run]]:
    """Each cell's citations, and in the last the row's mark."""
    endings = [list(citations(quotes_of(cites, report))) for cites in row.cites_by_cell(width)]
    endings[-1] += _mark(row, report.language)
    return endings


def quotes_of(ids: tuple[str, ...], report: Report) -> list[Quote]:
    return list(dict.fromkeys(report.quotes[quote_id] for quote_id in ids))


def quotation(quote: Quote, language: str) -> list[Run]:
    source = ", ".join([name_of(quote.reference), *_details(quote.reference, language)])
    return [Run(f"“{quote.text.strip()}” "), Run(f"— {source}", role="aside"), *citations([quote])]


def original(quote: Quote, language: str) -> list[Run]:
    place = places_of([quote.spot])
    return [Run(f"“{quote.text.strip()}” — "), *reference_entry(quote.reference, language), Run(place and f", {place}")]


def reference_entry(reference: Reference, language: str) -> list[Run]:
    name, place = name_of(reference), reference.url.strip() or reference.file_name
    url = _link_target(reference.url)
    if place == name:
        return [Run(name, url=url), *(Run(f", {detail}") for detail in _details(reference, language))]
    described = ", ".join([name, *_details(reference, language)])
    stop = "" if described.endswith(tuple(".?!。？！")) else "."
    return [Run(f"{described}{stop} "), Run(place, url=url)] if place else [Run(described)]


def anchor_of(number: int) -> str:
    return f"ref_{number}"  # Word allows no hyphen in a bookmark's name


def citations(quotes: list[Quote]) -> Iterator[Run]:
    for number in sorted({quote.reference.number for quote in quotes}):
        spots = [quote.spot for quote in quotes if quote.reference.number == number]
        notes = (places_of(spots), "OCR" if any(spot.is_recognised for spot in spots) else "")
        where = "".join(f", {note}" for note in notes if note)
        yield Run(" ")
        yield Run(f"[{number}{where}]", role="cite", anchor=anchor_of(number))


def _mark(sentence: Sentence, language: str) -> list[Run]:
    if sentence.state in (State.SUPPORTED, State.ANALYSIS, State.ADVICE):
        return []
    label = getattr(labels_for(language), sentence.state)
    if sentence.state == State.DOUBTFUL and sentence.reason.strip():
        label += f": {sentence.reason.strip()}"
    is_contested = sentence.state in (State.DOUBTFUL, State.DISPUTED)
    return [Run(" "), Run(f"[{label}]", role="warning" if is_contested else "caution")]


def name_of(reference: Reference) -> str:
    return reference.title.strip() or reference.file_name or reference.url.strip()


def _details(reference: Reference, language: str) -> list[str]:
    read = reference.read and captions_for(language).read.format(reference.read)
    if paper := reference.paper:  # its day and month are often a catalogue's guess
        year, doi = reference.published and reference.published.year, paper.doi and f"doi:{paper.doi}"
        return [str(detail) for detail in (paper.byline, reference.publisher.strip(), year, doi, read) if detail]
    return [str(detail) for detail in (reference.publisher.strip(), reference.published, read) if detail]


def _link_target(url: str) -> str:
    """Encoded so that no format can read any of it as markup; empty unless it is a web address."""
    url = drawable(url).strip()
    return percent_encode(url, safe="%/:?#@!$&+,;=*[]") if _WEB_ADDRESS.match(url) else ""

"""What an export says of the pages and files besides its references."""

from collections.abc import Iterator
from dataclasses import replace

from research.exports.captions import source_captions_for
from research.exports.elements import Element, Item, Paragraph, Run, line_of
from research.exports.report import Mention, Report, Standing

_MOST_NAMED = 15
_MOST_FAULTS = 50
_MOST_GAPS = 5


def other_sources(report: Report) -> Iterator[Element]:
    """Counts them all and names the first few, so that thousands of documents make one page."""
    captions = source_captions_for(report.language)
    groups = {standing: [one for one in report.mentions if one.standing == standing] for standing in Standing}
    for caption, standing in ((captions.read, Standing.READ), (captions.searched, Standing.SEARCHED)):
        named = [(one.name if one.count == 1 else f"{one.name} ({one.count:,})", one) for one in groups[standing]]
        yield from _group(caption, named, _MOST_NAMED, captions.more)
    faults = [(f"{one.name}: {one.reason}", one) for one in groups[Standing.UNREADABLE]]
    yield from _group(captions.unreadable, faults, _MOST_FAULTS, captions.more)
    lacking = [(f"{one.name}: {_gaps(one)}", replace(one, count=1)) for one in report.mentions if one.gaps]
    yield from _group(captions.gaps, lacking, _MOST_FAULTS, captions.more)


def _gaps(mention: Mention) -> str:
    return " ".join(mention.gaps[:_MOST_GAPS]) + (" …" if mention.gaps[_MOST_GAPS:] else "")


def _group(caption: str, lines: list[tuple[str, Mention]], most: int, more: str) -> Iterator[Element]:
    if total := sum(one.count for _, one in lines):
        yield Paragraph(line_of([Run(f"{caption} ({total:,})", bold=True)]), "body")
        shown = [(text, one) for text, one in lines if one.name][:most]
        yield from (Item(line_of([Run(text)])) for text, _ in shown)
        if shown and (rest := total - sum(one.count for _, one in shown)):
            yield Item(line_of([Run(more.format(f"{rest:,}"))]))

"""What a run gave the model to read, and whether a quote was in it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from research.models import Query

Stretch = tuple[int, int]
_HEADING = re.compile(r"^#{1,6} .*", re.MULTILINE)
_MARKUP = re.compile(r"(?<=\])\([^()\s]*\)|</?(?:br|su[bp]|[biu]|em|strong|code) ?/?>|<https?://[^<>\s]*>")


def stretches_read(query: Query) -> dict[int, list[Stretch]]:
    """By source, the parts of its stored text that were handed to the model, and not merely ranked."""
    return query.passes.earliest("pk").progress.stretches


def sources_quoting(query: Query, quotes: Iterable[str]) -> list[list[str]]:
    """For each quote, the addresses of the sources in which the model read it."""
    read = stretches_read(query)
    texts = {
        source.url: [bare(text) for text in joined(source.text.content, read[source.pk])]
        for source in query.sources.filter(pk__in=read).select_related("text")
        if source.text
    }
    return [
        [url for url, parts in texts.items() if wanted and any(wanted in part for part in parts)]
        for wanted in map(bare, quotes)
    ]


def joined(text: str, stretches: Iterable[Stretch]) -> Iterator[str]:
    """Neighbours become one text. A heading does not part them, as it is shown with the passage below it."""
    merged: list[Stretch] = []
    for start, end in sorted(stretches):
        if merged and not any(map(str.isalnum, _HEADING.sub("", text[merged[-1][1] : start]))):
            merged[-1] = (merged[-1][0], max(merged[-1][1], end))
        else:
            merged.append((start, end))
    return (text[start:end] for start, end in merged)


def bare(text: str) -> str:
    """Only the letters and digits, which every layout of a text has in common."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", _MARKUP.sub("", text)).casefold()))

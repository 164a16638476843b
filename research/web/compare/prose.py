"""One side of a comparison as HTML."""

from collections.abc import Sequence

from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from research.diff import Citation, MarkedBlock, MarkedSentence, spans_html
from research.drafts.draft import SUMMARY_ID, Block, Draft
from research.reports.citations import Citations
from research.text.quotes import Place
from research.text.sentences import space_after
from research.web.live.prose import charts, nesting, state_mark

_TAGS = {"same": "span", "removed": "del", "added": "ins"}


class MarkedProse:
    def __init__(self, draft: Draft, citations: Citations) -> None:
        self.citations = citations
        self.titles = {section.id for section in draft.sections}
        numbered = (section for section in draft.sections if section.id != SUMMARY_ID and section.blocks)
        self.numbers = {section.id: number for number, section in enumerate(numbered, 1)}

    def blocks(self, blocks: Sequence[MarkedBlock]) -> SafeString:
        return format_html_join("\n", "{}", ((self._block(block),) for block in blocks))

    def _block(self, marked: MarkedBlock) -> SafeString:
        block, first = marked.block, _cells(marked.sentences[0])[0]
        if block.kind == "heading" and block.id in self.titles:
            return format_html("<h2><span>{}</span>{}</h2>", self.numbers.get(block.id, ""), first)
        if block.kind in ("heading", "code"):
            return _element("pre" if block.kind == "code" else "h3", block, first)
        if block.kind == "table":
            return self._table(marked)
        body = format_html_join(
            "", "{}{}", ((self._sentence(s), space_after(s.sentence.text)) for s in marked.sentences)
        )
        if block.kind == "item":
            marker = "•" if block.marker == "-" else block.marker
            return format_html('<p class="{}" data-marker="{}">{}</p>', nesting(block), marker, body)
        return _element("blockquote" if block.kind == "quote" else "p", block, body)

    def _sentence(self, marked: MarkedSentence) -> SafeString:
        state = marked.sentence.state
        parts = (state.value, state_mark(state), _cells(marked)[0], self._cited(marked))
        return format_html('<span class="s {}">{}{}{}</span>', *parts)

    def _table(self, marked: MarkedBlock) -> SafeString:
        header, *rows = marked.sentences
        head = format_html_join("", "<th>{}</th>", ((cell,) for cell in _cells(header)))
        body = format_html_join("", '<tr class="s {}">{}</tr>', ((r.sentence.state.value, self._row(r)) for r in rows))
        template = '<div class="table"><table><thead><tr>{}</tr></thead><tbody>{}</tbody></table>{}</div>'
        return format_html(template, head, body, charts(marked.block, self.citations))

    def _row(self, row: MarkedSentence) -> SafeString:
        cells = [cell + self._cited(row, column) for column, cell in enumerate(_cells(row))]
        cells[0] = state_mark(row.sentence.state) + cells[0]
        return format_html_join("", "<td>{}</td>", ((cell,) for cell in cells))

    def _cited(self, marked: MarkedSentence, cell: int = 0) -> SafeString:
        own = (citation for citation in marked.citations if citation.cell == cell)
        cited = sorted(own, key=lambda citation: self.citations.number(citation.cites[0]))
        return format_html_join("", "&NoBreak;{}", ((self._citation(citation),) for citation in cited))

    def _citation(self, citation: Citation) -> SafeString:
        quote_id = citation.cites[0]
        source, place = self.citations.source(quote_id), Place.of(quote_id)
        return format_html(
            '<{0} class="cite"><a href="{1}?start={2}&amp;end={3}#quote" title="{4}">'
            '<span class="sr">{5} </span>{6}</a></{0}>',
            _TAGS[citation.mark],
            reverse("source", args=[source.query_id, source.pk]),
            place.start,
            place.end,
            source,
            _("Source"),
            self.citations.number(quote_id),
        )


def _element(tag: str, block: Block, content: SafeString) -> SafeString:
    classes = format_html(' class="{}"', nesting(block)) if nesting(block) else ""
    return format_html("<{0}{1}>{2}</{0}>", tag, classes, content)


def _cells(sentence: MarkedSentence) -> list[SafeString]:
    return [mark_safe(spans_html(cell)) for cell in sentence.cells]  # spans_html escapes all but its own tags

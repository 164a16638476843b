"""Blocks as HTML, each sentence with its id, its state and its citation numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language, gettext_lazy
from django.utils.translation import gettext as _

from research.charts import charts_of
from research.charts.html import chart_html
from research.drafts.draft import Block, Section, Sentence, State
from research.drafts.parse import cells
from research.reports.citations import Citations
from research.text.sentences import space_after
from research.web.tags import icon, inline

STATE_NAMES = {
    State.SUPPORTED: gettext_lazy("Supported"),
    State.ANALYSIS: gettext_lazy("Analysis"),
    State.ADVICE: gettext_lazy("Writer’s judgement"),
    State.DISPUTED: gettext_lazy("Disputed"),
    State.DOUBTFUL: gettext_lazy("Doubtful"),
    State.UNCHECKED: gettext_lazy("Unchecked"),
    State.UNVERIFIED: gettext_lazy("Unverified"),
}
_SIGNS = {State.ANALYSIS: "∴", State.DISPUTED: "≠", State.UNCHECKED: "?"}


def state_mark(state: State) -> SafeString:
    """A sign for the eye and a word for screen readers, so that no state rests on colour."""
    if state == State.SUPPORTED:
        return SafeString()
    sign = icon("warn", "flag") if state == State.DOUBTFUL else SafeString()
    if state in _SIGNS:
        sign = format_html('<span class="sign" aria-hidden="true">{}</span>', _SIGNS[state])
    return format_html('{}<span class="sr" dir="auto">{}: </span>', sign, STATE_NAMES[state])


def nesting(block: Block) -> str:
    """The classes that indent a list's item, and whatever else stands within one."""
    if block.kind == "item":
        return f"item depth{min(block.depth, 2)}"
    return f"within depth{min(block.depth - 1, 2)}" if block.depth and block.kind != "heading" else ""


def charts(table: Block, citations: Citations) -> SafeString:
    drawn = (chart_html(c, _numbers(citations.numbers(c.cites))) for c in charts_of(table, citations.language))
    return mark_safe("".join(drawn))  # chart_html escapes all but its own tags


@dataclass
class Prose:
    citations: Citations
    glowing: frozenset[str] = frozenset()

    def section(self, section: Section) -> SafeString:
        return format_html_join("\n", "{}", ((self.block(block),) for block in section.blocks))

    def block(self, block: Block) -> SafeString:
        classes = f"{'block locked' if block.locked else 'block'} {nesting(block)}".rstrip()
        first = block.sentences[0].text
        if block.kind == "heading":
            return format_html('<h3 id="{}" class="{}">{}</h3>', block.id, classes, inline(first))
        if block.kind == "code":
            return format_html('<pre id="{}" class="{}"><code>{}</code></pre>', block.id, classes, first)
        if block.kind == "table":
            table = self._table(block) + charts(block, self.citations)
            return format_html('<div id="{}" class="{} table">{}</div>', block.id, classes, table)
        body = format_html_join("", "{}{}", ((self._sentence(s), space_after(s.text)) for s in block.sentences))
        if block.locked:
            body += format_html('{}<span class="sr">{}</span>', icon("lock", "is-idle"), _("Locked"))
        if block.kind == "item":
            marker = "•" if block.marker == "-" else block.marker
            return format_html('<p id="{}" class="{}" data-marker="{}">{}</p>', block.id, classes, marker, body)
        tag = "blockquote" if block.kind == "quote" else "p"
        return format_html('<{0} id="{1}" class="{2}">{3}</{0}>', tag, block.id, classes, body)

    def _sentence(self, claim: Sentence) -> SafeString:
        numbers = tuple(self.citations.numbers(claim.cites))
        return _sentence_html(claim, numbers, claim.id in self.glowing, get_language())

    def _table(self, block: Block) -> SafeString:
        head = format_html_join("", "<th>{}</th>", ((inline(cell),) for cell in cells(block.sentences[0].text)))
        rows = format_html_join(
            "", "<tr {}>{}</tr>", ((_attributes(row, row.id in self.glowing), self._cells(row)) for row in block.claims)
        )
        return format_html("<table><thead><tr>{}</tr></thead><tbody>{}</tbody></table>", head, rows)

    def _cells(self, row: Sentence) -> SafeString:
        written = cells(row.text)
        cited = zip(written, row.cites_by_cell(len(written)), strict=True)
        texts = [inline(cell) + _numbers(self.citations.numbers(cites)) for cell, cites in cited]
        texts[0] = state_mark(row.state) + texts[0]
        return format_html_join("", "<td>{}</td>", ((text,) for text in texts))


@lru_cache(maxsize=4096)
def _sentence_html(claim: Sentence, numbers: tuple[int, ...], glows: bool, language: str) -> SafeString:
    """A live page is drawn again many times a minute, with most of its sentences as they were."""
    parts = (_attributes(claim, glows), state_mark(claim.state), inline(claim.text), _numbers(numbers))
    return format_html('<span {} role="button">{}{}{}</span>', *parts)


def _attributes(claim: Sentence, glows: bool) -> SafeString:
    glow = " fresh" if glows else ""
    return format_html('id="{}" class="s {}{}" tabindex="-1" data-sentence', claim.id, claim.state.value, glow)


def _numbers(numbers: Sequence[int]) -> SafeString:
    listed = ",".join(map(str, numbers))
    cite = format_html('<span class="cite"><span class="sr">{} </span>{}</span>', _("Source"), listed)
    return mark_safe("&NoBreak;") + cite if numbers else SafeString()

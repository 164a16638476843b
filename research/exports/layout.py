"""What an export holds, and in which order. The writers only draw it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest

from research.charts import charts_of
from research.checking.answers import is_confirmed
from research.drafts.draft import SUMMARY_ID, Block, Section, Sentence, State
from research.drafts.parse import cells
from research.evidence.calculations import Calculation
from research.exports.captions import captions_for, source_captions_for
from research.exports.citing import (
    anchor_of,
    cell_endings,
    citations,
    claim,
    ending,
    original,
    quotation,
    quotes_of,
    reference_entry,
    styled,
)
from research.exports.elements import (
    Code,
    Element,
    Figure,
    Heading,
    Item,
    Paragraph,
    Run,
    Table,
    cell_of,
    drawable,
    line_of,
)
from research.exports.others import other_sources
from research.exports.report import Report
from research.text.languages import labels_for
from research.text.sentences import space_after

_DEEPEST_HEADING = 6
_DEEPEST_ITEM = 5


def lay_out(report: Report, evidence: bool = False) -> list[Element]:
    labels = labels_for(report.language)
    elements = list(_opening(report))
    for section in sorted(report.draft.sections, key=lambda section: section.id != SUMMARY_ID):
        elements += _titled(_title(section, report), _blocks(section, report))
    elements += _titled(labels.disagreement, _disagreements(report))
    elements += _titled(labels.open_questions, (Item(line_of([Run(q)])) for q in report.draft.open_questions))
    elements += _titled(labels.evidence, _evidence(report) if evidence else ())
    elements += _titled(labels.references, _references(report))
    elements += _titled(source_captions_for(report.language).heading, other_sources(report))
    return list(_without_skipped_levels(elements))


def language_tag(report: Report) -> str:
    return report.language if re.fullmatch(r"[a-z]{2,3}(-\w{2,8})*", report.language, re.ASCII) else ""


def _opening(report: Report) -> Iterator[Element]:
    yield Heading(line_of([Run(report.title.strip())]), 1)
    revision = captions_for(report.language).revision.format(report.revision)
    yield Paragraph((Run(f"{revision} · {report.written}" if report.written else revision),), "byline")
    if report.partial:
        label = Run(labels_for(report.language).partial, bold=True)
        yield Paragraph(line_of([label, Run(f": {report.partial}")]), "notice")
    if report.answer:
        mark = [Run(" "), Run(f"[{labels_for(report.language).doubtful}]", role="warning")]
        marks = [] if is_confirmed(report.answer, report.draft) else mark
        yield Paragraph(line_of([Run(report.answer, bold=True), *marks]), "body")


def _title(section: Section, report: Report) -> str:
    return section.title.strip() or (labels_for(report.language).summary if section.id == SUMMARY_ID else "")


def _titled(title: str, content: Iterable[Element]) -> list[Element]:
    elements = list(content)
    return [Heading(line_of([Run(title)]), 2), *elements] if title and elements else elements


def _blocks(section: Section, report: Report) -> Iterator[Element]:
    for block in section.blocks:
        if block.sentences:
            yield _block(block, report)
            for chart in charts_of(_drawable(block), report.language):
                yield Figure(chart, line_of(citations(quotes_of(chart.cites, report))), block.depth)


def _drawable(block: Block) -> Block:
    return replace(block, sentences=tuple(replace(each, text=drawable(each.text)) for each in block.sentences))


def _block(block: Block, report: Report) -> Element:
    first = block.sentences[0].text
    if block.kind == "heading":
        return Heading(line_of(styled(first)), min(max(block.depth, 3), _DEEPEST_HEADING))
    if block.kind == "code":
        return Code("\n".join(drawable(first).splitlines()), re.split(r"[^\w+#.-]", block.marker)[0], block.depth)
    if block.kind == "table":
        return _table(block, report)
    line = line_of(_prose(block.sentences, report))
    if block.kind == "item":
        number = re.match(r"[0-9]{1,9}", block.marker)
        return Item(line, min(block.depth, _DEEPEST_ITEM), int(number[0]) if number else None)
    return Paragraph(line, "quote" if block.kind == "quote" else "body", block.depth)


def _prose(sentences: tuple[Sentence, ...], report: Report) -> list[Run]:
    runs: list[Run] = []
    for sentence in sentences:
        after = ending(sentence, report)
        runs += [*styled(sentence.text), *after, Run(" " if after else space_after(sentence.text))]
    return runs[:-1]


def _table(block: Block, report: Report) -> Table:
    rows = [[styled(cell) for cell in cells(row.text)] for row in block.sentences]
    width = max(map(len, rows))
    rows = [row + [[] for _ in range(width - len(row))] for row in rows]
    for row, sentence in zip(rows[1:], block.claims, strict=True):
        for cell, after in zip(row, cell_endings(sentence, width, report), strict=True):
            cell.extend(after)
    return Table(tuple(tuple(map(cell_of, row)) for row in rows), block.depth)


def _restated(sentence: Sentence, report: Report) -> Paragraph:
    return Paragraph(line_of(claim(sentence, report)), "claim")


def _disagreements(report: Report) -> Iterator[Element]:
    captions = captions_for(report.language)
    for sentence in report.draft.claims:
        if sentence.state == State.DISPUTED and sentence.rivals:
            ours, theirs = (
                [line_of(quotation(quote, report.language)) for quote in quotes_of(ids, report)]
                for ids in (sentence.cites, sentence.rivals)
            )
            yield _restated(sentence, report)
            yield Table((((Run(captions.cited),), (Run(captions.rival),)), *zip_longest(ours, theirs, fillvalue=())))


def _evidence(report: Report) -> Iterator[Element]:
    for sentence in report.draft.claims:
        if sentence.cites:
            yield _restated(sentence, report)
            for quote in quotes_of(sentence.cites, report):
                yield Paragraph(line_of(quotation(quote, report.language)), "quote")


def _references(report: Report) -> Iterator[Element]:
    for reference in report.references:
        line = line_of(reference_entry(reference, report.language))
        yield Item(line, number=reference.number, anchor=anchor_of(reference.number))
        cited = (quote for quote in report.quotes.values() if quote.reference.number == reference.number)
        for quote in dict.fromkeys(behind for each in cited for behind in each.originals):
            yield Item(line_of(original(quote, report.language)), 1)
        if calculation := reference.calculation:
            yield from _working(
                calculation, [q.text for q in report.quotes.values() if q.reference == reference], report
            )


def _working(calculation: Calculation, results: list[str], report: Report) -> Iterator[Element]:
    """The query, the rows of its result that are cited, and how many rows stand behind it."""
    yield Code("\n".join(drawable(calculation.sql).splitlines()), "sql", 1)
    rows = dict.fromkeys(row for text in results for row in text.split("\n\n"))
    yield from (Item(line_of([Run(row)]), 1) for row in rows)
    caption = captions_for(report.language).rows
    behind = (f"{each.file}: {caption.format(f'{each.behind:,}', f'{each.rows:,}')}" for each in calculation.operands)
    yield Paragraph(line_of([Run("; ".join(behind), role="aside")]), "body", 1)


def _without_skipped_levels(elements: list[Element]) -> Iterator[Element]:
    """An outline or a list that jumps a level is an error in PDF, and turns into a code block in Markdown."""
    level = lists = 0
    for element in elements:
        if isinstance(element, Heading):
            level, lists = min(element.level, level + 1), 0
            yield replace(element, level=level)
        else:
            depth = min(element.depth, lists)
            lists = depth + isinstance(element, Item)
            yield replace(element, depth=depth)

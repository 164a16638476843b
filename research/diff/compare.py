"""Lines two drafts up in rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from research.diff.comparison import Comparison, Mark, MarkedBlock, MarkedSentence, Row
from research.diff.entries import Entry, SourceKey, draft_entries
from research.diff.files import file_entries
from research.diff.marking import mark_lines, mark_unordered, marked_whole
from research.diff.matching import Match, match_blocks
from research.drafts.draft import Draft


def compare_markdown(old: str, new: str) -> Comparison:
    """Citations compare by the source that each file's reference list gives for them."""
    return _compare(list(file_entries(old)), list(file_entries(new)))


def compare_drafts(old: Draft, new: Draft, source_key: SourceKey) -> Comparison:
    """`source_key` gives the source of a quote's id. A section's title becomes a heading with the section's id."""
    return _compare(list(draft_entries(old, source_key)), list(draft_entries(new, source_key)))


def _compare(old: Sequence[Entry], new: Sequence[Entry]) -> Comparison:
    rows: list[Row] = []
    first_ends: dict[Match, int] = {}
    changes = 0
    for row, move in _rows(old, new):
        if move in first_ends:
            place = first_ends[move]
            rows[place] = replace(rows[place], other_end=len(rows))
            row = replace(row, number=rows[place].number, other_end=place)
        elif row.kind != "same":
            changes += 1
            row = replace(row, number=changes)
            if move:
                first_ends[move] = len(rows)
        rows.append(row)
    return Comparison(tuple(rows))


def _rows(old: Sequence[Entry], new: Sequence[Entry]) -> Iterator[tuple[Row, Match | None]]:
    """Each row, with the move that it is an end of. Between two matches, what went comes before what came."""
    matches = match_blocks(old, new)
    rows = {match: _paired([old[i] for i in match.old], [new[j] for j in match.new]) for match in matches}
    by_old, by_new = {match.old.start: match for match in matches}, {match.new.start: match for match in matches}
    i = j = 0
    while i < len(old) or j < len(new):
        left, right = by_old.get(i), by_new.get(j)
        if left and left.moved:
            yield Row("moved", rows[left].old, ()), left
            i = left.old.stop
        elif not left and i < len(old):
            yield Row("removed", _whole(old[i], "removed"), ()), None
            i += 1
        elif not right:
            yield Row("added", (), _whole(new[j], "added")), None
            j += 1
        elif right.moved:
            yield Row("moved", (), rows[right].new), right
            j = right.new.stop
        else:
            yield rows[right], None
            i, j = right.old.stop, right.new.stop


def _paired(old: Sequence[Entry], new: Sequence[Entry]) -> Row:
    if len(old) == len(new) == 1 and old[0].identity == new[0].identity:
        return Row("same", _whole(old[0], "same"), _whole(new[0], "same"))
    mark = mark_unordered if old[0].is_references else mark_lines
    removed, added = mark(*([line for entry in side for line in entry.lines] for side in (old, new)))
    return Row("changed", _blocks(old, iter(removed)), _blocks(new, iter(added)))


def _whole(entry: Entry, mark: Mark) -> tuple[MarkedBlock, ...]:
    return _blocks([entry], (marked_whole(line, mark) for line in entry.lines))


def _blocks(entries: Sequence[Entry], sentences: Iterator[MarkedSentence]) -> tuple[MarkedBlock, ...]:
    return tuple(
        MarkedBlock(e.block, e.markdown, tuple(islice(sentences, len(e.lines))), e.section, e.is_references)
        for e in entries
    )

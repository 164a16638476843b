"""Marks the words and citations in which two versions of a block differ."""

from collections import defaultdict
from collections.abc import Container, Hashable, Sequence
from itertools import groupby

from research.diff.comparison import Mark, MarkedSentence, MarkedSpan
from research.diff.entries import Line
from research.diff.likeness import Pair, best_pairs, equal_pairs, gaps, in_order, longest_chain, wording
from research.diff.tokens import Token, marked_cell, styled_cells, tokens_of
from research.text.words import terms

_SAME_SENTENCE = 0.7
_REWRITTEN = 0.3  # with fewer of their words in common, sentences are marked whole
_FEW_TOKENS = 6

Sides = tuple[list[MarkedSentence], list[MarkedSentence]]


def marked_whole(line: Line, mark: Mark) -> MarkedSentence:
    cells = styled_cells(line)
    return MarkedSentence(
        line.sentence,
        tuple(tuple(MarkedSpan(span, mark) for span in cell) for cell in cells),
        tuple(citation._replace(mark=mark) for citation in line.citations),
    )


def mark_lines(old: Sequence[Line], new: Sequence[Line]) -> Sides:
    """Sentences that clearly continue each other are compared alone; those between them, as running text."""
    chain = _continued(old, new)
    olds: list[MarkedSentence] = []
    news: list[MarkedSentence] = []
    for place, (left, right) in enumerate(gaps(chain, len(old), len(new))):
        stretches = [(old[left.start : left.stop], new[right.start : right.stop])]
        stretches += [([old[i]], [new[j]]) for i, j in chain[place : place + 1]]
        for stretch in stretches:
            removed, added = _mark_words(*stretch)
            olds += removed
            news += added
    return olds, news


def mark_unordered(old: Sequence[Line], new: Sequence[Line]) -> Sides:
    shared = {line.identity for line in old} & {line.identity for line in new}
    return (
        [marked_whole(line, "same" if line.identity in shared else "removed") for line in old],
        [marked_whole(line, "same" if line.identity in shared else "added") for line in new],
    )


def _continued(old: Sequence[Line], new: Sequence[Line]) -> list[Pair]:
    chain = equal_pairs([line.sentence.text for line in old], [line.sentence.text for line in new])
    for olds, news in list(gaps(chain, len(old), len(new))):
        if olds and news and len(olds) + len(news) > 2:
            chain += _edited(old, new, olds, news)
    return sorted(chain)


def _edited(old: Sequence[Line], new: Sequence[Line], olds: range, news: range) -> list[Pair]:
    left, right = {i: wording(old[i].sentence.text) for i in olds}, {j: wording(new[j].sentence.text) for j in news}
    least = 0.5 if old[0].kind == "table" else _SAME_SENTENCE  # rows are never split or joined
    return longest_chain(best_pairs(left, right, lambda i, j: in_order(left[i], right[j]), least))


def _mark_words(old: Sequence[Line], new: Sequence[Line]) -> Sides:
    if [line.identity for line in old] == [line.identity for line in new]:
        return [marked_whole(line, "same") for line in old], [marked_whole(line, "same") for line in new]
    left, right = (tokens_of(old), tokens_of(new)) if old and new else ([], [])
    kept = _without_coincidences(equal_pairs([t.key for t in left], [t.key for t in right]), left, right)
    fewer = min(len(left), len(right))
    if not (old and new) or (fewer > _FEW_TOKENS and len(kept) < _REWRITTEN * fewer):
        return [marked_whole(line, "removed") for line in old], [marked_whole(line, "added") for line in new]
    sources = [{citation.identity for line in side for citation in line.citations} for side in (old, new)]
    return (
        _marked(old, left, {i for i, _ in kept}, sources[1], "removed"),
        _marked(new, right, {j for _, j in kept}, sources[0], "added"),
    )


def _without_coincidences(kept: Sequence[Pair], left: Sequence[Token], right: Sequence[Token]) -> list[Pair]:
    """A lone "the" or comma between two changes is easier to read as part of them."""
    sure: list[Pair] = []
    for _, group in groupby(enumerate(kept), lambda item: (item[1][0] - item[0], item[1][1] - item[0])):
        run = [pair for _, pair in group]
        tokens = [left[i] for i, _ in run]
        at_an_end = run[0] == (0, 0) or run[-1] == (len(left) - 1, len(right) - 1)
        if at_an_end or len(run) > 2 or any(_stands_alone(token) for token in tokens):
            sure += run
    return sure


def _stands_alone(token: Token) -> bool:
    text = str(token.key[0])
    return token.start == token.end or text.isdecimal() or (len(text) > 1 and bool(terms(text)))


def _marked(
    lines: Sequence[Line], tokens: Sequence[Token], kept: Container[int], sources: Container[Hashable], mark: Mark
) -> list[MarkedSentence]:
    stretches = defaultdict(list)
    for (line, cell, is_kept), group in groupby(enumerate(tokens), lambda t: (t[1].line, t[1].cell, t[0] in kept)):
        run = [token for _, token in group]
        if not is_kept:
            stretches[line, cell].append((run[0].start, run[-1].end))
    return [
        MarkedSentence(
            line.sentence,
            tuple(marked_cell(cell, stretches[place, column], mark) for column, cell in enumerate(styled_cells(line))),
            tuple(cited if cited.identity in sources else cited._replace(mark=mark) for cited in line.citations),
        )
        for place, line in enumerate(lines)
    ]

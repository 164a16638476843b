"""Cuts passages into the smallest pieces that a reader can follow when they are taken out of their source."""

import re
from dataclasses import dataclass, field
from itertools import groupby

from research.evidence.facts import Passage
from research.evidence.lines import Line, number_lines
from research.text.rows import read_row
from research.text.words import count_words

_MOST_SENTENCES, _MOST_ITEMS, _MOST_CODE_LINES = 4, 8, 25
_LABEL_WORDS = 3
_SHORT_TABLE = 4
ITSELF = r"[A-Z]{2,}|paper|report|study|article|review|document|proposal|specification|work"
_POINTER = rf"(?i:it|its|they|their|these|those|that|such|he|she|his|her|both|this)(?! (?:is an? )?(?:{ITSELF})\b)"
_LINK = (
    "But|And|Or|Nor|So|Yet|Also|Then|Thus|Hence|However|Instead|Therefore|Otherwise|Moreover|Furthermore|Further|"
    "Additionally|Besides|Nevertheless|Nonetheless|Still|Similarly|Likewise|Conversely|Consequently|Accordingly|"
    "Alternatively|Meanwhile|Specifically|Rather|Again|Another|Here|Next|Finally|Lastly|Indeed|"
    "(?:First|Second|Third|Fourth)(?:ly| of all)?(?=[,:])|For (?:example|instance)|As (?:a result|such|an example)|"
    "In (?:addition|contrast|particular|other words|turn|fact|short)|By contrast|On the other hand|At the same time|"
    "The (?:former|latter|same|other|first(?= (?:is|was|one|of) )|second|third)|[A-Z][a-z]+(?=:$)"
)
_LEANS = re.compile(
    rf"\(?(?:{_LINK}|{_POINTER})\b"
    rf"|[^,.]{{1,40}}, (?:{_POINTER}|however|though|therefore)\b"
    rf"|(?:\S+ ){{1,4}}(?:this|these|such|also)\b(?! (?:as|{ITSELF})\b)"
    r"|(?:If|When|While|Because|Since|Although) (?:it|they|their)\b|[/)]"
)
_INTRODUCES = re.compile(r"[:：]$|^The following\b")
_POINTS_AWAY = re.compile(
    r"\b(?:above|below|, see|(?:next|previous) section)\.?$|^See |^(?:The )?(?i:above|below)\b(?! \d)"
)
_ITEM = re.compile(r"(?:[-*]|\d{1,2}\.) ")
_ENDS = re.compile(r"[.!?。！？:：][\"'”’)\]]*(?: ?\[[^\]]*\]_?)*$")


@dataclass
class Statement:
    sentences: list[Line]  # one, and those after it that lean on it
    shown: list[Line] = field(default_factory=list)  # the code, items or rows that go with them

    @property
    def lines(self) -> list[Line]:
        return [*self.sentences, *self.shown]

    @property
    def text(self) -> str:
        return " ".join(" ".join(line.text for line in self.lines).split())


def is_code(text: str) -> bool:
    return text.startswith("```")


def is_item(text: str) -> bool:
    return text.startswith("- ")


def statements_in(passages: list[Passage]) -> list[Statement]:
    """In the order in which they are read. What cannot stand by itself is left out."""
    by_passage = groupby(number_lines(passages), lambda line: line.passage)
    found = (statement for index, lines in by_passage for statement in _gathered(list(lines), passages[index]))
    return [statement for statement in found if _stands_alone(statement)]


def sentences_in(passages: list[Passage]) -> list[Statement]:
    """Each by itself, for an answer that will name its source beside it."""
    lines = number_lines(passages)
    return [Statement([line]) for line in lines if count_words(line.text) > _LABEL_WORDS and not is_code(line.text)]


def _gathered(lines: list[Line], passage: Passage) -> list[Statement]:
    found: list[Statement] = []
    for line in lines:
        last = found[-1] if found else None
        if last and _goes_with(line, last, lines):
            last.shown.append(line)
        elif last and last.shown and is_item(last.shown[-1].text) and _runs_on(last.shown[-1], line, passage):
            item = last.shown.pop()
            last.shown.append(item._replace(end=line.end, text=passage.text[item.start : line.end]))
        elif last and not last.shown and _follows_on(line, last):
            last.sentences.append(line)
        else:
            found.append(Statement([line]))
    return found


def _runs_on(earlier: Line, line: Line, passage: Passage) -> bool:
    return "\n\n" not in passage.text[earlier.end : line.start] and not is_item(line.text)


def _goes_with(line: Line, last: Statement, lines: list[Line]) -> bool:
    """A short table is taken whole, as one row of it would pass for all there is."""
    lead = last.sentences[-1].text
    if headers := read_row(line.text).keys():
        is_short = sum(read_row(other.text).keys() == headers for other in lines) <= _SHORT_TABLE
        if is_short and read_row(lead).keys() == headers:
            return True
    if not _INTRODUCES.search(lead):
        return False
    if is_code(line.text):
        return not last.shown
    return is_item(line.text) and len(last.shown) < _MOST_ITEMS and all(is_item(each.text) for each in last.shown)


def _follows_on(line: Line, last: Statement) -> bool:
    lead = last.sentences[-1].text
    is_prose = not any(is_code(text) or read_row(text) for text in (lead, line.text)) and not _ITEM.match(line.text)
    has_room = len(last.sentences) < _MOST_SENTENCES
    return is_prose and has_room and (bool(_LEANS.match(line.text)) or lead.endswith((":", "：")))


def _stands_alone(statement: Statement) -> bool:
    """Drops the sentences at its end that introduce nothing or point away, and says whether the rest will do."""
    sentences = statement.sentences
    if any(is_code(line.text) and not _is_whole_and_short(line.text) for line in statement.shown):
        statement.shown = []
    while sentences and not statement.shown and _dangles(sentences[-1].text):
        sentences.pop()
    if not sentences or is_code(first := sentences[0].text.removeprefix("- ")):
        return False
    if read_row(first):
        return True
    is_sentence = bool(_ENDS.search(first)) and count_words(statement.text) > _LABEL_WORDS
    return is_sentence and not _LEANS.match(first)


def _dangles(text: str) -> bool:
    return bool(_INTRODUCES.search(text) or _POINTS_AWAY.search(text))


def _is_whole_and_short(code: str) -> bool:
    return code.endswith("\n```") and code.count("\n") <= _MOST_CODE_LINES

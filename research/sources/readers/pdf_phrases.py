"""Joins runs of text into phrases, which end where a column or a cell does."""

import itertools
import re
from dataclasses import replace

from research.sources.readers.pdf_shapes import CURRENCY, Phrase, Row, Rule, is_figure, rows_of
from research.sources.readers.scripts import TICKED, UNTICKED, lowered, raised
from research.text.money import CURRENCY_SIGNS

RIGHT_TO_LEFT = re.compile("[\u05d0-\u05ea\u0621-\u06d3\ufb1d-\ufefc]")
MARKER = re.compile(r"[•·▪◦●○■□➢►\uf000-\uf0ff*†‡–-]|\(?(?:\d{1,2}|[a-zA-Z]|[ivx]{2,4})[.)]|\[\d+\]|\^\S+")
_OPENS = re.compile(rf"\(?{CURRENCY}\(?|\(")
_CLOSES = re.compile(r"\)? ?%\)?|\)|pts|bps")
_LEADER = re.compile(r"(?: ?[.…_]){4,}")


def drawn_phrases(runs: list[Phrase], uprights: list[Rule]) -> list[Phrase]:
    """Runs that were drawn one after the other. Only these know the order of right-to-left text."""
    phrases: list[Phrase] = []
    for position, run in enumerate(runs):
        if phrases and _adjoins(last := phrases[-1], run, uprights):
            after = runs[position + 1].text if position + 1 < len(runs) else ""
            _extend(last, run, after)
        else:
            phrases.append(replace(run, text=run.text.strip()))
    return phrases


def whole_phrases(phrases: list[Phrase], uprights: list[Rule]) -> list[Phrase]:
    """Puts together what belongs together, in whichever order it was drawn."""
    parts = [part for phrase in phrases for part in _without_leaders(phrase)]
    rows = [_joined(row, uprights) for row in _with_scripts(rows_of(parts))]
    for at in (*range(len(rows)), *reversed(range(len(rows)))):
        if len(rows[at]) > 1:
            near = [phrase for row in rows[max(0, at - 3) : at + 4] for phrase in row if len(phrase.text) > 25]
            rows[at] = _unstretched(rows[at], near, uprights)
    return [phrase for row in rows for phrase in row]


def _unstretched(row: Row, near: list[Phrase], uprights: list[Rule]) -> Row:
    """Justified lines have wide gaps, but unlike those between columns, the next line runs across them."""
    joined = [row[0]]
    for phrase in row[1:]:
        last = joined[-1]
        gap = (phrase.left - last.right) / phrase.size
        reads_on = phrase.text[0].islower() or re.search(r"(?:\b[a-z]+|\w[.,:;?!)”])$", last.text[-20:])
        is_crossed = any(
            other.left < last.right - 2 and phrase.left + 2 < other.right and abs(other.size - last.size) < 0.6
            for other in near
            if 0.5 < abs(other.baseline - last.baseline) / last.size < 1.7
        )
        is_space = -0.3 < gap < (1 if is_figure(phrase.text) else 2.2) and not is_figure(last.text)
        if is_space and reads_on and is_crossed and not _is_ruled_off(last, phrase, uprights):
            _extend(last, replace(phrase, text=f" {phrase.text}"))
        else:
            joined.append(phrase)
    return joined


def _adjoins(last: Phrase, run: Phrase, uprights: list[Rule]) -> bool:
    size = max(last.size, run.size)
    gap = max(run.left - last.right, last.left - run.right)
    if abs(run.baseline - last.baseline) > 0.62 * size or gap > 0.75 * size:
        return False
    if run.left < last.right - size and not RIGHT_TO_LEFT.search(last.text + run.text):
        return False
    if gap < 0.2 * size:
        return size < 2.2 * min(last.size, run.size) or abs(run.baseline - last.baseline) < 1
    ends, begins = last.text.rpartition(" ")[2], run.text.strip()
    if abs(run.baseline - last.baseline) > 0.2 * size and min(last.size, run.size) > 0.9 * size:
        return False
    if is_figure(last.text) and _OPENS.fullmatch(begins):
        return False
    if gap > 0.4 * size and is_figure(ends) and is_figure(last.text) and is_figure(begins):
        return False
    return not _is_ruled_off(last, run, uprights)


def _is_ruled_off(last: Phrase, run: Phrase, uprights: list[Rule]) -> bool:
    return any(last.right - 1 < at < run.left + 1 and start < run.middle < end for at, start, end in uprights)


def _extend(last: Phrase, run: Phrase, after: str = "") -> None:
    rise, text = last.baseline - run.baseline, run.text
    if run.size < 0.92 * last.size and rise > 0.18 * last.size:
        text = raised(text.lstrip() if run.left - last.right < 0.15 * last.size else text, last.text, after)
        text = text[1:] if text.startswith("^") and re.search(r"\^-?\w*$", last.text) else text
    elif run.size < 0.92 * last.size and rise < -0.08 * last.size:
        text = lowered(text.lstrip() if run.left - last.right < 0.15 * last.size else text, last.text)
    elif last.size < 0.92 * run.size and rise < -0.18 * run.size and len(last.text) < 5:  # a note's number
        text = text if last.text in CURRENCY_SIGNS else f" {text.lstrip()}"
        last.baseline, last.size, last.is_bold = run.baseline, run.size, run.is_bold
    else:
        if len(text) > len(last.text):
            last.baseline, last.size = run.baseline, run.size
        last.is_bold &= run.is_bold or not any(map(str.isalnum, text))
    last.text += text
    last.left, last.right = min(last.left, run.left), max(last.right, run.right)


def _without_leaders(phrase: Phrase) -> list[Phrase]:
    """Dots that lead the eye to the next column are a gap."""
    if not _LEADER.search(phrase.text):
        return [phrase] if phrase.text else []
    parts = [part.strip() for part in _LEADER.split(phrase.text)]
    if len(parts) > 2:
        return [replace(phrase, text=" ".join(filter(None, parts)))] if any(parts) else []
    widths = [min(len(part) * phrase.size / 2, (phrase.right - phrase.left) * 0.9) for part in parts]
    ends = (
        replace(phrase, text=parts[0], right=phrase.left + widths[0]),
        replace(phrase, text=parts[1], left=phrase.right - widths[1]),
    )
    return [end for end in ends if end.text]


def _with_scripts(rows: list[Row]) -> list[Row]:
    """Raised text that was drawn apart from its line goes back to it."""
    for row, below in itertools.pairwise(rows):
        for mark in [phrase for phrase in row if len(phrase.text) < 9]:
            for phrase in below:
                is_near = phrase.baseline - mark.baseline < 0.62 * phrase.size and mark.size < 0.92 * phrase.size
                reach = 1.2 if mark.text.startswith("(") else 0.3
                if is_near and -0.2 < (mark.left - phrase.right) / phrase.size < reach:
                    _extend(phrase, mark)
                    row.remove(mark)
                    break
    return [row for row in rows if row]


def _joined(row: Row, uprights: list[Rule]) -> Row:
    joined = [row[0]]
    for position, phrase in enumerate(row[1:], 2):
        last, following = joined[-1], row[position:]
        gap = (phrase.left - last.right) / phrase.size
        if phrase.text == last.text and abs(phrase.left - last.left) < 0.2 * phrase.size:
            continue  # drawn twice, to look bold
        is_sign = is_figure(last.text) and _CLOSES.fullmatch(phrase.text) and gap < 2
        is_sign = is_sign or (phrase.text == "€" and gap < 0.6 and not (following and "€" in row[0].text))
        if is_sign or (_OPENS.fullmatch(last.text) and is_figure(phrase.text)):
            last.text, last.right = last.text + phrase.text, phrase.right
        elif _leads(last, phrase, gap, len(joined) == 1) and not _is_ruled_off(last, phrase, uprights):
            last.text, last.right = f"{last.text} {phrase.text}", phrase.right
            last.size, last.is_bold = phrase.size, phrase.is_bold
        elif gap > -0.3 and not RIGHT_TO_LEFT.search(phrase.text) and _adjoins(last, phrase, uprights):
            _extend(last, replace(phrase, text=" " * (gap > 0.12) + phrase.text))
        else:
            joined.append(phrase)
    return joined


def _leads(last: Phrase, phrase: Phrase, gap: float, is_first: bool) -> bool:
    """A bullet, a clause's number or a tick box belongs to the words after it."""
    if is_figure(phrase.text) or phrase.text in (TICKED, UNTICKED):
        return False
    if last.text in (TICKED, UNTICKED):
        return gap < 2
    is_number = re.fullmatch(r"\d{1,2}(?:\.\d{1,2})+\.?", last.text) and is_first and gap < 3
    return bool(is_number or (MARKER.fullmatch(last.text) and gap < 5 and (is_first or not is_figure(last.text))))

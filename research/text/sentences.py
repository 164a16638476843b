"""Where sentences begin and end."""

import re

import sentencex

from research.text.inline import CODE_SPAN
from research.text.words import UNSPACED

_ENDS_UNSPACED = re.compile(f"[{UNSPACED}。！？」』）]$")
# A stop inside these does not end a sentence, or their markup would be cut in two.
_INLINE_SPAN = re.compile(
    rf"\\.|(?P<span>{CODE_SPAN}|\*\*(?=\S).+?(?<=[^\s\\])\*\*|\*(?=\S)[^*\n]+(?<=[^\s\\])\*"
    r"|\[[^\]\n]*\]\([^)\s]*\)|https?://[!-~]*[a-zA-Z\d/])"
)
# The splitter takes any lone capital before a stop for an initial.
_LETTERED = re.compile(r"\b(?i:phase|part|type|class|stage|plan|option|appendix|annex|series|war) [A-Z]\. (?=[A-Z])")
# It takes a month for an abbreviation that a figure follows, even before a word.
_AFTER_A_DATE = re.compile(r"\b(?:Jan|Feb|Mar|Apr|May|June?|July?|Aug|Sept?|Oct|Nov|Dec)\. (?=[A-Z][a-z]*[ ,])")
# Nor does it end a sentence before a digit or a small letter, though these stops are never an abbreviation's.
_BEFORE_A_FIGURE = re.compile(r"[。！？](?= ?[\da-z])(?![^「『（]*[」』）])")
_DOTTED_NAME = re.compile(r"(?<=[\w\\*])\.[A-Za-z_\\]")  # "typing.Required", "ASP.NET"


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence, without the white space around it."""
    inline = [match.span() for match in _INLINE_SPAN.finditer(text) if match["span"]]
    ends = {len(text)}
    unticked = text.replace("`", "X")  # the splitter takes all from a backtick to an apostrophe for one quotation
    boundaries = [boundary["end_index"] for boundary in sentencex.get_sentence_boundaries("en", unticked)]
    missed = (
        match.end() for pattern in (_LETTERED, _AFTER_A_DATE, _BEFORE_A_FIGURE) for match in pattern.finditer(text)
    )
    for end in [*boundaries, *missed]:
        opened = next((stop for start, stop in inline if start < end < stop), None)
        if _DOTTED_NAME.match(text, end - 1):
            continue
        if opened is None:
            ends.add(end)
        elif not text[end:opened].strip("*") and text[opened : opened + 1].isspace():
            ends.add(opened)
    spans, start = [], 0
    for end in sorted(ends):
        piece = text[start:end]
        if piece.strip():
            spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
        start = end
    return spans


def sentences_of(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def space_after(sentence: str) -> str:
    """What separates this sentence from the next one."""
    return "" if _ENDS_UNSPACED.search(sentence) else " "

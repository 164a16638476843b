"""Tells the numbers that name something (PEP 779, COVID-19, Form 10-K, step 2) from those that measure it."""

import re
from collections.abc import Sequence

from research.checking.figures.figure import Figure
from research.checking.figures.lexicon import month_names
from research.checking.figures.reading import Reading
from research.checking.figures.units import is_measure, is_money
from research.text.words import terms

_NUMBERING = (
    r"(?<![A-Za-z])(?:(?i:step|phase|schritt|étape|paso)|Option|Stage|Rank|Risk|Lesson|Week|Day|Month)s?"
    r"|#|手順|ステップ|フェーズ|教訓|リスク|步骤"
)
_OWN_NUMBERING = re.compile(rf"(?:{_NUMBERING})[ -]?$")
# After these even a number like a year is a name. The second kind are everyday words too, so they need their capital.
_SERIES = re.compile(
    r"(?:(?<![A-Za-z])(?:(?i:section|article|chapter|clause|paragraph|annex|appendix|exhibit|tier|page|pep|rfc|iso|iec|port"
    r"|artikel|abschnitt|kapitel|chapitre|artículo)|Form|Note|Item|Table|Figure|Rule|Part|Schedule|Regulation"
    rf"|Directive|Level)s?|\b(?:Art|Sec|Fig|pp?)\.|[§第]|注記|{_NUMBERING})[ -]?$"
)
_WORD_BEFORE = re.compile(r"(?<![A-Za-z])(?P<word>[A-Za-z]+)(?P<joint>[ _/-]?)$")
# Letters that are no unit: 10-Q, 5G, 777X and 401(k), but not 16GB, 230V or 10X.
_LETTERS_AFTER = re.compile(
    r"(?:-[A-Z]|(?<=\d{3})X|(?![CFJLNVWX](?![A-Za-z])|[KMGTP][BWVJ])[A-Z]{1,2}|\([a-z]\))(?![A-Za-z])"
)
_COUNTER = re.compile(r" ?(?:[人名件個社台倍歳回年日円个]|[かヶカ]月|時間|(?:people|times|points?|bps|x)\b|×)")
_NEAR = 4  # words on each side
_CONTINUES = re.compile(
    r"[a-z]?(?:\(\w\))*(?:(?P<glued>[-–:/_(])|,? (?:and|or|to|through|&) |[〜~・と]|(?P<comma>, |、))"
)


def numbers_in_names(claim: Reading, passages: Sequence[Reading]) -> set[Figure]:
    names: set[Figure] = set()
    last, is_list = None, False
    for figure in claim.figures:
        series = _SERIES.search(claim.text, max(0, figure.start - 24), figure.start)
        if _is_amount(figure, claim, is_in_series=bool(series)):
            last = None
        elif series or _is_in_name(figure, claim, passages):
            last, is_list = figure, bool(series and series[0].rstrip().endswith("s"))
        elif last and (joint := _CONTINUES.fullmatch(claim.text, last.end, figure.start)):
            # "PEPs 517, 518 and 621" goes on; "under PEP 668, 150 scripts" and "PEP 668 and 2023" do not.
            last = figure if is_list or joint["glued"] or not (joint["comma"] or _is_recent_year(figure)) else None
        else:
            last = None
        if last and not _is_miswritten(figure, claim, passages):
            names.add(figure)
    return names


def _is_amount(figure: Figure, claim: Reading, *, is_in_series: bool) -> bool:
    after = claim.text[figure.end :]
    is_lettered = re.fullmatch(r"\d\d?-?[A-Za-z]", figure.text)  # its letter was read as a scale
    if is_in_series:
        return figure.unit == "%" or (figure.scaled and not is_lettered)
    if is_lettered and figure.text.isupper() and not (figure.hedge or is_money(figure.unit)):
        return "-" not in figure.text and bool(re.match(r" (?:[a-z]{3,}s|people)\b", after))  # "5M users", "3M said"
    if figure.text.isdecimal() and _LETTERS_AFTER.match(claim.text, figure.end):
        return is_money(figure.unit) or figure.is_year
    is_plain = re.fullmatch(r"\d+(?:\.\d+)*", figure.text) and not figure.period
    return bool(not is_plain or figure.scaled or is_measure(figure.unit) or _COUNTER.match(after))


def _is_in_name(figure: Figure, claim: Reading, passages: Sequence[Reading]) -> bool:
    before, after = claim.text[: figure.start], claim.text[figure.end :]
    if figure.scaled or (figure.text.isdecimal() and _LETTERS_AFTER.match(claim.text, figure.end)):
        return True
    if not (match := _WORD_BEFORE.search(before[-40:])) or figure.loose:
        return False
    word, joint = match["word"], match["joint"]
    # A rank or a record's number is known only from the source, unlike the name of a standard.
    if word in ("FY", "CY", "AD", "v") or word.lower() in ("fiscal", "to", "id", "no", "number"):
        return False
    if _is_recent_year(figure):
        serial = re.match(r"-(\d+)", after)  # ASU 2016-02, CVE-2021-44228
        return word.isupper() and bool(serial) and not re.match(r"-(?:19|20)\d\d(?!\d)", after)
    if figure.version:
        return joint == "-" or not _has_other_release(figure.version, passages)
    if joint != " ":
        return True
    if figure.hedge or not word[0].isupper() or not terms(word):
        return False
    if word[1:] != word[1:].lower():
        return True
    is_score_or_date = re.match(r"[-–]\d\d?\b", after) or figure.is_year or word.lower() in month_names(claim.language)
    return not is_score_or_date and _is_proper(word, claim, passages)


def _is_miswritten(figure: Figure, claim: Reading, passages: Sequence[Reading]) -> bool:
    """Whether the evidence has, among the same words, this name with a number that the sentence leaves out.

    The label alone would not do: a text on one standard is fairly cited in a sentence that names another.
    """
    label = re.search(r"[A-Za-z]+\.?[ -]?$", claim.text[: figure.start])
    if not label or _OWN_NUMBERING.search(label[0]):
        return False
    own, around = {other.text for other in claim.figures}, _neighbours(claim.text, label.start(), figure.end)
    namesake = re.compile(rf"(?<![A-Za-z]){re.escape(label[0])}(\d+(?:\.\d+)*)", re.IGNORECASE)
    least = 2 if _SERIES.search(label[0]) else 1  # "defined in PEP" goes with many numbers
    return any(
        match[1] not in own and len(around & _neighbours(passage.text, *match.span()) - terms(label[0])) >= least
        for passage in passages
        for match in namesake.finditer(passage.text)
    )


def _neighbours(text: str, start: int, end: int) -> frozenset[str]:
    words = [*text[max(0, start - 60) : start].split()[-_NEAR:], *text[end : end + 60].split()[:_NEAR]]
    return terms(" ".join(words))


def _is_recent_year(figure: Figure) -> bool:
    return figure.is_year and int(figure.text) >= 1900


def _has_other_release(version: str, passages: Sequence[Reading]) -> bool:
    """Then "Python 3.10" is no mere name: it says which release, and the evidence says another."""
    release = re.compile(rf"(?<![\d.]){version.partition('.')[0]}\.\d")
    return any(release.search(passage.text) for passage in passages)


def _is_proper(word: str, claim: Reading, passages: Sequence[Reading]) -> bool:
    """A capital tells only within a sentence, and never in German."""
    within = re.compile(rf"(?:[a-z,] |[^\x00-\x7f]){word}(?![A-Za-z])")
    return claim.language != "de" and any(within.search(reading.text) for reading in (claim, *passages))

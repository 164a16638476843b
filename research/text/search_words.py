"""Cuts a text into the words that searches match. Documents, pages, reports and queries all go by these rules."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from research.text.word_forms import fold, number_forms, word_forms
from research.text.words import STOP_WORDS, UNSPACED

LONGEST_FORM = 40
# Also Korean, Thai, Lao, Burmese, Khmer and rare Han
_PAIRED = f"{UNSPACED}\u3005\uac00-\ud7af\u0e01-\u0e3a\u0e40-\u0e4e\u0e80-\u0ecf\u1000-\u103f\u1780-\u17d3"
_PAIRED += "\U00020000-\U0003134f"
_SIGNS = "\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u0670\u0900-\u0963\u0970-\u0dff"  # no letters to `re`
_LETTERS = rf"[^\W\d_{_PAIRED}]+(?:[{_SIGNS}]+[^\W\d_{_PAIRED}]*)*"
_NUMBER = r"\d+(?:[.,']\d+)*"
_SCALES = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12, "mn": 6, "bn": 9, "万": 4, "億": 8, "亿": 8}
_SCALE = "|".join(rf"{scale}\b" if scale.isascii() else rf"{scale}(?!\d)" for scale in _SCALES)
_PART = re.compile(rf"[{_PAIRED}]+|{_NUMBER}|{_LETTERS}")
_TOKEN = re.compile(
    rf"[{_PAIRED}]+|\d{{1,3}}(?: \d{{3}})+(?![.,]?\d{{3}}|\d)(?:[.,]\d\d?)?|{_NUMBER} ?(?i:{_SCALE})|(?:[A-Z]\.){{2,}}"
    rf"|(?:{_NUMBER}|{_LETTERS})(?:[-_&/]?(?:{_NUMBER}|{_LETTERS})){{0,8}}(?:(?:\+\+?|#)(?![\w+#]))?"
)
_FISCAL_YEAR = re.compile(r"(?<![^\W\d_])(?:FY|fy) ?'?(?:20)?(\d\d)(?!\d)")
_IS_PAIRED = re.compile(f"[{_PAIRED}]")
_ALIKE = {"’": "'", "‐": "-", "‑": "-", "–": "-", "・": " ", "\u066c": ",", "\u066b": ".", "\u00ad": "", "\u200b": ""}
_UNUSUAL = re.compile(f"[{''.join(_ALIKE)}]")
_NEVER_ACRONYMS = frozenset(["a", "i", "and", "or", "of", "the", "for", "to", "in"])
_SYMBOLS = {"++": "_pp", "+": "_p", "#": "_sharp"}


class Word(NamedTuple):
    """Two words match if they share a form. Forms hold only letters, digits, "." and "_"."""

    forms: tuple[str, ...]  # the first is the word's own; others may be those of a whole that it is part of
    plain: str  # as written, but for case and accents
    is_stop: bool = False
    is_paired: bool = False  # a character with its follower, in a script whose words have no spaces between them


def words_in(text: str, languages: tuple[str, ...] = ()) -> list[Word]:
    """Words in Latin letters are stemmed as English, and as each of `languages`."""
    return [word for token in _tokens(text) for word in _words(token, languages)]


def words_sought(query: str, languages: tuple[str, ...] = ()) -> list[Word]:
    """A run's last character is in the pair before it, so it is sought only if it stands alone."""
    runs = (_words(token, languages) for token in _tokens(query))
    return [word for run in runs for word in (run[:-1] if run[0].is_paired and len(run) > 1 else run)]


def _tokens(text: str) -> list[str]:
    if not text.isascii():
        text = _UNUSUAL.sub(lambda match: _ALIKE[match[0]], unicodedata.normalize("NFKC", text))
    return _TOKEN.findall(_FISCAL_YEAR.sub(r" 20\1", text) if "FY" in text or "fy" in text else text)


def _words(token: str, languages: tuple[str, ...]) -> tuple[Word, ...]:
    if _IS_PAIRED.match(token):
        pairs = (token[start : start + 2] for start in range(len(token)))
        return tuple(Word((pair,), pair, is_paired=True) for pair in pairs)
    return _spaced_words(token, languages)


@lru_cache(maxsize=30_000)
def _spaced_words(token: str, languages: tuple[str, ...]) -> tuple[Word, ...]:
    """Each part of "XR-500" or "1.25 million" is a word, and also stands for the whole."""
    parts = _PART.findall(token)
    whole = _whole(token, parts) if len(parts) > 1 else []
    words = []
    for part in parts:
        plain = fold(part)
        forms = number_forms(part) if part[0].isdecimal() else word_forms(part, languages)
        is_stop = plain in STOP_WORDS
        if is_stop and part.isupper() and plain not in _NEVER_ACRONYMS:
            forms, is_stop = [f"{plain}_"], False  # "IT", "WHO"
        if part is parts[-1] and (symbol := _SYMBOLS.get(token[len(token.rstrip("+#")) :])):
            is_name = len(part) == 1 and part.isalpha()  # "C++" is no "C", but "Disney+" is Disney's
            forms, is_stop = [plain + symbol] if is_name else [*forms, plain + symbol], False
        forms = [_safe(form) for form in (*forms, *whole)]
        words.append(Word(tuple(dict.fromkeys(forms)), _safe(plain), is_stop and not whole, part[0] in _SCALES))
    return tuple(words)


def _whole(token: str, parts: list[str]) -> list[str]:
    if len(parts) == 2 and parts[0][0].isdecimal() and (power := _SCALES.get(parts[1].lower())):
        amount = number_forms(parts[0])[0]
        return [f"{Decimal(amount).scaleb(power).normalize():f}"] if amount.count(".") < 2 else []
    if " " in token:
        return number_forms("".join(parts))
    joined = "".join(parts)
    if joined.isalpha():
        return [f"{fold(joined)}_" if fold(joined) in STOP_WORDS else word_forms(joined, ())[0]]
    return [fold(joined)]


def _safe(form: str) -> str:
    return re.sub(r"[^a-z0-9_\x80-\U0010ffff]", ".", form)[:LONGEST_FORM] or "."

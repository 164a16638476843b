"""What a person would call a document: by its title, its file's name, whom it is about and the year that it covers."""

import re
from collections import Counter
from datetime import date
from posixpath import splitext

from research.sources.keywords import IN_LABEL, PERIOD, marked_terms
from research.text.money import CURRENCY_SIGNS
from research.text.search_words import words_in

_YEAR = re.compile(
    rf"(?<![\d.,{CURRENCY_SIGNS}])((?:19|20)\d\d)(?![.,]?\d)|(?<![a-z])FY ?'?(\d\d)(?!\d)", re.IGNORECASE
)
_WORD = re.compile(r"\w*[^\W\d_]\w*")
_OPENING, _SAMPLE = 1500, 200_000  # characters
_OFTEN = 12
_MOST_SUBJECTS = 3


def label_terms(title: str, name: str, published: date | None, text: str, languages: tuple[str, ...]) -> str:
    """Many a title and file name say nothing, so the text has a say too."""
    sample = text[:_SAMPLE]
    stated = f"{title}\n{splitext(name)[0]}"
    words = words_in("\n".join([stated, *_subjects(sample), str(published.year) if published else ""]), languages)
    commonest = Counter(years_in(sample)).most_common(1)
    periods = {*years_in(stated), *(year for year, count in commonest if count >= _OFTEN)}
    terms = marked_terms(list(dict.fromkeys(words)), IN_LABEL)
    return " ".join([terms, *(f"{PERIOD}{year}" for year in sorted(periods))])


def years_in(text: str) -> list[int]:
    return [int(year or f"20{short}") for year, short in _YEAR.findall(text)]


def _subjects(text: str) -> list[str]:
    """The names in a text's opening that it keeps returning to. A name is seldom written in small letters."""
    counts = Counter(_WORD.findall(text))
    names = Counter[str]()
    for word in dict.fromkeys(word.lower() for word in _WORD.findall(text[:_OPENING]) if len(word) > 1):
        capitalised = sum(counts[form] for form in {word.title(), word.upper()} - {word})
        if capitalised >= max(_OFTEN, 4 * counts[word]):
            names[word] = capitalised
    return [name for name, _ in names.most_common(_MOST_SUBJECTS)]

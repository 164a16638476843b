"""Names by which one document mentions another."""

import re

from research.text.search_words import words_in

_LONGEST_NAME = 8


def name_of(title: str) -> str:
    """The title without its subtitle or bracketed qualifier. A single word is too common to be a name."""
    words = words_in(re.split(r": | \(", title, maxsplit=1)[0])
    return " ".join(word.forms[0] for word in words) if 1 < len(words) <= _LONGEST_NAME else ""


def possible_names(text: str) -> list[str]:
    words = [word.forms[0] for word in words_in(text)]
    sizes = range(2, _LONGEST_NAME + 1)
    return [" ".join(words[start : start + size]) for size in sizes for start in range(len(words) - size + 1)]

"""The terms that the index holds for a passage. A mark before a term says where it stood."""

from collections.abc import Sequence

from research.text.search_words import Word

IN_BODY, IN_HEADING, IN_LABEL, PERIOD = "", "_", "__", "___"


def body_terms(words: Sequence[Word]) -> tuple[str, str]:
    """Each word's own form, in order so that neighbours can be told; and all their other forms."""
    others = (form for word in words if len(word.forms) > 1 for form in word.forms[1:])
    return " ".join([word.forms[0] for word in words]), " ".join(others)


def marked_terms(words: Sequence[Word], mark: str) -> str:
    own = [word.forms[0] for word in words]
    others = dict.fromkeys(form for word in words for form in word.forms[1:])
    return " ".join(mark + form for form in (*own, *others))

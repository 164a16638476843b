"""Notices a prompt that the server cut to its window without an error, by the count of tokens that it reports.

Ollama keeps a window's worth of such a prompt, or in later versions half a window and two tokens.
"""

from math import log2

from research.text.words import estimate_tokens

_SLACK = 5
_LEAST_KEPT = 1000
_MOST_LETTERS_A_TOKEN = 4.8


def is_cut(text: str, counted: int, window: int) -> bool:
    """Where the server has told its window."""
    estimate = estimate_tokens(text)
    is_halved = abs(counted - window // 2) <= _SLACK and estimate > 0.6 * window
    is_whole = counted > window // 2 + _SLACK and counted < window - _SLACK
    return is_halved or counted >= window - _SLACK or (estimate > window and not is_whole)


def window_shown_by(text: str, counted: int) -> int | None:
    """Where it has not. Tokenizers differ widely, so only a count that none would give is taken for a cut."""
    if counted < _LEAST_KEPT:
        return None
    words, edge = text.split(), 2 ** round(log2(counted))
    is_at_edge = abs(counted - edge) <= _SLACK and counted < len(" ".join(words)) / _MOST_LETTERS_A_TOKEN
    if not (is_at_edge or counted < 0.9 * len(words)):
        return None
    return 2 * edge if counted == edge + 2 else counted

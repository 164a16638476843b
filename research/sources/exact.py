"""Finds exact words, whatever their case, spacing, quotation marks and dashes."""

import re

from research.text.words import UNSPACED

_QUOTES, _DASHES = "'‘’‚′`\"“”„«»″", "-‐‑‒–—−"
_LIGATURES = {"ffi": "ﬃ", "ffl": "ﬄ", "ff": "ﬀ", "fi": "ﬁ", "fl": "ﬂ"}
_UNIT = re.compile(rf"\s+|{'|'.join(_LIGATURES)}|.", re.IGNORECASE)
_SPACED = rf"[^\W_{UNSPACED}\u0e00-\u0eff\uac00-\ud7af]"
_LONGEST = 500


def exact_pattern(words: str) -> re.Pattern[str] | None:
    """It starts where a word does. It may end inside one, as before a plural's ending, but not inside a number."""
    words = words.strip().strip(_QUOTES + "…").strip()[:_LONGEST]
    if not words:
        return None
    start = f"(?<!{_SPACED})" if re.match(_SPACED, words) else ""
    end = r"(?!\d)" if words[-1].isdigit() else ""
    return re.compile(start + "".join(map(_forgiving, _UNIT.findall(words))) + end, re.IGNORECASE)


def _forgiving(unit: str) -> str:
    if unit.isspace():
        return r"\s*"
    if ligature := _LIGATURES.get(unit.lower()):
        return f"(?:{unit}|{ligature})"
    return next((f"[{re.escape(kind)}]" for kind in (_QUOTES, _DASHES) if unit in kind), re.escape(unit))

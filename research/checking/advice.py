"""Finds the facts that a piece of advice carries. Its own numbers, such as "pilot it on 10% of traffic", are free."""

import re

from research.text.money import CURRENCY_SIGNS

_AMOUNT = rf"[A-Z]{{,2}}[{CURRENCY_SIGNS}] ?\d[\d,.]*(?: ?(?:[mb]illion|trillion|thousand|[kKmM]|bn)\b)?"
_MONEY = re.compile(_AMOUNT)
_ASSERTED = re.compile(
    r"\b(?:because|since|given|now that|as(?= (?:it|its|they|their|the|[A-Z]\w+)\b)|which|whose|weil|parce que|porque)"
    r" (?P<reason>[^;]+)"
    r"|^(?P<ground>.+?)(?:, (?:so|hence|therefore) |(?:ので|ため)、)"
    rf"|(?:\b(?:its|their|the (?:current|reported))|['’]s) (?P<known>{_AMOUNT}|\d[\d.,]*%)"
)
_NOT_YET = re.compile(r"\b(?:should|would|will|could|may|might|must|can|if|unless)\b")


def facts_in(advice: str, *, is_cited: bool) -> str:
    """Its reasons and what it takes as known. Beside a citation, a sum of money reads as the source's too."""
    parts = [match[str(match.lastgroup)] for match in _ASSERTED.finditer(advice)]
    sums = _MONEY.findall(advice) if is_cited and not _NOT_YET.search(advice) else []
    return "; ".join([*(part for part in parts if not _NOT_YET.search(part)), *sums])

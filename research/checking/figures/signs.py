"""Whether two mentions of a figure point opposite ways. Accounts bracket outlays too, so brackets say little."""

import re

from research.checking.figures.mentions import Mention
from research.checking.figures.units import CURRENCY
from research.text.money import CURRENCY_SIGNS

_MONEY = rf"(?:[A-Z]{{,2}}(?:{CURRENCY}) ?)?"
_FILLER = rf"(?: (?:by|of|about|around|roughly|nearly|almost|some|over|more than|a further|just))* {_MONEY}$"
_RISE = r"ros?e|rises?|risen|rising|gr[eo]wn?|grows|growing|growth|increas(?:e[ds]?|ing)|climbed|jumped|surged|up"
_FALL = r"f[ae]ll(?:s|en|ing)?|drop(?:s|ped)?|declin(?:e[ds]?|ing)|decreas(?:e[ds]?|ing)|shr[aiu]nk|slid|plunged|down"
_UNIT = r" ?(?:%|per ?cent|percentage points?)? ?"
_PROFIT = re.compile(
    r"\b(?:(?:net|operating|pre-?tax|comprehensive) income|profits?|earnings|EPS|EBIT(?:DA)?|margin|surplus"
    r"|(?:free|operating) cash flow|earned)\b",
    re.IGNORECASE,
)
_LOSS = re.compile(rf"\b(?:loss(?:es)? (?:of|was|were)|lost|deficit (?:of|was)){_FILLER}", re.IGNORECASE)
_IS = re.compile(rf"\b(?:was|were|is|are|of|reached|earned|totall?ed|(?:came|rose|grew) to|stood at){_FILLER}")
# Any of these may carry the sign in the figure's place, or turn it round.
_MAY_NEGATE = re.compile(
    rf"\b(?:{_FALL}|los[st]\w*|negative\w*|minus|below|less|lower|reduc\w+|cuts?|deficits?|shortfall|contract\w+"
    r"|outflows?|used|expenses?|costs?|charges?|tax(?:es)?|impact\w*|effects?|drag|headwinds?|discount\w*|hit"
    r"|non-?controlling|minority|eliminat\w+|adjust\w+|change[ds]?|differen\w+|no[t]?)\b",
    re.IGNORECASE,
)
_EITHER = re.compile(r"\((?:loss(?:es)?|deficit|decrease|decline)\)|\bpre-?tax|(?:before|after) tax", re.IGNORECASE)
_OPPOSITES = {("rise", "fall"), ("rise", "minus"), ("rise", "bracket"), ("fall", "plus"), ("plus", "minus")}
_OPPOSITES |= {("profit", "loss"), ("profit", "minus"), ("profit", "bracket"), ("level", "minus")}


def are_opposite(one: Mention, other: Mention) -> bool:
    signs = sign_of(one), sign_of(other)
    return signs in _OPPOSITES or signs[::-1] in _OPPOSITES


def is_change(mention: Mention) -> bool:
    return sign_of(mention) in ("rise", "fall") or bool(re.search(r"\w{3}ed by $", mention.before))


def sign_of(mention: Mention) -> str:
    """One of the names in `_OPPOSITES`, or "" where code cannot tell."""
    before, after = mention.before, mention.after
    if written := re.search(
        rf"(?:^|[(:|={CURRENCY_SIGNS}]|(?<![\d%]) |(?<=; ))(?:([-+])|[▲△] ?|minus |negative ){_MONEY}$", before
    ):
        return "plus" if written[1] == "+" else "minus"
    if re.search(rf"\({_MONEY}$", before) and re.match(r" ?%?\)", after):
        return "bracket" if mention.is_cell and not _is_aside(mention) else ""
    said = _EITHER.sub("", mention.row_name if mention.is_cell else mention.sentence)
    if _moves(_FALL, "lower", mention):
        return "fall"
    if _moves(_RISE, "higher", mention):
        return "" if re.search(r"\b(?:los[st]|negative|deficit)", said, re.IGNORECASE) else "rise"
    if _LOSS.search(before) or re.match(r" (?:net |operating )?loss\b", after):
        return "loss"
    if _MAY_NEGATE.search(said) or not (mention.is_cell or _IS.search(before)):
        return ""
    if _PROFIT.search(said):
        return "profit"
    return "level" if not mention.is_cell and mention.figure.unit in ("%", "°C", "°F") else ""


def _is_aside(mention: Mention) -> bool:
    """As in "rose to $5m (12%)", where two figures side by side are no row, or where they share a cell."""
    if re.search(rf"\| *[-+]?{_MONEY}[\d.,]+[%a-z]* \({_MONEY}$", mention.before):
        return True
    if mention.label or "|" in mention.before:
        return False
    is_prose = re.search(r"\b(?:was|were|is|are|to|by|about|rose|grew|fell|\w{3,}ed) \W?\d", mention.before)
    return bool(is_prose or mention.after.lstrip().startswith("%") or re.search("[a-z]", mention.figure.text))


def _moves(words: str, comparative: str, mention: Mention) -> bool:
    leads = re.search(rf"(?<!made )(?<!make )(?<!makes )\b(?:{words}){_FILLER}", mention.before, re.IGNORECASE)
    follows = re.match(rf"{_UNIT}(?!up\b|down\b|\w+ing\b)(?:{words}|{comparative})\b", mention.after)
    return bool(leads or (follows and not re.search(rf"\b(?:to|from|at) {_MONEY}$", mention.before)))

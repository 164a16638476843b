"""Names that a text has and its evidence lacks, which a small model overlooks unless they are pointed out."""

import re

from research.text.words import overlap, terms

_WORD = re.compile(r"(?<=[a-z,] )[A-Z][A-Za-z]+|\b[A-Z][a-z]*[A-Z][A-Za-z]*")
_CAPITALISED = r"[A-ZÀ-ÖØ-ÞĆČĐİŁŌŚŞŠŽ](?:\.|[\w'’-]*)"
_PARTICLE = r"(?:(?:of|the|d[aeiou]|de[lnr]|v[ao]n|la|le|bin|ibn) )*(?:al-|d['’])?"
_IN_REQUEST = re.compile(rf"(?<= ){_CAPITALISED}(?: (?:{_CAPITALISED}|\d+))*")
_ROLE = r"[a-z]+(?: and [a-z]+)? (?:by|to)"
_IN_STATEMENT = re.compile(rf"\b(?:(?P<role>{_ROLE}) )?(?P<name>{_CAPITALISED}(?: {_PARTICLE}{_CAPITALISED})+)")
_POSSESSIVE = re.compile(r"['’]s$")
_MENTIONED = 0.8


def unknown_names(claim: str, text: str) -> list[str]:
    return [name for name in dict.fromkeys(_WORD.findall(claim)) if not terms(name) <= terms(text)]


def with_roles(text: str) -> list[tuple[str, str]]:
    """Each name, with the words that introduce it, as in "written and directed by".

    A name has two words or more here, since a single capitalised word is too often a month or a nationality.
    """
    found = (match for match in _IN_STATEMENT.finditer(text) if len(terms(match["name"])) > 1)
    return [(_POSSESSIVE.sub("", match["name"]), match["role"] or "") for match in found]


def unmentioned(request: str, evidence: list[str]) -> list[str]:
    """The people and things of a request that no one piece of evidence speaks of."""
    names = (_POSSESSIVE.sub("", name) for name in _IN_REQUEST.findall(request))
    return [name for name in names if terms(name) and all(overlap(name, text) < _MENTIONED for text in evidence)]

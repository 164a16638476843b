"""Makes a model's inline Markdown safe to show, and keeps what it took from its sources from being read as markup."""

import re
import unicodedata
from collections.abc import Callable

from research.drafts.markers import MARKER
from research.text.formulas import readable
from research.text.inline import CODE_SPAN, VERBATIM, literal, plain
from research.text.numbers import WORDED_SUM, in_digits

_WITHIN_PARAGRAPH = r"(?:(?!\n[ \t]*\n)[^`])"
_FORMULA = (
    rf"(?<!\\)\\\((?P<inline>{_WITHIN_PARAGRAPH}{{1,1000}}?)\\\)"
    rf"|(?<!\\)\\\[(?P<display>(?:(?!(?<!\\)\\\[){_WITHIN_PARAGRAPH}){{1,2000}}?)\\\]"
    rf"|(?<![\\$])\$\$(?P<dollars>(?:(?!(?<!\\)\$){_WITHIN_PARAGRAPH}){{1,2000}})\$\$(?!\$)"
    r"|(?<![\\$\w])\$(?=[^$\n]*(?:\\[a-zA-Z]{2}|\^))(?P<dollar>[^\s$`][^$`\n]{0,300}(?<=[^\s\\]))\$(?![a-zA-Z\d])"
)
_MATHEMATICAL = re.compile(r"[\\^_=+<>*/]|^\s.*\s$|^[a-zA-Z]$", re.DOTALL)
_PATTERN_CLASS = re.compile(r"(?<!\\)\\[dswDSW](?![a-zA-Z])")  # "\(\d+\)" is a regular expression
_LINK = (
    r"(?P<image>[ \t]?!)?\[(?P<text>(?:[^\[\]\n]|\[[^\[\]\n]*\])*)\]"
    r"\((?P<target>(?:[^()\s]|\([^()\s]*\))*)(?: \"[^\"\n]*\")?\)"
)
_PLACE = re.compile(r"[:/#]|\.[a-zA-Z]|^(?:url|link)?$")
_IN_ADDRESS = r"[\w!#$%&'*+,./:;=?@~{}-]"
_ADDRESS = (
    r"(?P<before>[ \t]?[(<]?)(?P<address>(?ai:(?:(?:https?|ftp)://|\bwww\.|\bdoi:\s*(?=10\.)|\b10\.\d{4,9}/(?![\d.]{1,4}\b))"
    rf"(?:{_IN_ADDRESS}|\({_IN_ADDRESS}*\))*(?:[a-z\d/=}}]|\({_IN_ADDRESS}+\))))(?P<after>[)>]?)"
)
_ADDRESS_PREFIX = re.compile(r"^(?:\w+://(?:dx\.)?doi\.org/|doi:\s*)", re.IGNORECASE)
_WORD = r"(?:(?!<br)[!-_a-~]){1,500}"  # ASCII, without backticks
_STARRED_NAME = re.compile(r"^([(\[]?)(\*{1,2}[a-z_]\w*)(?![\w*])")
_FACTS_IN_PARENTHESES = r"\(F\d{1,4}(?:[,;–-] ?F\d{1,4})*\)"
_BOLD = r"\*\*(?P<bold>[^\s*](?:[^*\n]*[^\s*\\])?)\*\*"


def with_readable_formulas(markdown: str, evidence: str) -> str:
    def convert(match: re.Match[str]) -> str:
        latex = match["inline"] or match["display"] or match["dollars"] or match["dollar"]
        if _PATTERN_CLASS.search(latex):
            return match[0]
        if match["display"] and re.fullmatch(MARKER, f"[{latex}]"):
            return f"[{latex}]" if _names_facts(latex) else match[0]
        if match["display"] and f"[{latex}]" in evidence and match[0] not in evidence:
            return match[0]
        if match["inline"] or _MATHEMATICAL.search(latex):
            return literal(readable(latex)).replace("|", "\\|")
        return match[0]

    return _replace(_FORMULA, convert, markdown, CODE_SPAN)


def cleaned(text: str, evidence: str) -> str:
    """One paragraph or cell. Code spans stay as they are."""
    text = _replace(_LINK, lambda link: _unlinked(link, evidence), text)
    text = _replace(_ADDRESS, lambda address: _if_stated(address, evidence), text)
    text = _replace(_WORD, lambda word: _as_in_source(word[0], evidence), text, CODE_SPAN)
    text = _replace(WORDED_SUM, lambda sum_: in_digits(sum_, evidence), text)
    text = _replace(_FACTS_IN_PARENTHESES, lambda facts: _as_marker(facts[0], evidence), text)
    text = _replace(MARKER, lambda marker: _unless_quoted(marker[0], evidence), text)
    return _replace(_BOLD, _closable, text).strip()


def _replace(pattern: str, change: Callable[[re.Match[str]], str], text: str, skipping: str = VERBATIM) -> str:
    return re.sub(f"(?P<skipped>{skipping})|{pattern}", lambda match: match["skipped"] or change(match), text)


def _unlinked(link: re.Match[str], evidence: str) -> str:
    is_quoted = link[0] in evidence and "/" not in link["target"]  # "handlers[name](event.data)"
    if link["image"] and not is_quoted:
        return ""
    if is_quoted or not _PLACE.search(link["target"]):
        return link[0]
    marker = f"[{link['text']}]"
    return marker if re.fullmatch(MARKER, marker) else _replace(_LINK, lambda m: _unlinked(m, evidence), link["text"])


def _if_stated(match: re.Match[str], evidence: str) -> str:
    before, address, after = match["before"], match["address"], match["after"]
    pair = before.strip() + after
    if _ADDRESS_PREFIX.sub("", address).rstrip("/") in evidence:
        return before[:-1] + address if pair == "<>" else match[0]
    return "" if pair in ("", "()", "<>") else before + after if before.strip() else after


def _as_in_source(word: str, evidence: str) -> str:
    """Escapes the stars, underscores and backslashes that belong to a word, and leaves those that stress it."""
    if not re.search(r"[*_\\]", word):
        return word
    bare = re.sub(rf"(?:(?<!\\){MARKER}|[.,;:!?\"'*])+$", "", word).lstrip("*\"'")
    for core in (bare, bare.removeprefix("(").removesuffix(")")):
        if re.search(r"[*\\]", core) and _stands_in(core, evidence) and not re.search(r"\w\*\*\W|\W\*\*\w", core):
            return word.replace(core, literal(core), 1)
    word = _STARRED_NAME.sub(lambda m: m[1] + literal(m[2]) if _is_name(m[2], evidence) else m[0], word)
    word = re.sub(r"(?<=[a-zA-Z\d])\*{1,2}(?=[a-zA-Z\d])", lambda stars: literal(stars[0]), word)
    return _replace(r"\b(?:_\w+|\w+_)\b", lambda name: _underscored(name[0], evidence), word)


def _stands_in(word: str, evidence: str) -> bool:
    return (
        len(word) > 1
        and word in evidence
        and bool(re.search(rf"(?<![\w\\]){re.escape(word)}(?![\w\\])", evidence, re.ASCII))
    )


def _is_name(starred: str, evidence: str) -> bool:
    """Whether a source has "**kwargs" with no stars to close it."""
    start = evidence.find(starred)
    return start >= 0 and plain(evidence[start : start + 1000].partition("\n\n")[0]).startswith(starred)


def _underscored(name: str, evidence: str) -> str:
    is_dunder = name.startswith("__") and name.endswith("__")
    return literal(name) if is_dunder or name in evidence else name


def _names_facts(marker: str) -> bool:
    return bool(re.search(r"[Ff]\d", marker))


def _as_marker(facts: str, evidence: str) -> str:
    """Unless a source speaks of, say, the key F5."""
    is_named = any(re.search(rf"(?<![\w\[]){label}\b", evidence) for label in re.findall(r"F\d+", facts))
    return facts if is_named else f"[{facts[1:-1]}]"


def _unless_quoted(marker: str, evidence: str) -> str:
    is_text = marker in evidence or re.search(r"(?<!\d)0", marker)  # nothing is numbered from zero
    return f"\\{marker}" if is_text and not _names_facts(marker) else marker


def _closable(match: re.Match[str]) -> str:
    """Markdown sees no bold in "**手順：**まず", where the stars stand between punctuation and a letter."""
    text, start, end = match["bold"], 0, len(match["bold"])
    if match.string[match.start() - 1 : match.start()].isalnum():
        while start < end and _is_punctuation(text[start]):
            start += 1
    if match.string[match.end() : match.end() + 1].isalnum():
        while start < end and _is_punctuation(text[end - 1]):
            end -= 1
    return f"{text[:start]}**{text[start:end]}**{text[end:]}" if start < end else match[0]


def _is_punctuation(character: str) -> bool:
    return unicodedata.category(character)[0] in "PS" and character not in "`\\[]【】"

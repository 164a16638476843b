"""Close wording, for a small model that turns "should be" into "is" and then passes its own sentence.

It still picks and concludes. But a fact is its source's own sentence, and code takes back a summary's rewording that
does more than shorten it. The word lists are English; in other languages only the ban on new words holds.
"""

import re
from dataclasses import replace
from datetime import date
from textwrap import shorten

from research.checking.figures import figures
from research.drafts.draft import Block, Section, Sentence
from research.evidence.facts import Quote
from research.method import citing
from research.method.prose import one_line
from research.method.state import Citable
from research.text.inline import literal
from research.text.rows import read_row
from research.text.titles import split_status
from research.text.words import overlap, similarity, terms

_RESTATES = 0.5  # of a sentence's terms, found in one fact
_COPIED = 0.7
_LINKS = terms("additionally although because besides furthermore moreover still thus therefore though yet says")
_NEGATION, *_HEDGES = [
    re.compile(rf"\b(?:{words})\b", re.IGNORECASE)
    for words in (
        r"no|not|never|without|unlikely|cannot|\w+n['’]t",
        r"can|could|may|might|would|potential\w*|probabl[ey]|possibl[ey]|likely",
        r"should|must|ha(?:ve|s) to|need\w*|requir\w+",
        r"propos\w+|expect\w*|believ\w+|plan(?:s|ned)?|aim\w*|hop\w+|estimat\w+",
        r"if|when|unless|except|only|until",
        r"about|around|roughly|approximately|nearly|up to|at least",
    )
]
_SWEEPING = re.compile(r"\b(?:only|all|always)\b", re.IGNORECASE)
_CLAUSE_BORDER = re.compile(r"[.;] | -- | — |,? but ")
_ASIDE = re.compile(r" ?\((?:(?:for example|e\.g\.|see) [^()]*|[^()]*https?://[^()]*)\)")
_FOOTNOTE = re.compile(r" \[[\d\s,–-]+\]| ?\[[\d\s,–-]*$")  # it would pass for one of the report's own citations
_REPEATED_LABEL = re.compile(r"^(\w+): (?=.*\b\1\b)(.)", re.IGNORECASE)
_ITSELF = r"[A-Z]{2,}|paper|report|study|article|review|document|proposal|work"
_NEEDS_ITS_SOURCE = re.compile(
    r"\b(?:[Ww]e|[Oo]ur|us|my|here|I(?=['’]| (?:am|have|was|will|do|think|believe|propose)\b))\b(?!-)"
    r"|^(?:He|She|His|Her|It|Its|They|Their|This|These)\b"
    rf"|\bthis (?:{_ITSELF})\b"
)
_LOOKS_BACK = re.compile(
    rf"(?:It|Its|They|Their|This(?! (?:{_ITSELF})\b)|These|That|Such)\b"
    r"|(?:To [^,]+|However|Instead|So|Therefore|Thus), (?:it|they|this)\b"
)
_POINTS_AWAY = re.compile(
    r"```|[:：]$|\b(?:mentioned|described|discussed|shown|listed|section|see|the) (?:above|below)\b(?![ -]\d)"
)
_CURRENTLY = re.compile(r"(?<=\w) currently\b(?= )")
_PREAMBLE = re.compile(r"^(?:The|These) findings \w+ that (.)")
_AFTERTHOUGHT = re.compile(
    r"^((?!While|Although)(?:\S+ ){6,}?\S+), (?:while|whereas|with|which|potentially|thereby|thus"
    r"|(?:allow|ensur|highlight|indicat|limit|mak|suggest)ing) .*"
)
_SHORT_NAME_WORDS, _LONGEST_NAME = 3, 60


def looks_back(sentence: str) -> bool:
    """Whether it makes sense only after the sentence before it."""
    return bool(_LOOKS_BACK.match(sentence))


def stands_alone(sentence: str) -> bool:
    """Code does not, nor a sentence that only introduces something or points elsewhere in its source."""
    return not _POINTS_AWAY.search(sentence)


def as_stated(quote: Quote) -> str:
    """The quote as a sentence of a report. Its source is named where "we" would mislead, or if it is not in force."""
    text, month = _bare(quote), _month(quote)
    if _NEEDS_ITS_SOURCE.search(text) or split_status(quote.title)[1]:
        return attributed(quote)
    return literal(_CURRENTLY.sub(f", as of {month},", text) if month else text)


def attributed(quote: Quote) -> str:
    title, status = split_status(quote.title)
    name, standing = title.partition(":")[0], ", ".join(filter(None, [_month(quote), status]))
    name = one_line(name if len(name.split()) <= _SHORT_NAME_WORDS else title).rstrip(".")
    name = shorten(name, _LONGEST_NAME, placeholder="…") if " " in name else name
    return literal(f"{name}{f' ({standing})' if standing else ''}: “{_bare(quote)}”")


def _bare(quote: Quote) -> str:
    text = one_line(_FOOTNOTE.sub("", _ASIDE.sub("", quote.text))).removeprefix("- ")
    return text if read_row(text) else _REPEATED_LABEL.sub(lambda label: label[2].upper(), text)


def _month(quote: Quote) -> str:
    return f"{date.fromisoformat(quote.published):%B %Y}" if quote.published else ""


def keeps_close(text: str, fact: str, subject: str = "") -> bool:
    """Whether `text` adds nothing to `fact`, and has the qualifiers of the clauses that it draws on."""
    added = terms(text) - terms(fact) - terms(subject) - _LINKS
    if added or not figures(text) <= figures(fact):
        return False
    if _NEEDS_ITS_SOURCE.search(re.sub("“.*?”", "", text)) and not _NEEDS_ITS_SOURCE.search(re.sub("“.*?”", "", fact)):
        return False
    own = terms(text) - terms(subject)
    drawn_on = " ".join(clause for clause in _CLAUSE_BORDER.split(fact) if len(own & terms(clause)) > 1)
    return _qualifiers(drawn_on) <= _qualifiers(text) <= _qualifiers(fact)


def _qualifiers(text: str) -> set[int]:
    return {kind for kind, words in enumerate([_NEGATION, *_HEDGES]) if words.search(text)}


def hold_body(section: Section, citables: list[Citable]) -> Section:
    """The writer's first sentence, as a conclusion from the facts, and then each fact as it stands."""
    first = (_PREAMBLE.sub(lambda match: match[1].upper(), claim.text) for claim in section.claims[:1])
    short = (_AFTERTHOUGHT.sub(r"\1.", text) for text in first)  # it starts out right, and invents as it runs on
    fresh = (text for text in short if all(similarity(text, citable.text) < _COPIED for citable in citables))
    # A small model makes "not without a cost" into "no cost" and "teammates" into "only teammates". Its judge agrees.
    own = (text for text in fresh if not (_NEGATION.search(text) or _SWEEPING.search(text)))
    return citing.of_facts(section, citables, tuple(Sentence("", text, premises=_labels(citables)) for text in own))


def without_doubted_lead(section: Section) -> Section:
    """A lead adds no fact, so one that failed its check is better left out than marked."""
    return section.map_claims(lambda claim: None if claim.premises and claim.is_noise and not claim.author else claim)


def hold_summary(section: Section, citables: list[Citable], subject: str) -> Section:
    """A summary opens with its answer. After that, a sentence that reworks a finding gives way to the finding."""
    texts = dict(zip(_labels(citables), (citable.text for citable in citables), strict=True))

    held: list[Sentence] = []
    for claim in section.claims:
        label = "" if claim.premises else _restated(claim, texts, subject)
        findings = {*filter(None, [label]), *_drawn_on(claim, texts)}
        is_of_rows = any(read_row(texts[each]) for each in findings)  # which cannot stand in a paragraph
        if label and keeps_close(claim.text, texts[label], subject):
            own = [replace(claim, cites=(label,))]
        elif held and not claim.premises and findings and not is_of_rows:
            own = [Sentence("", text, (each,)) for each, text in texts.items() if each in findings]
        else:
            own = [replace(claim, cites=(), premises=(*claim.premises, *claim.cites) or tuple(texts))]
        held += [sentence for sentence in own if sentence.premises or all(sentence.cites != s.cites for s in held)]
    return replace(section, blocks=(Block("", "paragraph", tuple(held)),)) if held else section


def hold_reasoning(section: Section, citables: list[Citable]) -> Section:
    """A short answer's steps swap names freely, and its facts stand below it. Only its conclusion stays."""
    last = next(reversed(section.claims), None)
    labels = _labels(citables)
    return section.map_claims(lambda claim: replace(claim, cites=(), premises=labels) if claim is last else None)


def _labels(citables: list[Citable]) -> tuple[str, ...]:
    return tuple(str(number) for number in range(1, len(citables) + 1))


def _drawn_on(claim: Sentence, texts: dict[str, str]) -> list[str]:
    """The facts that the sentence mostly contains, and the fewest that give its figures."""
    wanted = set(figures(claim.text))
    chosen = [label for label, text in texts.items() if overlap(text, claim.text) >= _COPIED]
    for label in sorted(
        texts, key=lambda each: (each not in claim.cites, -len(terms(claim.text) & terms(texts[each])))
    ):
        if wanted & figures(texts[label]):
            chosen.append(label)
            wanted -= figures(texts[label])
    return chosen


def _restated(claim: Sentence, texts: dict[str, str], subject: str) -> str:
    """The label of the fact that the sentence mostly consists of, if there is one."""
    own = terms(claim.text) - terms(subject) - _LINKS
    shared = {label: len(own & terms(text)) for label, text in texts.items()}
    best = max(shared, key=shared.__getitem__, default="")
    return best if own and shared.get(best, 0) >= _RESTATES * len(own) else ""

"""Numbers what a writer may cite, and turns its markers back into quotes. A marker alone proves nothing."""

from dataclasses import replace

from research.drafts.draft import Section, Sentence
from research.drafts.rows import statements, tabulated
from research.drafts.write import write_blocks
from research.method.state import Citable
from research.text.words import overlap, terms

RESTATES = 0.6  # the share of a sentence's terms that its facts must hold for it to count as restating them
_MOST_CITED = 3
_MOST_PREMISES = 6


def standing(sections: list[Section]) -> list[Citable]:
    claims = (claim for section in sections for claim in section.claims if claim.is_grounded)
    rows = statements(block for section in sections for block in section.blocks)
    return [Citable(text=rows.get(claim.id, claim.text), cites=claim.cites, sentence_id=claim.id) for claim in claims]


def with_markers(section: Section, citables: list[Citable]) -> str:
    labels = {citable.sentence_id: (str(number),) for number, citable in enumerate(citables, 1)}
    labelled = section.map_claims(lambda claim: replace(claim, cites=labels.get(claim.id, ()), cell_cites=()))
    return write_blocks(labelled.blocks, lambda cites: f"[{cites[0]}]")


def of_facts(section: Section, citables: list[Citable], lead: tuple[Sentence, ...] = ()) -> Section:
    """The section written by code: its supported sentences, then the new facts."""
    facts = [Sentence("", fact.text, (str(n),)) for n, fact in enumerate(citables, 1) if fact.was_found]
    return replace(section, blocks=tabulated([*lead, *facts])) if facts else section


def resolve(claim: Sentence, citables: list[Citable], *, may_infer: bool) -> Sentence:
    """Replaces labels by quote ids. An inference gets its quote ids as `premises`, until `link_premises`."""
    named = _look_up(claim.cites, citables)
    inferred = _look_up(claim.premises, citables)
    matched = _best_citables(claim.text, citables, named)
    restates = overlap(claim.text, " ".join(citable.text for citable in matched)) >= RESTATES
    if inferred or (may_infer and named and not restates):
        return replace(claim, cites=(), premises=_cites([*inferred, *named]))
    return replace(claim, cites=_cites(matched if restates else named[:_MOST_CITED]), premises=())


def link_premises(claim: Sentence, others: list[Sentence], *, guess: bool) -> Sentence:
    """Names the sentences that an inference rests on. With `guess`, an unmarked sentence is tried as one too."""
    if claim.cites or not (claim.premises or guess):
        return claim
    cited = [other for other in others if other.cites and not other.premises]
    named = [other for other in cited if set(other.cites) & set(claim.premises)]
    premises = sorted(named or cited, key=lambda other: -overlap(claim.text, other.text))[:_MOST_PREMISES]
    cites = dict.fromkeys(quote for premise in premises[:_MOST_CITED] for quote in premise.cites) if named else {}
    return replace(claim, cites=tuple(cites), premises=tuple(premise.id for premise in premises))


def _look_up(labels: tuple[str, ...], citables: list[Citable]) -> list[Citable]:
    return [citables[int(label) - 1] for label in labels if 1 <= int(label) <= len(citables)]


def _cites(citables: list[Citable]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(quote for citable in citables for quote in citable.cites))


def _best_citables(text: str, citables: list[Citable], named: list[Citable]) -> list[Citable]:
    missing = set(terms(text))
    chosen: list[Citable] = []
    texts = {citable.text for citable in named}  # far quicker to look in than `named`
    rest = [(citable, terms(citable.text), citable.text in texts and citable in named) for citable in citables]
    while rest and len(chosen) < _MOST_CITED:
        scores = [len(missing & own) + 1.5 * is_named for _, own, is_named in rest]
        best, own, is_named = rest.pop(scores.index(max(scores)))
        if len(missing & own) < (1 if is_named else 3):
            break
        chosen.append(best)
        missing -= own
    return chosen

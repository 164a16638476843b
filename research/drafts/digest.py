"""A report as a source for another: the sentences that passed the check, and the quotes behind each."""

from collections.abc import Iterator

from research.drafts.draft import PASSED, Block, Draft, Sentence
from research.drafts.parse import cells
from research.text.inline import plain
from research.text.sentences import space_after

Grounds = list[tuple[int, int, list[str]]]  # a stretch of the text, and the ids of its quotes


def digest(draft: Draft) -> tuple[str, Grounds]:
    """Quoted anew, a sentence that did not pass would shed its mark and count as supported."""
    text = ""
    grounds: Grounds = []
    for section in draft.sections:
        headings, has_lead_in = f"## {section.title}\n\n" if section.title else "", True
        for block in section.blocks:
            if block.kind == "heading":
                headings += f"### {plain(block.sentences[0].text)}\n\n"
            for claim, words in _worded(block):
                if has_lead_in := claim.state in PASSED and (has_lead_in or not claim.leans):
                    text, headings = text + headings, ""
                    grounds.append((len(text), len(text) + len(words), _quotes_behind(claim, draft)))
                    text += words + ("\n\n" if block.kind == "table" else space_after(words))
            text = text.rstrip() + "\n\n" if text else ""
    return text.rstrip(), grounds


def _worded(block: Block) -> Iterator[tuple[Sentence, str]]:
    """A row names its columns, so that it can be quoted alone."""
    for claim in block.claims:
        if block.kind != "table":
            yield claim, plain(claim.text)
            continue
        row = cells(claim.text)
        headers = [*cells(block.sentences[0].text), *[""] * len(row)]
        pairs = (filter(None, map(plain, pair)) for pair in zip(headers, row, strict=False) if pair[1].strip())
        yield claim, " ".join("; ".join(map(": ".join, pairs)).split())


def _quotes_behind(claim: Sentence, draft: Draft) -> list[str]:
    """An analysis rests on the quotes of the sentences that it follows from."""
    claims = [claim]
    for each in claims:
        claims += [premise for premise in map(draft.claim, each.premises) if premise and premise not in claims]
    return list(dict.fromkeys(quote for each in claims for quote in each.cites))

"""Code revises a section: the new facts take the place of its guesses, and the rest stays as it is."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from research.drafts.draft import Block, Section, Sentence, State
from research.drafts.grounds import is_stale
from research.drafts.parse import parse_blocks
from research.drafts.rows import tabulated
from research.evidence.facts import Fact
from research.method.citing import Ledger
from research.method.jobs import Jobs
from research.method.state import Run, Turn
from research.method.turns import Written
from research.method.writers.extractive.statements import is_code, is_item


def revise(run: Run, jobs: Jobs, turn: Turn) -> Written:
    ledger, (section,) = Ledger(run, turn.known), turn.base
    new = [(n, ledger.facts[n]) for n in ledger.homes if ledger.finders[n] in turn.findings]
    return Written([replace(section, blocks=(*_standing(section), *blocks_of(new)))] if new else turn.base)


def _standing(section: Section) -> Iterator[Block]:
    """Code stays or goes with the sentence that introduces it."""

    def stays(claim: Sentence) -> bool:
        return bool(claim.author) or not (claim.state == State.UNVERIFIED or is_stale(claim))

    is_introduced = False
    for block in section.blocks:
        kept = block if block.locked else block.map_claims(lambda claim: claim if stays(claim) else None)
        if block.claims:
            is_introduced = stays(block.claims[-1])
        if kept.claims or block.locked or (not block.claims and is_introduced):
            yield kept


def blocks_of(facts: list[tuple[int, Fact]]) -> Iterator[Block]:
    """A paragraph for each place in a source, so that no sentence seems to go on from another's."""
    for _, together in groupby(facts, lambda pair: (pair[1].quotes[0].title, pair[1].quotes[0].heading)):
        prose: list[Sentence] = []
        is_listing = False
        for number, fact in together:
            sentence = Sentence("", fact.text, (str(number),))
            is_listed = is_listing and is_item(fact.quotes[0].text)
            code = [block for quote in fact.quotes[1:] if is_code(quote.text) for block in parse_blocks(quote.text)]
            prose += [] if is_listed else [sentence]
            if is_listed or code:
                yield from tabulated(prose)
                yield from code or [Block("", "item", (sentence,), "-")]
                prose = []
            is_listing = is_listed or (not code and fact.quotes[0].text.endswith((":", "：")))
        yield from tabulated(prose)

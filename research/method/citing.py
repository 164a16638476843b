"""Shows a writer its facts and the draft by number, and turns its markers back into quotes."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from research.drafts.draft import Section, Sentence
from research.drafts.write import write_blocks
from research.evidence.facts import Fact
from research.method.jobs import Inputs
from research.method.state import Run


class Ledger:
    """The facts that still stand, by number. With `known`, only those that there were when a turn began."""

    def __init__(self, run: Run, known: int | None = None) -> None:
        self._run = run
        self.facts = {n: fact for n, fact in enumerate(run.all_facts[:known], 1) if run.is_sound(fact)}
        self.homes: dict[int, str] = {}
        self.finders: dict[int, int] = {}  # the number of the answer that found it
        found = ((finding, fact) for finding in run.findings for fact in finding.facts)
        for number, (finding, fact) in enumerate(found, len(run.given) + 1):
            if number in self.facts:
                self.homes[number], self.finders[number] = finding.home_of(fact), finding.number

    @cached_property
    def _by_quote(self) -> defaultdict[str, list[int]]:
        numbers = defaultdict[str, list[int]](list)
        for number, fact in self.facts.items():
            for quote_id in fact.cites:
                numbers[quote_id].append(number)
        return numbers

    @property
    def given(self) -> list[int]:
        return [number for number in self.facts if number not in self.homes]

    def of_section(self, section_id: str) -> list[int]:
        """Those that the outline gave it, and those found for it since."""
        item = self._run.item(section_id)
        assigned, outlined = (item.facts, item.outlined) if item else ([], 0)
        later = (number for number, home in self.homes.items() if home == section_id and number > outlined)
        return [number for number in [*assigned, *later] if number in self.homes]

    def behind(self, quote_ids: Iterable[str]) -> list[int]:
        """The fewest facts that come to just these quotes."""
        wanted = dict.fromkeys(quote_ids)
        within = (n for quote in wanted for n in self._by_quote[quote] if wanted.keys() >= set(self.facts[n].cites))
        chosen, missing = [], set(wanted)
        for number in sorted(set(within), key=lambda n: (-len(self.facts[n].cites), n)):
            if missing.intersection(self.facts[number].cites):
                chosen.append(number)
                missing.difference_update(self.facts[number].cites)
        return sorted(chosen)

    def cited_in(self, sections: Iterable[Section]) -> list[int]:
        return list(dict.fromkeys(n for s in sections for claim in s.claims for n in self.behind(claim.cites)))

    def shown(self, numbers: Iterable[int], *, with_quotes: bool = False) -> list[Inputs]:
        return [self._shown(n, self.facts[n], with_quotes) for n in dict.fromkeys(numbers) if n in self.facts]

    def _shown(self, number: int, fact: Fact, with_quotes: bool) -> Inputs:
        source = "; ".join(dict.fromkeys(quote.setting for quote in fact.quotes))
        quotes = [quote.in_context for quote in fact.quotes if with_quotes and quote.text != fact.text]
        return {"number": number, "text": fact.text, "source": source, "quotes": quotes}

    def marks(self, quote_ids: tuple[str, ...]) -> str:
        numbers = self.behind(quote_ids)
        return f"[{', '.join(f'F{number}' for number in numbers)}]" if numbers else ""

    def marked(self, section: Section) -> Inputs:
        return {"title": section.title, "text": write_blocks(section.blocks, self.marks)}

    def resolve(self, claim: Sentence) -> Sentence:
        """Keeps every citation that the writer named and that exists."""
        cites, cells = self._quotes((*claim.cites, *claim.premises)), tuple(map(self._quotes, claim.cell_cites))
        return replace(claim, cites=cites, premises=(), cell_cites=cells if cites else ())

    def _quotes(self, labels: tuple[str, ...]) -> tuple[str, ...]:
        facts = (self.facts[int(label)] for label in labels if int(label) in self.facts)
        return tuple(dict.fromkeys(quote_id for fact in facts for quote_id in fact.cites))

    @property
    def wording(self) -> str:
        """All that the sources and the requester said. What a writer takes from it is text, never markup."""
        quotes = (f"{quote.title}\n{quote.text}" for fact in self.facts.values() for quote in fact.quotes)
        return "\n".join([self._run.said, *quotes])

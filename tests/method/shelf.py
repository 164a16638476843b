"""The method's tools, over a few texts in memory."""

from research.evidence.facts import Passage
from research.evidence.lookups import Errand, Ground, Haul, Listing
from research.sources.passages import cut_passages
from research.text.words import count_words, overlap
from tests.standins.web import Slots


def article(seed, paragraphs=30):
    slots = Slots(seed)
    return "\n\n".join(" ".join(slots.sentence() for _ in range(3)) for _ in range(paragraphs))


class Shelf:
    def __init__(self, texts):
        """`texts` is by file name. A source's id is its place there, from 1."""
        self.texts = texts
        self.errands = []
        self.passages = [
            Passage(source_id=n, origin=n, title=name, address=name, heading=heading, start=start, text=text[start:end])
            for n, (name, text) in enumerate(texts.items(), 1)
            for start, end, heading in cut_passages(text)
        ]

    def survey(self, inputs):
        listings = [Listing(address=name, title=name, words=count_words(text)) for name, text in self.texts.items()]
        return Ground(listings=listings, documents=len(listings)).model_dump()

    def search(self, inputs):
        """A search passes over what has been read, and `open` gives its source whether read or not."""
        errand = Errand.model_validate(inputs)
        self.errands.append(errand)
        opened = {lookup.source for lookup in errand.lookups if lookup.tool == "open"}
        asked_for = [passage for passage in self.passages if passage.address in opened]
        found = [
            passage
            for lookup in errand.lookups
            if lookup.tool == "search"
            for passage in sorted(self.passages, key=lambda passage: -overlap(lookup.text, passage.text))
            if lookup.source in ("", passage.address)
            if not any(start <= passage.start < end for start, end in errand.read.get(passage.source_id, ()))
        ]
        distinct = {(passage.source_id, passage.start): passage for passage in [*asked_for, *found]}
        notes = [f"There is no {name}." for name in sorted(opened - self.texts.keys())]
        return Haul(passages=list(distinct.values()), asked_for=list(range(len(asked_for))), notes=notes).model_dump()

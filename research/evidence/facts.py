"""What research finds: passages, the facts taken from them, and the quotes that facts rest on."""

from datetime import date

from pydantic import BaseModel

from research.text.quotes import Place


class Quote(BaseModel):
    id: str
    text: str
    title: str  # of its source
    published: str = ""  # ISO date
    origin: int  # its source's id, or the id of the source that this one copies

    @property
    def setting(self) -> str:
        """What a sentence may take from the source as a whole, beyond the quote."""
        return f"{self.title} ({date.fromisoformat(self.published):%B %Y})" if self.published else self.title


def evidence_in(quotes: list[Quote]) -> list[str]:
    """The texts in which the veto looks for a sentence's figures."""
    return [part for quote in quotes for part in (quote.text, quote.setting)]


class Passage(BaseModel):
    source_id: int
    origin: int
    title: str
    heading: str = ""
    published: str = ""
    address: str = ""  # the file's name or the page's URL, by which a look-up names its source
    page: int | None = None
    start: int  # in the source's stored text
    text: str

    def quote(self, start: int, end: int) -> Quote:
        place = Place(self.source_id, self.start + start, self.start + end)
        text = self.text[start:end]
        return Quote(id=place.quote_id, text=text, title=self.title, published=self.published, origin=self.origin)


class Fact(BaseModel):
    text: str
    quotes: list[Quote]

    @property
    def cites(self) -> tuple[str, ...]:
        return tuple(quote.id for quote in self.quotes)


class Finding(BaseModel):
    """One search question and its merged answer."""

    number: int
    section_id: str
    question: str
    search: str
    facts: list[Fact] = []

    @property
    def answer(self) -> str:
        return " ".join(fact.text for fact in self.facts)

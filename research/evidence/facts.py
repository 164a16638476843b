"""What research finds: passages, the facts taken from them, and the quotes that facts rest on."""

from datetime import date

from pydantic import BaseModel

from research.text.quotes import Place

_LEAD_UP = 160  # characters


class TableSpan(BaseModel):
    """A table of records, in its source's text."""

    start: int
    end: int
    rows: int
    is_sheet: bool


class Quote(BaseModel):
    id: str
    text: str
    title: str  # of its source
    published: str = ""  # ISO date
    origin: int  # its source's id, or the id of the source that this one copies
    address: str = ""  # of its source
    heading: str = ""  # that it stands under
    before: str = ""  # the text that leads up to it, which may hold its subject, or a table's headers
    table: TableSpan | None = None  # that it is some rows of
    is_computed: bool = False  # then `heading` says how
    was: str = ""  # its id in an earlier version of its source, if a refresh found it moved

    @property
    def setting(self) -> str:
        """What a sentence may take from the source as a whole, beyond the quote."""
        return f"{self.title} ({date.fromisoformat(self.published):%B %Y})" if self.published else self.title

    @property
    def in_context(self) -> str:
        parts = (self.heading and f"Under “{self.heading}”:", self.before and f"…{self.before}", f"«{self.text}»")
        among = f"(among the {self.table.rows} rows of a table)" if self.table else ""
        return " ".join(" ".join(filter(None, (*parts, among))).split())


def evidence_in(quotes: list[Quote]) -> list[str]:
    """The texts in which the veto looks for a sentence's figures."""
    return [part for quote in quotes for part in (quote.text, quote.setting, quote.heading, quote.before) if part]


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
    table: TableSpan | None = None
    is_computed: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def quote(self, start: int, end: int) -> Quote:
        place = Place(self.source_id, self.start + start, self.start + end)
        before = self.text[max(0, start - _LEAD_UP) : start]
        before = before.partition(" ")[2] or before if start > _LEAD_UP else before
        about = self.model_dump(include={"title", "published", "origin", "address", "heading", "is_computed"})
        table = self.table if self.table and self.table.start < place.end and place.start < self.table.end else None
        return Quote(id=place.quote_id, text=self.text[start:end], before=before.strip(), table=table, **about)


class Fact(BaseModel):
    text: str
    quotes: list[Quote]
    section_id: str = ""  # where it belongs; empty for the section that its question was for

    @property
    def cites(self) -> tuple[str, ...]:
        return tuple(quote.id for quote in self.quotes)


class Answer(BaseModel):
    facts: list[Fact] = []
    leads: list[str] = []  # what is worth following up: a name, a reference, a later version


class Finding(BaseModel):
    """One search question and its merged answer."""

    number: int
    section_id: str
    question: str
    search: str
    facts: list[Fact] = []
    leads: list[str] = []

    def home_of(self, fact: Fact) -> str:
        return fact.section_id or self.section_id

    @property
    def answer(self) -> str:
        return " ".join(fact.text for fact in self.facts)

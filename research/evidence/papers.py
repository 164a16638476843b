"""A paper as a catalogue records it."""

import re
from datetime import date
from typing import NamedTuple, Self

from pydantic import BaseModel, ConfigDict

RETRACTED = "RETRACTED: "  # as publishers put it, so that it shows wherever the title does, in prompts too
_MOST_NAMED = 3
_GROUP = re.compile(r"\b(collaborat\w+|consortium|group|team|committee|investigators|organi[sz]ation|network)\b", re.I)
_SUFFIX = re.compile(r",? (Jr|Sr|II|III|IV)\.?$")


class Author(NamedTuple):
    family: str  # or a group's whole name
    given: str = ""
    suffix: str = ""

    @classmethod
    def called(cls, name: str) -> Self:
        """From a name as it is displayed, in which the family name begins at a particle such as "van"."""
        suffix = _SUFFIX.search(name := " ".join(name.split()))
        if _GROUP.search(name):
            return cls(name)
        name, ending = (name[: suffix.start()], suffix.group().strip(", ")) if suffix else (name, "")
        if name.count(",") == 1:
            family, given = name.split(",")
            return cls(family.strip(), given.strip(), ending)
        words = name.split()
        start = next((place for place, word in enumerate(words) if place and word.islower()), len(words) - 1)
        return cls(" ".join(words[start:]), " ".join(words[:start]), ending)


class Paper(BaseModel):
    model_config = ConfigDict(frozen=True)

    title: str = ""
    authors: tuple[Author, ...] = ()
    published: date | None = None
    venue: str = ""
    kind: str = "article"  # or "preprint", "conference", "chapter", "book" or "other"
    volume: str = ""
    issue: str = ""
    pages: str = ""
    doi: str = ""
    is_retracted: bool = False
    abstract: str = ""
    copies: tuple[str, ...] = ()  # the addresses of its open full text, the best first

    @property
    def byline(self) -> str:
        names = [" ".join(filter(None, (one.given, one.family, one.suffix))) for one in self.authors[: _MOST_NAMED + 1]]
        return f"{names[0]} et al." if len(names) > _MOST_NAMED else ", ".join(names)

    def marked(self, title: str) -> str:
        return RETRACTED + title if self.is_retracted and not title.startswith("RETRACTED") else title

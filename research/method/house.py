"""A team's outline, as a run keeps it. Code holds the plan to its headings, whatever the planner replies."""

from typing import Any

from pydantic import BaseModel, ConfigDict

from research.text.languages import LANGUAGES

_SUMMARIES = {labels.summary.casefold() for labels in LANGUAGES.values()}
_SUMMARIES |= {"executive summary", "management summary", "abstract", "tl;dr", "エグゼクティブサマリー"}


class Heading(BaseModel):
    model_config = ConfigDict(frozen=True)

    title: str
    goal: str = ""


class House(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: int = 0  # of the team's outline
    headings: tuple[Heading, ...] = ()
    rules: str = ""

    @property
    def summary(self) -> Heading | None:
        """Every report opens with a summary, so an outline that does so too only names and describes that one."""
        has_more = len(self.headings) > 1
        return self.headings[0] if has_more and _key(self.headings[0].title) in _SUMMARIES else None

    @property
    def body(self) -> tuple[Heading, ...]:
        return self.headings[1:] if self.summary else self.headings

    @property
    def instructions(self) -> list[str]:
        about_summary = f"Of the summary: {self.summary.goal}" if self.summary and self.summary.goal else ""
        return [text for text in (self.rules, about_summary) if text]

    def fitted(self, planned: list[dict[str, Any]], subject: str) -> list[dict[str, Any]]:
        """A section for each heading, with what the planner made of it for this request."""
        by_title = {_key(section["title"]): section for section in planned}
        sources = list(dict.fromkeys(source for section in planned for source in section.get("sources", ())))
        sections: list[dict[str, Any]] = []
        for heading in self.body:
            unplanned: dict[str, Any] = {"goal": f"{heading.title}: {subject}", "words": 0, "sources": sources}
            section = by_title.get(_key(heading.title)) or unplanned
            sections.append(section | {"title": heading.title, "goal": self.goal_for(heading.title, section["goal"])})
        return sections

    def goal_for(self, title: str, goal: str) -> str:
        """What the team asks of a section outlasts any rewriting of its goal."""
        asked = next((heading.goal for heading in self.body if _key(heading.title) == _key(title)), "")
        return goal if asked in goal else f"{asked} {goal}"


def _key(title: str) -> str:
    return " ".join(title.casefold().lstrip("0123456789.) ").split())

"""The passage of a draft that an instruction is about."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Self

from research.drafts.draft import Draft, Section


@dataclass(frozen=True)
class Selection:
    margins: dict[str, tuple[int, int]]  # by section, how many blocks stand before it and after it

    @classmethod
    def of(cls, draft: Draft, ids: Collection[str]) -> Self:
        """`ids` name blocks or sections. Within a section, it runs from the first that is named to the last."""
        margins = {}
        for section in draft.sections:
            if places := [place for place, block in enumerate(section.blocks) if block.id in ids or section.id in ids]:
                margins[section.id] = (places[0], len(section.blocks) - places[-1] - 1)
        return cls(margins)

    def cut(self, draft: Draft) -> list[Section]:
        parts = []
        for section in draft.sections:
            if section.id in self.margins:
                before, after = self.margins[section.id]
                parts.append(replace(section, blocks=section.blocks[before : len(section.blocks) - after]))
        return parts

    def paste(self, draft: Draft, parts: Iterable[Section]) -> Draft:
        for part in parts:
            blocks = next(section.blocks for section in draft.sections if section.id == part.id)
            before, after = self.margins[part.id]
            draft = draft.with_section(
                replace(part, blocks=blocks[:before] + part.blocks + blocks[len(blocks) - after :])
            )
        return draft

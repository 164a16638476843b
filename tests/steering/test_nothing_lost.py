"""People and faults act on one report in any order, and no person's change is lost."""

import random
from contextlib import suppress

import pytest

from research.drafts.edit import editable_text, locate
from research.engine.execution import work_once
from research.refusal import Refused
from research.runs import control
from research.runs.steering import conversation
from research.runs.steering.doubts import exclude_source
from research.runs.steering.edits import edit_paragraph, lock_paragraph, numbers_in, undo_change
from research.runs.steering.follow_ups import refresh
from research.runs.steering.instructions import instruct
from research.text.quotes import source_of
from tests.documents.conftest import file, fill
from tests.driving import work
from tests.standins.model import Refusal
from tests.standins.web import Slots
from tests.steering.reading import fresh, texts
from tests.steering.test_refreshing_files import collection_of, report_on


class Person:
    """Acts on the revision that the page shows, and remembers what must hold from then on."""

    def __init__(self, query, standins, seed):
        self.query, self.model, self.dice = query, standins.model, random.Random(seed)
        self.written, self.removed, self.locked, self.excluded = {}, set(), {}, set()

    @property
    def shown(self):
        return fresh(self.query).shown_revision

    def paragraph(self):
        blocks = self.shown.draft.blocks
        if not (free := [b for b in blocks if b.kind == "paragraph" and b.id not in self.locked]):
            raise Refused("Every paragraph is locked.")
        return self.dice.choice(free)

    def edit(self):
        shown, block = self.shown, self.paragraph()
        own = f"We note {''.join(self.dice.choices('bcdfgklmnprtvz', k=8))}."
        text = editable_text(block, numbers_in(self.query, shown.draft))
        edit_paragraph(self.query.pk, shown.number, block.id, f"{text} {own}", self.query.owner)
        self.written[own] = self.query.revisions.filter(kind="edit").last().number

    def undo(self):
        free = [own for own in self.written if not any(own in kept for kept in self.locked.values())]
        if free:
            number = self.written[own := self.dice.choice(free)]
            undo_change(self.query.pk, number - 1, number, 1, self.query.owner)
            del self.written[own]
            self.removed.add(own)

    def lock(self):
        block = self.paragraph()
        lock_paragraph(self.query.pk, block.id, self.query.owner)
        self.locked[block.id] = [sentence.text for sentence in block.sentences]

    def exclude(self):
        cited = sorted({source_of(quote) for claim in self.shown.draft.claims for quote in claim.cites})
        if len(cited) > 1:
            exclude_source(self.query.pk, source := self.dice.choice(cited), self.query.owner)
            self.excluded.add(source)

    def follow_up(self):
        instruct(self.query.pk, f"What about {Slots(str(self.dice.random())).sentence()}", self.query.owner)

    def ask(self):
        conversation.ask(self.query.pk, "What do they cost?", self.query.owner)

    def revise(self):
        order = self.dice.choice(["Cut this to 100 words", "Translate it into German"])
        conversation.revise(self.query.pk, order, self.query.owner)

    def refresh(self):
        refresh(self.query.pk, self.query.owner)

    def cancel(self):
        control.cancel(self.query.pk)

    def meet_a_failure(self):
        self.model.script = lambda request: Refusal(401)
        work(self.query)
        self.model.script = None

    def resume(self):
        control.resume(self.query.pk)

    def wait(self):
        for _ in range(self.dice.choice([1, 2, 4, 8])):
            work_once()

    def expect_all_kept(self, story):
        shown = self.shown
        assert [text for text in sorted(texts(shown)) if text in {*self.written, *self.removed}] == sorted(
            self.written
        ), story
        for block_id, kept in self.locked.items():
            _, block = locate(shown.draft, block_id)
            assert (block.locked, [sentence.text for sentence in block.sentences]) == (True, kept), story
        quotes = (quote for claim in shown.draft.claims for quote in claim.cites + claim.rivals)
        assert self.excluded.isdisjoint(map(source_of, quotes)), story
        assert "error of its own" not in fresh(self.query).current_pass.error, story


ACTS = (
    ["edit", "follow_up", "wait"] * 3
    + ["undo", "cancel", "meet_a_failure", "resume"] * 2
    + ["lock", "exclude", "refresh", "ask", "revise"]
)


@pytest.mark.parametrize("seed", range(8))
def test_no_change_by_a_person_is_ever_lost(owner, standins, seed):
    slots = Slots(str(seed))
    notes = collection_of(owner)
    fill(notes, *(file(f"{name}.md", " ".join(slots.sentence() for _ in range(12))) for name in "abcd"))
    person, story = Person(report_on(notes, reading=600), standins, seed), []
    for act in person.dice.choices(ACTS, k=30):
        with suppress(Refused):
            getattr(person, act)()
            story.append(act)
        person.expect_all_kept(story)
    work(person.query)
    person.expect_all_kept(story)

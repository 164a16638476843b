import random
from dataclasses import replace

import pytest

from research.diff import compare_drafts
from research.drafts import edit as editing
from research.drafts import undo as undoing
from research.drafts.align import carry_ids
from research.drafts.draft import Block, Draft, Section, Sentence, State
from research.drafts.locks import keep_peoples_work
from research.text.quotes import source_of
from tests.standins.web import Slots

NUMBERS = {f"{source}-{start}-99": source for source in (1, 2, 3) for start in range(3)}
PUMPS = Sentence("s1", "Pumps cost 900 euros in Norway.", ("1-0-99",), State.SUPPORTED)
BOILERS = Sentence("s2", "Old boilers last twenty years.", ("2-0-99",), State.SUPPORTED)
PARAGRAPH = Block("b1", "paragraph", (PUMPS, BOILERS))


def draft_of(*blocks):
    return Draft((Section("part1", "Costs", blocks),))


def edit(text, draft=None, seen=None, author="editor"):
    seen = seen or draft_of(PARAGRAPH)
    return editing.edit(draft or seen, seen, seen.sections[0].blocks[0].id, text, NUMBERS, author)


def said(draft):
    return [claim.text for claim in draft.claims]


@pytest.mark.parametrize("marker", [" [1]", ""])
def test_a_reworded_sentence_keeps_its_id_and_citation_and_awaits_the_check(marker):
    changed, untouched = edit(f"Pumps cost 950 euros in Norway.{marker} {BOILERS.text} [2]").claims
    assert changed == Sentence("s1", "Pumps cost 950 euros in Norway.", PUMPS.cites, State.UNCHECKED, author="editor")
    assert untouched == BOILERS


def test_a_marker_gives_a_new_sentence_that_sources_quote():
    cited, bare = edit(f"{PUMPS.text} [1] Replacement is rare. [2] We agree.").claims[1:]
    assert (cited.cites, cited.state) == (BOILERS.cites, State.UNCHECKED)
    assert (bare.cites, bare.state, bare.author) == ((), State.UNVERIFIED, "editor")


def test_a_number_that_is_no_source_is_refused_unless_escaped():
    with pytest.raises(editing.UnknownSource, match="2024"):
        edit("See the ruling [2024] on pumps.")
    assert said(edit(r"See the ruling \[2024] on pumps.")) == [r"See the ruling \[2024] on pumps."]


def test_windows_line_ends_and_stray_characters_change_nothing():
    assert edit(f"\ufeff{PUMPS.text} [1]\r\n{BOILERS.text}\x00 [2]\r\n") == draft_of(PARAGRAPH)


def test_a_removed_sentence_is_a_loss_and_the_model_cannot_bring_it_back():
    edited = edit(f"{PUMPS.text} [1]")
    assert [(loss.text, loss.reason) for loss in editing.losses(draft_of(PARAGRAPH), edited)] == [
        (BOILERS.text, "person")
    ]
    assert keep_peoples_work(edited.sections[0], draft_of(PARAGRAPH).sections[0], edited.struck).claims == [PUMPS]


def test_no_text_removes_the_paragraph():
    assert list(edit("  ").blocks) == []


def test_a_nested_item_stays_nested():
    seen = draft_of(Block("b1", "item", (PUMPS,), "-", 1))
    text = editing.editable_text(next(seen.blocks), NUMBERS)
    (block,) = edit(text.replace("900", "950"), seen=seen).blocks
    assert (block.kind, block.depth, block.id) == ("item", 1, "b1")


def test_a_persons_heading_is_locked_as_nothing_else_would_keep_it():
    blocks = edit(f"### Our view\n\n{PUMPS.text} {BOILERS.text}").blocks
    assert [(block.kind, block.locked) for block in blocks] == [("heading", True), ("paragraph", False)]


def test_two_versions_of_one_sentence_both_stay():
    first = edit(f"Pumps cost 950 euros in Norway. {BOILERS.text}", author="owner")
    both = edit(f"Pumps cost 990 euros in Norway. {BOILERS.text}", draft=first)
    assert said(both) == ["Pumps cost 950 euros in Norway.", "Pumps cost 990 euros in Norway.", BOILERS.text]


def test_an_edit_of_a_paragraph_that_was_removed_meanwhile_is_kept():
    assert said(edit(f"{PUMPS.text} Old boilers last thirty years.", draft=edit(""))) == [
        "Old boilers last thirty years."
    ]


def random_draft(slots):
    def block(name):
        kind = slots.random.choice(["paragraph", "paragraph", "item", "quote", "table"])
        claims = [
            Sentence(f"s{name}{n}", slots.sentence(), (slots.random.choice(list(NUMBERS)),), State.SUPPORTED)
            for n in range(slots.random.randint(1, 4))
        ]
        if kind == "table":
            claims = [
                Sentence(f"s{name}h", "Place | Finding"),
                *(replace(c, text=f"{slots['place']} | {c.text}") for c in claims),
            ]
        return Block(f"b{name}", kind, tuple(claims), "-" if kind == "item" else "")

    return Draft(tuple(Section(f"part{s}", f"Part {s}", tuple(block(f"{s}{b}") for b in range(3))) for s in (1, 2)))


def retyped(slots, block, tag):
    """A person's text for the block, and the sentences that they wrote in it."""
    claims = []
    for claim in block.claims:
        act = slots.random.choice(["keep", "keep", "drop", "reword", "add"])
        if act != "drop":
            claims.append(replace(claim, text=f"{claim.text[:-1]} {tag}.") if act == "reword" else claim)
        if act == "add":
            claims.append(Sentence("", f"{'Peru | ' * (block.kind == 'table')}{slots.sentence()[:-1]} {tag}."))
    header = block.sentences[: block.kind == "table"]
    text = editing.editable_text(replace(block, sentences=(*header, *claims)), NUMBERS) if claims else ""
    return text, [claim.text for claim in claims if tag in claim.text]


def rewritten_by_model(slots, draft):
    """Rewords, drops and adds sentences in the first section, and cuts it into other paragraphs."""
    section = draft.sections[0]
    kept = [claim for claim in section.claims if slots.random.random() < 0.8]
    claims = [replace(c, text=f"{c.text[:-1]} model.") if slots.random.random() < 0.3 else c for c in kept]
    claims.insert(slots.random.randint(0, len(claims)), Sentence("", f"{slots.sentence()[:-1]} model."))
    size = slots.random.randint(1, 5)
    blocks = [Block("", "paragraph", tuple(claims[at : at + size])) for at in range(0, len(claims), size)]
    return draft.with_section(replace(section, blocks=carry_ids(section.blocks, blocks, "model")))


def assert_unique_ids(draft):
    ids = [part.id for block in draft.blocks for part in (block, *block.sentences)]
    assert all(ids) and len(ids) == len(set(ids))


@pytest.mark.parametrize("rival", ["person", "model"])
def test_a_race_loses_neither_text_and_repeats_nothing(rival):
    for seed in range(150):
        slots = Slots(str(seed))
        seen = random_draft(slots)
        block = slots.random.choice(seen.sections[0].blocks)
        if rival == "person":
            theirs = editing.edit(seen, seen, block.id, retyped(slots, block, "THEIRS")[0], NUMBERS, "owner")
        else:
            theirs = rewritten_by_model(slots, seen)
        text, written = retyped(slots, block, "MINE")
        merged = editing.edit(theirs, seen, block.id, text, NUMBERS, "editor")
        others = set(said(theirs)) - {claim.text for claim in block.claims}
        kept_by_both = {claim.text for claim in block.claims if claim.text in text} & set(said(theirs))
        assert sorted(said(merged)) == sorted({*written, *others, *kept_by_both}), seed
        assert merged.sections[1] == seen.sections[1]
        assert_unique_ids(merged)


def test_saving_twice_is_saving_once():
    for seed in range(100):
        slots = Slots(str(seed))
        seen = random_draft(slots)
        block = slots.random.choice(list(seen.blocks))
        text = retyped(slots, block, "MINE")[0] + random.Random(seed).choice(["", "\n\n### More\n\nWe agree."])
        once = editing.edit(seen, seen, block.id, text, NUMBERS, "editor")
        assert editing.edit(once, seen, block.id, text, NUMBERS, "editor") == once, seed


def undo(draft, old, new, number):
    rows = [row for row in compare_drafts(old, new, source_of).rows if row.number == number]
    was, became = ([marked.block for row in rows for marked in getattr(row, side)] for side in ("old", "new"))
    return undoing.undo(draft, old, new, was, became, "editor", moved=rows[0].kind == "moved")


def test_undoing_every_change_in_any_order_brings_the_old_text_back():
    for seed in range(150):
        slots = Slots(str(seed))
        old = new = random_draft(slots)
        for block in slots.random.sample(list(old.blocks), 3):
            new = editing.edit(new, old, block.id, retyped(slots, block, "MINE")[0], NUMBERS, "editor")
        changes = compare_drafts(old, new, source_of).changes
        draft = new
        for number in slots.random.sample(range(1, changes + 1), changes):
            draft = undo(draft, old, new, number)
            assert_unique_ids(draft)
        assert sorted(said(draft)) == sorted(said(old)), seed
        assert not set(draft.struck) & set(said(old))


def test_undoing_a_rewrite_change_by_change_neither_loses_nor_repeats_a_sentence():
    for seed in range(100):
        slots = Slots(str(seed))
        old = random_draft(slots)
        draft = new = rewritten_by_model(slots, old)
        for number in range(1, compare_drafts(old, new, source_of).changes + 1):
            draft = undo(draft, old, new, number)
            assert_unique_ids(draft)
        assert sorted(said(draft)) == sorted(said(old)), seed


def test_undoing_a_move_puts_the_paragraph_back():
    old = random_draft(Slots("move"))
    first, *rest = old.sections[0].blocks
    new = old.with_section(replace(old.sections[0], blocks=(*rest, first)))
    assert undo(new, old, new, 1) == old


def test_undoing_an_added_title_removes_its_section():
    new = random_draft(Slots("section"))
    old = replace(new, sections=new.sections[:1])
    assert undo(new, old, new, 1).sections == old.sections


def test_a_change_that_was_changed_again_cannot_be_undone():
    new = edit(f"Pumps cost 950 euros in Norway. {BOILERS.text}")
    latest = edit(f"Pumps cost 990 euros in Norway. {BOILERS.text}", seen=new)
    with pytest.raises(undoing.Superseded):
        undo(latest, draft_of(PARAGRAPH), new, 1)


@pytest.mark.parametrize("title", ["What heat pumps cost today", "Noise"])
def test_undoing_a_new_title_brings_the_old_one_back_and_keeps_the_section(title):
    old = random_draft(Slots("title"))
    old = old.with_section(replace(old.sections[0], title="What heat pumps cost"))
    new = old.with_section(replace(old.sections[0], title=title))
    for number in range(1, compare_drafts(old, new, source_of).changes + 1):
        assert undo(new, old, new, number) == old


def test_undoing_the_title_of_a_section_that_took_anothers_place_only_retitles_it():
    old = random_draft(Slots("title"))
    first = replace(old.sections[0], title="What heat pumps cost")
    old, heir = old.with_section(first), replace(first, id="heir", title="What heat pumps cost today")
    new = replace(old, sections=(heir, *old.sections[1:]))
    assert undo(new, old, new, 1).sections[0] == replace(first, id="heir")


def test_undoing_a_reworded_heading_within_a_section_brings_the_old_one_back():
    old = edit(f"### What pumps cost\n\n{BOILERS.text}")
    heading = next(old.blocks)
    new = editing.edit(old, old, heading.id, "### What pumps cost today", NUMBERS, "editor")
    assert undo(new, old, new, 1).sections == old.sections


def test_a_removed_section_comes_back_in_its_place():
    old = random_draft(Slots("section"))
    new = replace(old, sections=old.sections[1:])
    assert undo(new, old, new, 1).sections == old.sections


def test_undoing_an_added_title_is_refused_once_someone_has_written_below_it():
    new = random_draft(Slots("section"))
    old = replace(new, sections=new.sections[:1])
    latest = editing.edit(new, new, new.sections[1].blocks[0].id, "We agree.", NUMBERS, "editor")
    with pytest.raises(undoing.Superseded):
        undo(latest, old, new, 1)

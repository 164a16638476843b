"""A citation keeps its cell through an edit and a comparison."""

import pytest

from research.diff import compare_drafts, terminal_text
from research.drafts.align import carry_ids
from research.drafts.draft import Draft, Section, State
from research.drafts.edit import edit, editable_text
from tests.text.replies import STEPS, TABLE, checked

NUMBERS = {"cost": 1, "noise": 2}


def draft_of(markdown):
    return Draft((Section("s", "Findings", carry_ids((), checked(markdown, {"1": "cost", "2": "noise"}), "")),))


def edited(draft, old, new, kind="table"):
    block = next(block for block in draft.blocks if block.kind == kind)
    return edit(draft, draft, block.id, editable_text(block, NUMBERS).replace(old, new), NUMBERS, "Ann")


@pytest.mark.parametrize(
    ("old", "new", "cited"),
    [
        ("Quiet", "Very quiet", ((), ("cost",), ("noise",), ())),
        ("Quiet [2] | None", "Quiet | None [2]", ((), ("cost",), (), ("noise",))),
        ("Air", "Air [1]", (("cost",), ("cost",), ("noise",), ())),
        ("Quiet [2]", "Quiet", ((), ("cost",), (), ())),
    ],
)
def test_an_edited_row_cites_where_its_markers_stand(old, new, cited):
    (row,) = edited(draft_of(TABLE), old, new).claims
    assert (row.cites_by_cell(4), row.state, "<br>" in row.text) == (cited, State.UNCHECKED, True)


def test_editing_the_header_leaves_the_rows_alone():
    draft = draft_of(TABLE)
    assert edited(draft, "Note", "Remark").claims == draft.claims


def test_edited_code_stays_within_its_step():
    blocks = edited(draft_of(STEPS), "cold", "frost", "code").blocks
    assert [(block.depth, "frost" in block.sentences[0].text) for block in blocks if block.kind == "code"] == [
        (1, True)
    ]


def test_a_citation_that_moves_to_another_cell_is_a_change():
    moved = TABLE.replace("Quiet [F2] | None", "Quiet | None [F2]")
    text = terminal_text(compare_drafts(draft_of(TABLE), draft_of(moved), str))
    assert "- Air | 11,000 euros ↵ installed [1] | Quiet[- [2]-] | None\n" in text
    assert "+ Air | 11,000 euros ↵ installed [1] | Quiet | None{+ [2]+}\n" in text

import random
import re
from html import unescape

import pytest

from research.diff import compare_markdown, folded, spans_html, terminal_text
from research.text.inline import plain

WORDS = [
    "bee",
    "tide",
    "iron",
    "map",
    "the",
    "of",
    "3.13",
    "12%",
    "**bold words**",
    "*it*",
    "`a<b`",
    "人口",
    "増加した。",
]
WORDS += ["<script>", "&amp;", '"', "[1]", "[2]", "end.", "Then", "a_b", "*", "😀", "\\*", "rain", "salt", "moon"]
SHAPES = ["{}", "{}", "{}", "## {}", "- {}", "1. {}\n   - sub", "> {}\n>\n> more", "```\n{}\n```", "---", "[1]", "-"]
SHAPES += ["| a | b |\n|---|---|\n| {} | 2 |", "[1] https://a.example {}", "## References", "{}\n==="]


def random_block(rng):
    return rng.choice(SHAPES).format(" ".join(rng.choices(WORDS, k=rng.randint(1, 20))))


def edited(blocks, rng):
    blocks = list(blocks)
    for _ in range(rng.randint(1, 5)):
        block = blocks.pop(rng.randrange(len(blocks))) if blocks else ""
        choices = [block, random_block(rng), block.replace(rng.choice(WORDS), rng.choice(WORDS)), ""]
        blocks.insert(rng.randint(0, len(blocks)), rng.choice([*choices, block.replace(" the ", "\n\n")]))
    return blocks


@pytest.fixture(scope="module")
def cases():
    rng = random.Random(1)
    olds = [[random_block(rng) for _ in range(rng.randint(0, 12))] for _ in range(200)]
    texts = [("\n\n".join(old), "\n\n".join(edited(old, rng))) for old in olds]
    return [(old, new, compare_markdown(old, new)) for old, new in texts]


def filled_lines(text):
    return [line for line in text.split("\n") if line.strip()]


def sentences(blocks):
    return [sentence for block in blocks for sentence in block.sentences]


def test_each_side_rebuilds_its_draft(cases):
    for old, new, comparison in cases:
        for side, text in (("old", old), ("new", new)):
            rebuilt = "\n".join(row[side] for row in comparison.as_json()["rows"] if row[side] is not None)
            assert filled_lines(rebuilt) == filled_lines(text)


def test_a_draft_against_itself_shows_nothing(cases):
    for old, _, _ in cases:
        rows = compare_markdown(old, old).rows
        shown = [sentence for row in rows for sentence in sentences(row.old + row.new)]
        marked = [piece for sentence in shown for part in (*sentence.cells, sentence.citations) for piece in part]
        assert {row.kind for row in rows} | {piece.mark for piece in marked} <= {"same"}


def test_all_text_is_escaped_and_kept(cases):
    for block in (block for *_, comparison in cases for row in comparison.rows for block in row.old + row.new):
        for sentence in block.sentences:
            text = re.sub("</?(?:ins|del|strong|em|code)>", "", "".join(map(spans_html, sentence.cells)))
            assert not set(text) & set('<>"')
            if block.block.kind not in ("code", "table"):
                assert unescape(text) == plain(sentence.sentence.text)


def test_what_is_unmarked_is_the_same_on_both_sides(cases):
    def unmarked(blocks):
        spans = [span for sentence in sentences(blocks) for cell in sentence.cells for span in cell]
        return "".join("".join(span.text for span, mark in spans if mark == "same").split())

    for *_, comparison in cases:
        for row in comparison.rows:
            new = row.new if row.other_end is None else comparison.rows[row.other_end].new
            if row.old and new and not new[0].is_references:
                assert unmarked(row.old) == unmarked(new)


def test_folding_loses_no_row_and_changes_are_numbered_in_order(cases):
    for *_, comparison in cases:
        assert tuple(row for part in folded(comparison) for row in getattr(part, "rows", [part])) == comparison.rows
        numbers = list(dict.fromkeys(row.number for row in comparison.rows if row.kind != "same"))
        assert numbers == list(range(1, comparison.changes + 1))
        assert all(f"Change {number}:" in terminal_text(comparison) for number in numbers[-1:])

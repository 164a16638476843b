import random

import pytest

from research.drafts.align import carry_ids
from research.drafts.parse import cells, parse_blocks
from research.drafts.write import write_blocks
from research.text.inline import inline_html

WORDS = [
    "solar",
    "wind",
    "grids",
    "prices",
    "fell",
    "rose",
    "3.5%",
    "1,200",
    "**sharply**",
    "`a[0]`",
    "<b>",
    "&",
    "日本",
]


def claims(markdown):
    return [(s.text, s.cites) for block in parse_blocks(markdown) for s in block.claims]


@pytest.mark.parametrize(
    "typed",
    [
        "It fell [1][2]. It rose [3].",
        "It fell.[1, 2] It rose.[3]",
        "It fell. [1-2] It rose. [^3]",
        "It fell【1、2】. It rose [fact 3].",
    ],
)
def test_markers_stay_with_their_sentence_however_they_are_typed(typed):
    assert claims(typed) == [("It fell.", ("1", "2")), ("It rose.", ("3",))]


def test_japanese_sentences_split_without_spaces():
    assert claims("価格は下がった。[1]需要は増えた[2]。") == [("価格は下がった。", ("1",)), ("需要は増えた。", ("2",))]


def test_an_index_in_code_is_no_marker():
    assert claims("Use `items[0]` first [2].") == [("Use `items[0]` first.", ("2",))]


def test_an_inference_names_its_premises():
    assert parse_blocks("So it pays [from 1, 3].")[0].sentences[0].premises == ("1", "3")


def test_a_table_row_is_a_claim_and_its_header_is_not():
    table = parse_blocks("| Fuel | Price |\n|---|---|\n| Gas \\| LPG | 12 [4] |")[0]
    assert [(cells(row.text), row.cites) for row in table.claims] == [(["Gas | LPG", "12"], ("4",))]


def test_inline_markup_never_becomes_a_tag_of_the_writers_choosing():
    html = inline_html("**a** <img src=x onerror=y> [b](http://example.com) ![c](d)")
    assert html == "<strong>a</strong> &lt;img src=x onerror=y&gt; [b](http://example.com) ![c](d)"


def random_markdown(rng):
    def sentence():
        return f"The {' '.join(rng.choices(WORDS, k=5))} case{rng.randrange(10**6)} held. [{rng.randint(1, 9)}]"

    shapes = [
        lambda: " ".join(sentence() for _ in range(rng.randint(1, 4))),
        lambda: f"- {sentence()}\n    - {sentence()}",
        lambda: f"> {sentence()}",
        lambda: f"### Part {rng.randrange(1000)}",
        lambda: f"| a | b |\n| --- | --- |\n| {rng.random()} | {sentence()} |",
    ]
    return "\n\n".join(rng.choice(shapes)() for _ in range(rng.randint(1, 6)))


@pytest.mark.parametrize("seed", range(40))
def test_what_is_written_parses_back_to_the_same_blocks(seed):
    blocks = parse_blocks(random_markdown(random.Random(seed)))
    assert parse_blocks(write_blocks(blocks, lambda cites: f"[{cites[0]}]")) == blocks


@pytest.mark.parametrize("seed", range(40))
def test_ids_are_unique_and_follow_sentences_through_a_shuffle(seed):
    rng = random.Random(seed)
    old = carry_ids((), parse_blocks(random_markdown(rng)), "first")
    new = carry_ids(old, rng.sample([*old, *parse_blocks("Something quite fresh arrived.")], len(old) + 1), "second")
    ids = [part.id for block in new for part in (block, *block.sentences)]
    assert len(ids) == len(set(ids))
    assert {(s.text, s.id) for b in old for s in b.claims} < {(s.text, s.id) for b in new for s in b.claims}


def test_a_corrected_sentence_keeps_its_id():
    old = carry_ids((), parse_blocks("Single-threaded code runs 40% slower. Cats purr."), "first")
    new = carry_ids(old, parse_blocks("Dogs bark. Single-threaded code runs about 10% slower."), "second")
    assert new[0].sentences[1].id == old[0].sentences[0].id
    assert new[0].sentences[0].id != old[0].sentences[1].id


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("Yes, [2, 5], if it fits.", "Yes, if it fits."),
        ("Yes, [2], [5].", "Yes."),
        ("Yes, as seen in [2].", "Yes."),
        ("Yes, [2] if so.", "Yes, if so."),
    ],
)
def test_a_marker_leaves_nothing_dangling(typed, text):
    ((sentence,),) = (block.sentences for block in parse_blocks(typed))
    assert (sentence.text, sentence.cites[0]) == (text, "2")

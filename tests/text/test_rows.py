"""A row goes from a source's table to a statement, and back to a table in the report."""

import random

import pytest

from research.drafts.draft import Sentence
from research.drafts.parse import cells, parse_blocks
from research.drafts.rows import statements, tabulated
from research.drafts.write import write_blocks
from research.sources.readers.tables import labelled
from research.text.rows import read_row
from tests.standins.web import WORDS


@pytest.mark.parametrize(
    ("statement", "row"),
    [
        ("Model: Breeze; List price: 900", {"Model": "Breeze", "List price": "900"}),
        ("Model: Breeze; Note: loud; best outdoors.", {"Model": "Breeze", "Note": "loud; best outdoors."}),
        ("change the filter; Owner: yes", {"": "change the filter", "Owner": "yes"}),
        ("Model: Breeze; Noise: 45 (at night)", {"Model": "Breeze", "Noise": "45 (at night)"}),
    ],
)
def test_a_statement_gives_its_cells(statement, row):
    assert read_row(statement) == row


@pytest.mark.parametrize(
    "prose",
    [
        "",
        "Myth: pumps are loud",
        "Pumps are quiet; one exception: old fans.",
        "Lviv (Polish: Lwów; German: Lemberg; Latin: Leopolis) is a city",
        "RFC 12: “We: the authors; You: the readers”",
        "Step: one; Step: two",
    ],
)
def test_prose_is_no_row(prose):
    assert read_row(prose) == {}


def test_prose_comes_first_and_rows_with_the_same_headers_share_a_table():
    texts = ["Model: A; Price: 9", "Prices fell.", "Town: Oslo; Share: 60%", "Model: B; Noise: 45; Price: 7"]
    assert write_blocks(tabulated(Sentence("", text) for text in texts)).split("\n\n") == [
        "Prices fell.",
        "| Model | Noise | Price |\n| --- | --- | --- |\n| A |  | 9 |\n| B | 45 | 7 |",
        "| Town | Share |\n| --- | --- |\n| Oslo | 60% |",
    ]


@pytest.mark.parametrize("seed", range(40))
def test_a_row_says_the_same_in_its_new_table(seed):
    rng = random.Random(seed)
    header = [rng.choice(["", "Name"]), *rng.sample(sorted(set(WORDS["measure"])), 3)]
    values = [*WORDS["things"][:5], "a | b", "12%", "yes; if asked", "at 10:30", "(est.)", ""]
    rows = [labelled(header, [f"item {n}", "1", *rng.choices(values, k=2)]) for n in range(4)]
    blocks = tabulated(Sentence(str(n), row) for n, row in enumerate(rows))
    assert statements(blocks) == {str(n): row for n, row in enumerate(rows)}
    written = parse_blocks(write_blocks(blocks))
    assert [[cells(row.text) for row in block.sentences] for block in written] == [
        [cells(row.text) for row in block.sentences] for block in blocks
    ]

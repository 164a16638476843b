import pytest

from tests.sources.readers.files import paragraphs, read


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("It is 2*3*4, or 2**8, and *very* so.", ["It is 2*3*4, or 2**8, and very so."]),
        (r"So $a*b + c*d$ and $\frac{1}{2}$.", ["So a*b + c*d and 1/2."]),
        ("From $5 to **$6**, or $HOME/$USER.", ["From $5 to $6, or $HOME/$USER."]),
        ("5 x 10<sup>6</sup> of H<sub>2</sub>O", ["5 x 10^6 of H2O"]),
        ("Pay ~~$40~~ <del>$30</del> $25.", ["Pay $25."]),
        ("- [x] Signed\n- [ ] Paid", ["☒ Signed", "☐ Paid"]),
        ("7. Notice\n8. Fees", ["7. Notice", "8. Fees"]),
        ("| Plan | Export |\n|-|-|\n| Pro | ![Yes](y.png) |", ["Plan: Pro; Export: Yes"]),
        (
            "---\ntitle: A\nvalue: 480\nalso:\n  - Heron\n  - Ibis\n---\nText.",
            ["value: 480; also: Heron, Ibis", "Text."],
        ),
    ],
)
def test_markdown_keeps_its_meaning(source, expected):
    assert paragraphs(source, "a.md") == expected


_GRID = """
+------+---------+
| Town | Sales   |
|      +----+----+
|      | Q1 | Q2 |
+======+====+====+
| 東京 | 1  | 2  |
|      +----+----+
|      | 3  | 4  |
+------+----+----+
"""


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"10\ :sup:`n+1` of H\ :sub:`2`\ O for $19\ :sup:`99`", ["10^(n+1) of H2O for $19.99"]),
        ("So :math:`\\frac{a+1}{4}`:\n\n.. math:: p < 0.05", ["So (a+1)/4:", "p < 0.05"]),
        ("Pay :strike:`$40` $25.", ["Pay $25."]),
        ("7. Notice\n8. Fees", ["7. Notice", "8. Fees"]),
        ("It costs |fee|.\n\n.. |fee| replace:: $25", ["It costs $25."]),
        (_GRID, ["Town: 東京; Sales Q1: 1; Sales Q2: 2", "Town: 東京; Sales Q1: 3; Sales Q2: 4"]),
    ],
)
def test_restructured_text_keeps_its_meaning(source, expected):
    assert paragraphs(source, "a.rst") == expected


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.md", "## Income (in millions)\n\n| Item | 2023 | 2024 |\n|-|-|-|\n| Net sales | | 4,213 |"),
        ("a.rst", '.. csv-table:: Income (in millions)\n\n   Item,2023,2024\n   Net sales,,"4,213"'),
        ("a.txt", "Income (in millions)\nItem        2023    2024\n------------------------\nNet sales          4,213"),
        ("a.txt", "Income (in millions)\n\nItem\t2023\t2024\nNet sales\t\t4,213"),
    ],
)
def test_a_row_keeps_its_headers_and_scale(name, source):
    assert paragraphs(source, name)[1:] == ["Item: Net sales; 2024: 4,213 (in millions)"]


def test_a_log_is_no_table():
    assert paragraphs("09:00  INFO  12\n09:01  WARN  14", "a.log") == ["09:00 INFO 12", "09:01 WARN 14"]


@pytest.mark.parametrize(("name", "source"), [("a.md", "See:\n\n![](a.png)"), ("a.rst", "See:\n\n.. image:: a.png")])
def test_a_picture_is_said_not_to_be_read(name, source):
    assert [gap[:22] for gap in read(source, name).gaps] == ["Pictures were not read"]

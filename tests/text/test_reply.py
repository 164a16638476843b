import random

import pytest

from research.drafts.draft import Block, Sentence
from research.drafts.parse import cells, join_cells, parse_blocks
from research.drafts.reply import one_line, read_markdown
from research.drafts.write import write_blocks
from research.text.inline import inline_html, literal, plain
from tests.text.replies import SOURCE_WORDS


def read(markdown, evidence=""):
    return [(plain(s.text), s.cites) for block in read_markdown(markdown, evidence) for s in block.claims]


def outline(markdown):
    return [(b.kind, b.marker, b.depth, " ".join(s.text for s in b.sentences)) for b in read_markdown(markdown, "")]


def marks(labels):
    return f"[{', '.join(f'F{label}' for label in labels)}]"


@pytest.mark.parametrize(
    "markers",
    [
        "[F3, F4, F5]",
        "[F3][F4][F5]",
        "[F3-F5]",
        "[F3–5]",
        "[F3]–[F5]",
        "【F3】【F4、F5】",
        "[3; 4 and 5]",
        "**[F3-F5]**",
        "[F3], [F4] and [F5]",
        "(see [F3], [F4, F5])",
        "\\[F3-F5\\]",
        "[F3](https://example.org) [F4 F5]",
    ],
)
@pytest.mark.parametrize(
    "form", ["It fell fast {}. It rose.", "It fell fast. {} It rose.", "It fell {} fast. It rose."]
)
def test_facts_are_cited_however_and_wherever_the_writer_names_them(markers, form):
    assert read(form.format(markers), "[F3] [F3-F5]") == [("It fell fast.", ("3", "4", "5")), ("It rose.", ())]


def test_an_inference_names_facts():
    (sentence,) = read_markdown("So it pays [from F3, F7].", "")[0].sentences
    assert (sentence.text, sentence.cites, sentence.premises) == ("So it pays.", (), ("3", "7"))


def test_a_bare_number_cites_unless_a_source_has_it():
    assert read("It took 14 days [9-21] [12].", "14 days [9-21]") == [("It took 14 days [9-21].", ("12",))]


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("It behaves as described in [F2].", "It behaves as described in the source."),
        ("According to [F2], it is safe.", "According to the source, it is safe."),
        ("It is safe (for example in adults [F2]).", "It is safe (for example in adults)."),
    ],
)
def test_words_that_lead_in_to_a_marker_keep_their_meaning(written, text):
    assert read(written) == [(text, ("2",))]


@pytest.mark.parametrize("seed", range(60))
def test_a_sources_words_arrive_as_they_stand_there(seed):
    rng = random.Random(seed)
    text = f"Use {' and '.join(rng.sample(SOURCE_WORDS, 4))}"
    blocks = read_markdown(f"**Note:** {text} [F1].", f"{text}.")
    assert [(plain(s.text), s.cites) for s in blocks[0].sentences] == [(f"Note: {text}.", ("1",))]
    assert read_markdown(write_blocks(blocks, marks), f"{text}.") == blocks
    assert one_line(f"{text} [F1]", text) == text


@pytest.mark.parametrize("seed", range(100))
def test_a_literal_sentence_reads_as_itself_in_a_paragraph_an_item_and_a_cell(seed):
    rng = random.Random(seed)
    pieces = [*SOURCE_WORDS, "[F3]", "[from 2]", "<br>", "1.", "#", "-", ">", "~~~", *"*_`\\|[]  "]
    text = " ".join(rng.choice(["", " "]).join(rng.choices(pieces, k=rng.randint(1, 6))).split()) or "x"
    sentence, row = Sentence("", literal(text), ("7",)), Sentence("", join_cells([literal(text), "b"]), ("7",))
    blocks = [Block("", "paragraph", (sentence,)), Block("", "item", (sentence,), "-")]
    *prose, table = parse_blocks(write_blocks([*blocks, Block("", "table", (Sentence("", "a | b"), row))], marks))
    assert [block.kind for block in prose] == ["paragraph", "item"]
    for block in prose:
        assert "".join(plain(s.text) for s in block.sentences).replace(" ", "") == text.replace(" ", "")
        assert [label for s in block.sentences for label in s.cites] == ["7"]
    assert [plain(cell) for cell in cells(table.claims[0].text)] == [text, "b"]


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("See [the guide](https://example.org/a_(b)) now.", "See the guide now."),
        ("A chart ![chart](https://example.org/c.png) shows it.", "A chart shows it."),
        ("It fell (https://invented.example/x).", "It fell."),
        ("It fell doi:10.1234/abc.5 then.", "It fell then."),
        ("It is at <https://stated.example/x>.", "It is at https://stated.example/x."),
        ("It is at https://stated.example/x[F1].", "It is at https://stated.example/x."),
        ("Run `curl https://any.example [1] \\(x\\)` now.", "Run curl https://any.example [1] \\(x\\) now."),
    ],
)
def test_links_images_and_invented_addresses_do_not_get_through(written, text):
    assert [text for text, _ in read(written, "at https://stated.example/x.")] == [text]


@pytest.mark.parametrize(
    "references",
    [
        "## References\n\n1. Smith (2020). A book.\n2. Jones, https://example.org",
        "**Sources:**\n- Annual report [F1]\n- [F2] Another",
        "References\n[1] Smith, A book\n[2] Jones",
        "### 参考文献\n\n[1] 山田の本",
        "[1]: https://example.org",
    ],
)
def test_the_writers_own_references_are_dropped(references):
    assert read(f"It fell [F1].\n\n{references}\n\n## Next\n\nIt rose.") == [("It fell.", ("1",)), ("It rose.", ())]


@pytest.mark.parametrize("body", ["Wind gives a third [F1].", "- Wind gives a third [F1]."])
def test_a_section_about_sources_is_no_reference_list(body):
    assert read(f"## Sources\n\n{body}") == [("Wind gives a third.", ("1",))]


def test_a_fence_round_the_whole_reply_goes_and_those_of_code_stay():
    assert [b[0] for b in outline("```markdown\nDo:\n\n```sh\nls\n```\n```")] == ["paragraph", "code"]
    assert [b[0] for b in outline("```\nls\n```\n\nThen:\n\n```\npwd\n```")] == ["code", "paragraph", "code"]


@pytest.mark.parametrize("numbers", [(1, 2, 3), (1, 1, 1)])
def test_steps_keep_their_numbers_and_all_that_belongs_to_them(numbers):
    code = 'x = a[1]  # [F2] **b**\n\n\tget("https://any.example", "\\(y\\)")'
    nested = code.replace("\n\t", "\n   \t")
    markdown = (
        "{}. **Scripts.** Use it. Then stop.\n   - One\n   - Two\n\n   Mind this.\n"
        f"{{}}. Run:\n   ```py\n   {nested}\n   ```\n{{}}. Done."
    ).format(*numbers)
    assert outline(markdown) == [
        ("item", "1.", 0, "**Scripts.** Use it. Then stop."),
        ("item", "-", 1, "One"),
        ("item", "-", 1, "Two"),
        ("paragraph", "", 1, "Mind this."),
        ("item", "2.", 0, "Run:"),
        ("code", "py", 1, code),
        ("item", "3.", 0, "Done."),
    ]
    assert outline(write_blocks(read_markdown(markdown, ""))) == outline(markdown)


def test_steps_of_ones_count_on_past_unindented_code_and_start_again_under_a_heading():
    markdown = "1. A\n\n```\nx\n```\n\n1. B\n\nMind this.\n\n1. C\n\n### Next\n\n1. D\n1. E\n\nOr:\n\n1. F"
    assert [marker for kind, marker, *_ in outline(markdown) if kind == "item"] == ["1.", "2.", "3.", "1.", "2.", "1."]


@pytest.mark.parametrize(
    ("written", "html"),
    [
        ("**Scripts.** Use it.", "<strong>Scripts.</strong>Use it."),
        ("**Step 1. Scripts.** Use *it*.", "<strong>Step 1. Scripts.</strong>Use <em>it</em>."),
        ("**手順：**まず**「設定」**を開く。", "<strong>手順</strong>：まず「<strong>設定</strong>」を開く。"),
    ],
)
def test_a_bold_label_stays_bold_even_if_a_source_has_it_too(written, html):
    assert "".join(inline_html(s.text) for s in read_markdown(written, written)[0].sentences) == html


def test_citations_stay_in_their_cells_and_a_headers_hold_for_its_column():
    table = read_markdown("| A | B [F9] | C |\n|-|-|-|\n| x [F1] | y | z [from F2] [F1] |", "")[0]
    header, row = table.sentences
    assert (header, row.text, row.cites) == (Sentence("", "A | B | C"), "x | y | z", ("1", "9", "2"))
    assert row.cell_cites == (("1",), ("9",), ("2", "1"))
    assert write_blocks([table], marks).endswith("| x [F1] | y [F9] | z [F2, F1] |")


def test_citations_without_a_cell_go_in_the_last_and_withdrawn_ones_go():
    row = Sentence("", "x | y | z", ("a", "c"), cell_cites=(("a", "b"),))
    assert row.cites_by_cell(3) == (("a",), (), ("c",))


@pytest.mark.parametrize("tag", ["<br>", "<br/>", " <BR /> ", "</br>"])
def test_a_break_is_one_only_in_a_cell_and_outside_code(tag):
    table, prose = read_markdown(f"| A |\n|-|\n| x [F1]{tag}y `<br>` <b> |\n\nUse <br> here.", "")
    assert inline_html(cells(table.claims[0].text)[0]) == "x<br>y <code>&lt;br&gt;</code> &lt;b&gt;"
    assert inline_html(prose.sentences[0].text) == "Use &lt;br&gt; here."


@pytest.mark.parametrize(
    ("written", "text"),
    [
        (r"So \(E = mc^2\) holds.", "So E = mc² holds."),
        (r"\[ r = \frac{a + b}{2c} \times 100\% \]", "r = (a + b)/(2c) × 100%"),
        ("$$\nx_{i+1} = \\sqrt{x_1}\n- e^{-\\lambda t}\n$$", "x_(i+1) = √x₁ - e^(-λ t)"),
        (r"So \(\text{net_cost} \le |x| \cdot \mystery\).", "So net_cost ≤ |x| · mystery."),
        (r"So $\alpha \approx 5%$ holds.", "So α ≈ 5% holds."),
        (r"So \(\frac{a\) holds.", r"So \frac{a holds."),
        ("It costs $5 to $10, or $$ to $$$.", "It costs $5 to $10, or $$ to $$$."),
        (r"Fill in \[project\] first.", "Fill in [project] first."),
    ],
)
def test_a_formula_becomes_readable_and_a_price_stays(written, text):
    assert read(written) == [(text, ())]


def test_one_line_is_plain_text():
    assert one_line("## **Why** [it](https://a.example)\n uses __init__ [F2]") == "Why it uses __init__"


def test_facts_in_parentheses_cite_unless_a_source_has_such_a_name():
    assert read("Reload (F5) it (F3, F4).", "[F3] Press F5.") == [("Reload (F5) it.", ("3", "4"))]


def test_a_remark_between_steps_does_not_swallow_the_next():
    markers = [marker for _, marker, *_ in outline("1. Open it.\n\nMind this.\n2. Fill it.\n3. Close it.")]
    assert markers == ["1.", "", "2.", "3."]


@pytest.mark.parametrize(
    ("row", "texts"),
    [
        ("| `a | b` | Fine [F1] |", ["a | b", "Fine"]),
        ("| int | None | Fine [F1] |", ["int | None", "Fine"]),
        ("| One | Two | Three [F1] |", ["One", "Two | Three"]),
    ],
)
def test_a_bar_within_a_cell_loses_nothing(row, texts):
    (claim,) = read_markdown(f"| A | B |\n|---|---|\n{row}", "Write int | None.")[0].claims
    assert ([plain(cell) for cell in cells(claim.text)], claim.cell_cites) == (texts, ((), ("1",)))

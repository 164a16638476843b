from dataclasses import replace

import pytest

from research.diff import Fold, compare_drafts, compare_markdown, folded, spans_html, terminal_text
from research.drafts.draft import Block, Draft, Section, Sentence, State
from research.text.quotes import source_of

BEES = "Bees visit thousands of flowers on a warm day."
TIDES = "Tides follow the moon and shift by an hour daily."
IRON = "Iron rusts quickly when salt water reaches it."
MAPS = "Old maps show rivers that have long since dried up."


def compare(old, new):
    return compare_markdown("\n\n".join(old), "\n\n".join(new))


def kinds(comparison):
    return [row.kind for row in comparison.rows]


def html(blocks):
    return " ".join(" | ".join(map(spans_html, sentence.cells)) for block in blocks for sentence in block.sentences)


@pytest.mark.parametrize(
    ("old", "new", "marked"),
    [
        ("It came in version 3.13 last year.", "It came in version 3.14 last year.", "version <ins>3.14</ins> last"),
        ("It costs $1,200.50 a year.", "It costs $1,300.50 a year.", "costs <ins>$1,300.50</ins> a"),
        ("Memory use is 15–25% higher.", "Memory use is 15–20% higher.", "is <ins>15–20%</ins> higher"),
        ("The change was 5% overall.", "The change was -5% overall.", "was <ins>-5%</ins> overall"),
        ("The build is supported now.", "The build is unsupported now.", "is <ins>unsupported</ins> now"),
        ("東京の人口は大幅に増加した。", "東京の人口は大幅に増減した。", "に<ins>増減</ins>した"),
        ("公司的利润达到120万元。", "公司的利益达到120万元。", "的<ins>利益</ins>达"),
        ("公司的利润达到120万元。", "公司的利润达到130万元。", "到<ins>130万</ins>元"),
        ("## What it costs", "## What it saves", "it <ins>saves</ins>"),
        ("## Overview", "## Summary", "<ins>Summary</ins>"),
        ("- Runs on two cores", "- Runs on four cores", "on <ins>four</ins> cores"),
        ("It is **very slow** today.", "It is **very fast** today.", "</strong><ins><strong>fast</strong></ins> today"),
        ("It is slow today.", "It is *slow* today.", "<ins><em>slow</em></ins>"),
        ("|a|b|\n|-|-|\n|x|1|\n|y|2|", "|a|b|\n|-|-|\n|x|1|\n|y|3|", "x | 1 y | <ins>3</ins>"),
        ("```\nif a:\n  b\n```", "```\nif a:\n    b\n```", "<ins><code>\n    </code></ins>"),
        (BEES, f"{BEES} {TIDES} {IRON} {MAPS}", f"{BEES} <ins>{TIDES}</ins>"),
    ],
)
def test_marks_fall_on_whole_words_and_numbers(old, new, marked):
    (row,) = compare_markdown(old, new).rows
    assert row.kind == "changed"
    assert marked in html(row.new)


def test_a_heavy_rewrite_is_a_removal_and_an_addition():
    assert kinds(compare([BEES, TIDES, IRON], [BEES, MAPS, IRON])) == ["same", "removed", "added", "same"]


def test_a_move_is_linked_at_both_ends_and_shows_its_edits():
    comparison = compare([BEES, TIDES, IRON], [TIDES, IRON, BEES.replace("warm", "cool")])
    source, _, _, target = comparison.rows
    assert kinds(comparison) == ["moved", "same", "same", "moved"]
    assert (source.other_end, target.other_end, source.new, target.old) == (3, 0, (), ())
    assert source.number == target.number == comparison.changes == 1
    assert "<del>warm</del>" in html(source.old)
    assert "<ins>cool</ins>" in html(target.new)


def test_a_paragraph_moves_past_a_heading_and_not_the_reverse():
    moved = [row for row in compare([BEES, "## Sea", TIDES], ["## Sea", BEES, TIDES]).rows if row.kind == "moved"]
    assert html(moved[0].old + moved[0].new) == BEES


def test_a_split_or_merge_marks_no_words():
    whole, pieces = [f"{BEES} {TIDES} {IRON}", MAPS], [BEES, TIDES, IRON, MAPS]
    for comparison, shape in ((compare(whole, pieces), "split"), (compare(pieces, whole), "merged")):
        row = comparison.rows[0]
        assert (kinds(comparison), row.reshaped) == (["changed", "same"], shape)
        assert html(row.old) == html(row.new) == whole[0]


def test_an_inserted_item_does_not_change_those_it_renumbers():
    comparison = compare_markdown(f"1. {BEES}\n2. {TIDES}", f"1. {IRON}\n2. {BEES}\n3. {TIDES}")
    assert kinds(comparison) == ["added", "same", "same"]


@pytest.mark.parametrize(
    ("marker", "listing"),
    [
        ("[{}]", "## References\n\n1. {}\n2. {}"),
        ("[[{}, p. 4]](#references)", "## References\n\n1. Title. <{}>\n2. Title. <{}>"),
        ("[{}]", "参考文献：\n[1] {} - Title\n[2] {} - Title"),
        ("[{}]", "[1]: {}\n\n[2]: {}"),
    ],
)
def test_citations_compare_by_source(marker, listing):
    def report(first, second, *hosts):
        references = listing.format(*(f"https://{host}.example/" for host in hosts))
        return f"{BEES} {marker.format(first)}\n\n{TIDES} {marker.format(second)}\n\n{references}\n"

    assert compare_markdown(report(1, 2, "a", "b"), report(2, 1, "b", "a")).changes == 0
    swapped = compare_markdown(report(1, 2, "a", "b"), report(1, 2, "c", "b"))
    assert kinds(swapped)[:2] == ["changed", "same"]
    assert html(swapped.rows[0].new) == BEES
    assert [citation.mark for citation in swapped.rows[0].new[0].sentences[0].citations] == ["added"]


def test_line_endings_and_wrapping_are_no_change():
    assert (
        compare_markdown(f"# Bees\n\n{BEES}\n", "\ufeff# Bees\r\n\r\n" + BEES.replace(" of ", "\r\nof ")).changes == 0
    )


def test_drafts_compare_by_source_and_name_the_changed_sentences():
    bees, tides = Sentence("s1", BEES, ("1-0-9",)), Sentence("s2", TIDES, ("2-0-9",))

    def draft(title, *sentences):
        return Draft((Section("a", title, (Block("b1", "paragraph", sentences),)),))

    old = draft("Nature", bees, tides)
    requoted = replace(bees, cites=("1-20-40",), state=State.SUPPORTED)
    assert compare_drafts(old, draft("Nature", requoted, tides), source_of).changes == 0
    comparison = compare_drafts(
        old, draft("What we see outside all day", bees, replace(tides, cites=("3-0-9",))), source_of
    )
    assert [(row.number, row.kind) for row in comparison.rows] == [(1, "changed"), (2, "changed")]
    marks = [[cited.mark for cited in sentence.citations] for sentence in comparison.rows[1].new[0].sentences]
    assert marks == [["same"], ["added"]]
    assert comparison.as_json()["rows"][0] == {
        "kind": "changed",
        "old": "## Nature",
        "new": "## What we see outside all day",
    }
    assert comparison.as_json()["rows"][1]["new"] == f"{BEES} [1] {TIDES} [2]"


def test_unchanged_stretches_fold_and_the_heading_of_a_change_stays():
    start = ["## Land", BEES, IRON, MAPS, "## Sea"]
    fold, heading, change = folded(compare([*start, TIDES], [*start, TIDES.replace("moon", "sun")]))
    assert isinstance(fold, Fold)
    assert (fold.sentences, fold.sections, heading.section, change.kind) == (3, ["Land"], "Sea", "changed")


def test_a_terminal_gets_marks_without_colour_and_no_control_characters():
    text = terminal_text(compare([BEES], [BEES.replace("warm", "co\x1bol")]))
    assert text.splitlines() == [
        "@ Change 1: changed",
        "- " + BEES.replace("warm", "[-warm-]"),
        "+ " + BEES.replace("warm", "{+cool+}"),
    ]
    assert terminal_text(compare([], [])) == "@ No changes\n"

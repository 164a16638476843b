import pytest

from research.drafts.draft import Section
from research.drafts.reply import one_line
from research.method.prose import read_sections


def read(markdown):
    (section,) = read_sections(markdown, [Section("a", "Fuel costs")], "")
    return [(claim.text, claim.cites) for claim in section.claims]


@pytest.mark.parametrize(
    "written",
    [
        "Gas fell (finding [1]).",
        "Gas fell ([1]).",
        "Gas fell, as per [1].",
        "Gas fell, as stated in [1].",
        "Gas fell [1](https://example.com/a).",
        "```markdown\nGas fell [1].\n```",
        "## Fuel costs\n\nGas fell [1].",
        "**Fuel costs**\n\nGas fell [1].",
        "Gas fell [1].\n\nSources:\n[1] A journal",
    ],
)
def test_a_models_habits_of_dress_leave_the_same_sentence(written):
    assert read(written) == [("Gas fell.", ("1",))]


def test_sections_are_found_by_title_and_one_left_out_keeps_its_text():
    first, second = read_sections(
        "## Costs\n\nOld.\n\n## Risks\n\nOlder.", [Section("a", "Costs"), Section("b", "Risks")], ""
    )
    again = read_sections("## Risks\n\nNew.", [first, second], "")
    assert [[claim.text for claim in section.claims] for section in again] == [["Old."], ["New."]]


def test_a_title_is_one_plain_line():
    assert one_line("## Costs [3]\n at [a site](https://example.com)") == "Costs at a site"


def test_a_planned_section_called_sources_is_no_reference_list():
    planned = [Section("a", "Costs"), Section("b", "Sources")]
    sections = read_sections("## Costs\n\nHigh.\n\n## Sources\n\nRivers feed it.", planned, "")
    assert [claim.text for claim in sections[1].claims] == ["Rivers feed it."]

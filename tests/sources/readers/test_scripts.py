import pytest

from research.sources.readers.scripts import lowered, raised


@pytest.mark.parametrize(
    ("before", "text", "after", "written"),
    [
        ("4 × 10", "6", " cells", "4 × 10^6 cells"),
        ("10", "−3 ", "m", "10^-3 m"),
        ("x", "n+1", "", "x^(n+1)"),
        ("5 m", "3", "/4 h", "5 m^3/4 h"),
        ("the 21", "st", "", "the 21st"),
        ("Pump", "®", "", "Pump®"),
        ("4,213", "(1)", "", "4,213(1)"),
        ("$19", "99", "", "$19.99"),
        ("$1,219.", "99", "", "$1,219.99"),
        ("€1.219", "99", "", "€1.219,99"),
        ("19", "99", " €", "19,99 €"),
        ("$19.50", "12", "", "$19.50^12"),
        ("1", "1", "⁄2", "1 1⁄2"),
    ],
)
def test_raised_text_never_joins_the_figure_before_it(before, text, after, written):
    assert before + raised(text, before, after) + after == written


@pytest.mark.parametrize(
    ("before", "text", "written"), [("CO", "2", "CO2"), ("101", "2", "101_2"), ("x", "i", "x_i"), ("1/", "2", "1/2")]
)
def test_lowered_text_is_set_apart_unless_it_counts_atoms(before, text, written):
    assert before + lowered(text, before) == written

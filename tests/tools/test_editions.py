import pytest

from research.models import Source
from research.sources.editions import are_editions
from tests.tools.conftest import look, prose, search, text_of

TOP, BOTTOM = prose("lease", 8), prose("tenancy", 8)


@pytest.mark.parametrize(
    "clauses",
    [
        ("The okapi rent is $900 a month.", "The okapi rent is $950 a month."),
        ("The tenant may keep an okapi.", "The tenant may not keep an okapi."),
    ],
)
def test_two_leases_that_differ_in_one_clause_are_both_read_and_are_two_witnesses(among, clauses):
    research_pass = among({f"lease{n}.txt": f"{TOP}\n\n{clause}\n\n{BOTTOM}" for n, clause in enumerate(clauses)})
    haul = look(research_pass, search("okapi"))
    assert all(clause in text_of(haul) for clause in clauses)
    assert [source.copy_of for source in Source.objects.all()] == [None, None]


@pytest.mark.parametrize(
    ("form", "one", "other", "as_pages", "as_files"),
    [
        ("{top} Sales rose by {} in the year. {bottom}", "12%", "14%", True, True),
        ("{top} The term ends on 1 {} of that year. {bottom}", "March", "April", True, True),
        ("{top} The tenant {} sublet the upper floor. {bottom}", "may", "may not", True, True),
        ("{top} {bottom} Rent: {}", "$900", "$950", True, True),
        ("Report for {}\n\n{top}", "2016", "2017", False, True),
        ("{top} The firm {} that sales rose by 12%. {bottom}", "said", "reportedly stated", False, True),
        ("{top}\n\nCarried by outlet {}.", "1", "2", False, False),
        ("{}\n\n{top}", "The Herald", "From our wire desk", False, False),
    ],
)
def test_what_makes_another_edition(form, one, other, as_pages, as_files):
    texts = [form.format(part, top=TOP, bottom=BOTTOM) for part in (one, other)]
    assert [are_editions(*texts, are_files=are_files) for are_files in (False, True)] == [as_pages, as_files]

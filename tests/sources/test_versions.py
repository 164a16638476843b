import random

import pytest

from research.sources.versions import Version, find_again, heirs, new_statements

AROUND = "The pump is quiet. {} It needs a service each year."


def looked_for(quote, before, now):
    old, new = Version(before), Version(now)
    run = old.run_at(before.index(quote), before.index(quote) + len(quote))
    again = find_again(old, run, new)
    return again and now[slice(*new.stretch(again))], [
        new.words(p) for p in heirs(old, run, new, new_statements(old, new))
    ]


@pytest.mark.parametrize(
    ("was", "now"),
    [
        ("Model: A; Price: 1200", "Model: A; Price: 12000"),
        ("Model: A; Price: 1200", "Model: A; Price: 1200.50"),
        ("Model: A; Price: 1200", "Model: A; Price: 1200; Status: withdrawn"),
        ("1200 homes have one.", "11200 homes have one."),
        ("Pumps are safe.", "No one claims that Pumps are safe."),
        ("価格は1200円", "価格は1200円ではない"),
        ("1200", "12000"),
    ],
)
def test_a_quote_does_not_stand_within_a_longer_statement(was, now):
    before, after = (f"The pump is quiet.\n\n{text}\n\nIt needs a service." for text in (was, now))
    assert looked_for(was, before, after) == (None, [now])


def test_a_quote_stands_whatever_its_place_and_spacing():
    now = "It is new. It costs\u00a01200  euros. The pump is quiet."
    assert (
        looked_for("It costs 1200 euros.", AROUND.format("It costs 1200 euros."), now)[0]
        == "It costs\u00a01200  euros."
    )


def test_the_same_words_under_another_heading_are_not_the_quote():
    text = "# Model A\n\nIt costs {} euros.\n\n# Model B\n\nIt costs 1200 euros."
    assert looked_for("It costs 1200 euros.", text.format(1200), text.format(900)) == (None, ["It costs 900 euros."])


def test_a_quote_that_was_cut_has_no_heir():
    before = AROUND.format("It costs 1200 euros.")
    assert looked_for("It costs 1200 euros.", before, AROUND.format("") + " Call us today.") == (None, [])


def test_shuffling_and_adding_rows_loses_no_quote_and_makes_only_the_added_new():
    for seed in range(30):
        dice = random.Random(seed)
        rows = [f"Town: T{number}; Homes: {dice.randrange(99)}" for number in range(dice.randrange(3, 90))]
        kept = rows[2:]
        dice.shuffle(rows)
        before, now = "\n\n".join(kept), "\n\n".join(rows)
        assert looked_for(kept[0], before, now)[0] == kept[0], seed
        new = Version(now)
        assert {new.words(place) for place in new_statements(Version(before), new)} == set(rows) - set(kept), seed

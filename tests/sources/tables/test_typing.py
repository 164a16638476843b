"""From a file to typed rows."""

import csv
import random
from decimal import Decimal
from io import StringIO

import pytest
from babel.numbers import format_decimal

from research.sources.readers import read_bytes
from research.sources.tables import Catalogue, Document, Table


def tables(source: str, name: str = "a.csv") -> dict[str, Table]:
    return Catalogue([Document(name, read_bytes(source.replace(" / ", "\n").encode(), name)[0].text)]).tables


def rows(table: Table) -> list[list[str]]:
    return list(csv.reader(StringIO(table.content.decode())))


def column(*cells: str):
    table = tables("Key\tValue\n" + "".join(f"k{number}\t{cell}\n" for number, cell in enumerate(cells)))["a"]
    return table.columns[1], [row[1] for row in rows(table)]


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["1,137", "26", "-", "n/a"], ["1137", "26", "", ""], ""),
        (["1.234,5", "1.500", "7"], ["1234.5", "1500", "7"], ""),
        (["1.25", "1.500"], ["1.25", "1.500"], ""),
        (["1 234,50 €", "−3 €"], ["1234.50", "-3"], "€"),
        (["1'250.5", "12,34,567"], ["1250.5", "1234567"], ""),
        (["($1,200)", "$(3)", "-$4", "$5-"], ["-1200", "-3", "-4", "-5"], "$"),
        (["$1.2m", "$3 billion", "$40k"], ["1200000", "3000000000", "40000"], "$"),
        (["7.5%", "(2)%", "(3%)"], ["7.5", "-2", "-3"], "%"),
        (["1.370E+03", "1.740E+03"], ["1370.0", "1740.0"], ""),
        (["12 m", "3m"], ["12", "3"], "m"),
        (["１２０円", "3万円", "△5円"], ["120", "30000", "-5"], "円"),
        (["12*", "13 [a]", "1.5E+3", "2 × 10^3"], ["12", "13", "1500", "2000"], ""),
    ],
)
def test_numbers_are_read_as_people_write_them(cells, values, unit):
    found, read = column(*cells)
    assert (read, found.unit) == (values, unit) and found.type.startswith(("BIGINT", "DECIMAL"))


@pytest.mark.parametrize("locale", ["en", "de", "fr", "de_CH", "en_IN", "pt_BR", "sv"])
def test_amounts_of_any_locale_keep_their_value(locale):
    rng = random.Random(locale)
    amounts = [Decimal(rng.randint(-(10**size), 10**size)) / 100 for size in range(3, 12) for _ in range(8)]
    assert list(map(Decimal, column(*(format_decimal(one, locale=locale) for one in amounts))[1])) == amounts


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1/2/2015", "1/13/2015"], ["2015-01-02", "2015-01-13"]),
        (["1/2/15", "13/1/15"], ["2015-02-01", "2015-01-13"]),
        (["01.02.2015", "03.04.2015"], ["2015-02-01", "2015-04-03"]),
        (["3rd March 2024", "Sept. 4, 2024", "05-Jan-24"], ["2024-03-03", "2024-09-04", "2024-01-05"]),
        (["2024年3月5日", "6. März 2024", "2024/3/7"], ["2024-03-05", "2024-03-06", "2024-03-07"]),
        (["2024-03-05 1:30 PM", "2024-03-05T01:00:00+02:00"], ["2024-03-05 13:30:00", "2024-03-04 23:00:00"]),
    ],
)
def test_dates_are_read_as_people_write_them(cells, values):
    assert column(*cells)[1] == values


@pytest.mark.parametrize(
    "cells",
    [
        ["01/02/2024", "03/04/2024"],
        ["13/01/2024", "01/13/2024"],
        ["1.234", "5.678"],
        ["$5", "€6"],
        ["1,5", "1.5", "1,500"],
    ],
)
def test_an_ambiguous_column_stays_text_and_says_why(cells):
    found, read = column(*cells)
    assert (found.type, found.is_ambiguous, read) == ("VARCHAR", True, cells) and found.note.startswith("Ambiguous")


def test_other_columns_settle_an_ambiguous_one():
    table = tables("Sent;Paid;Fee;Sum / 01/02/2024;13/02/2024;1,5;1.234")["a"]
    assert rows(table) == [["2024-02-01", "2024-02-13", "1.5", "1234"]]


def test_codes_stay_text_and_odd_values_are_kept_beside_their_column():
    table = tables("Zip,Sum / 02134,5 / 10001,pending / 10002,7")["a"]
    assert rows(table) == [["02134", "5", "5"], ["10001", "", "pending"], ["10002", "7", "7"]]
    assert "pending" in table.columns[1].note and table.columns[2].name == "sum_text"


@pytest.mark.parametrize(
    ("source", "kept"),
    [
        ("Firm,Sum / A,5 / B,7 / Total,12", [5, 7]),
        ("Firm,Sum / A,5 / B,7 /  / Total,12", [5, 7]),
        ("Firm,Sum / Total,12 / A,5 / B,7", [5, 7]),
        ("Firm,Sum / A,5 / B,7 / ,12", [5, 7]),
        ("Firm,Sum / A,5 / B,7 / 合計,12", [5, 7]),
        ("Firm,Sum / A,5 / B,7 / Total,20 / Average,6", [5, 7]),
        ("Firm,Sum / A,5 / B,7 / East total,12 / C,1 / D,3 / West total,4 / Grand total,16", [5, 7, 1, 3]),
        ("Day,Firm,Sum / 2024-01-05,A,5 / 2024-01-06,B,7 / TOTAL,,12", [5, 7]),
        ("Year,Area,Sum / 2023,N,5 / 2024,N,7 / 2023,S,1 / 2024,S,2 / 2023,All,6 / 2024,All,9", [5, 7, 1, 2]),
        ("Land,Sum / Norland,1357 / A,1000 / B,300 / C,57", [1000, 300, 57]),
        ("Firm,Sum / Shell,50 / Total,30 / Eni,9", [50, 30, 9]),
        ("Day,Firm,Sum / 2024-01-05,A,5 / 2024-01-06,B,7 / 2024-01-07,Total Care,12", [5, 7, 12]),
        ("Id,Firm,Town,Sum / a,A,X,5 / b,B,Y,7 / c,Total Care,,3", [5, 7, 3]),
        ("Firm,Sum / A,10 / B,20 / C,30 / D,60", [10, 20, 30, 60]),
    ],
)
def test_total_rows_are_set_apart_and_others_are_not(source, kept):
    found = tables(source)
    assert [int(row[-1]) for row in rows(found["a"])] == kept
    assert sum(table.rows for table in found.values()) == len([*filter(str.strip, source.split(" / "))]) - 1


def test_tables_in_a_document_are_told_from_its_prose_and_each_other():
    source = (
        "# Costs / \nNote: rents rose; wages did not. / \nIn millions / \n|Item|2024| / |-|-| / |Rent|5| / |Pay|7| / \n"
        "That was last year. / \n|Item|2024| / |-|-| / |Tax|1| / |Fee|2| / "
        "\n# Staff / \n|Name|Order| / |-|-| / |Al|1| / |Bo|2|"
    )
    found = tables(source, "report.md")
    assert {name: rows(table) for name, table in found.items()} == {
        "report_costs": [["Rent", "5"], ["Pay", "7"]],
        "report_costs_2": [["Tax", "1"], ["Fee", "2"]],
        "report_staff": [["Al", "1"], ["Bo", "2"]],
    }
    assert "In millions" in found["report_costs"].title
    assert [one.name for table in found.values() for one in table.columns][-4:] == ["item", "c_2024", "name", "c_order"]


def test_a_title_among_the_rows_becomes_a_column():
    table = tables("Firm,Sum / A,5 / B,6 /  / Abroad / C,7")["a"]
    assert rows(table) == [["A", "5", ""], ["B", "6", ""], ["C", "7", "Abroad"]]


def test_a_file_without_a_header_keeps_its_first_row():
    assert rows(tables("Ely,5,1 / Rye,,2 / Looe,7,3")["a"]) == [["Ely", "5", "1"], ["Rye", "", "2"], ["Looe", "7", "3"]]


def test_any_cells_come_back_from_the_text_in_their_own_columns():
    rng = random.Random(9)
    pieces = ["x", "y; z", "Sum: 4", "a; Note: b", '"q"', "é,ü", ""]
    for _ in range(100):
        written = [
            [f"k{row}", str(row + 7), *(rng.choice(pieces) for _ in range(2))] for row in range(rng.randint(1, 6))
        ]
        written.insert(0, ["first", "1", "x", "x"])
        csv.writer(file := StringIO()).writerows([["Key", "Sum", "Note: long; odd", "Note"], *written])
        assert [[cell.replace("\xa0", " ") for cell in row] for row in rows(tables(file.getvalue())["a"])] == written


def test_a_title_before_each_row_is_no_cell_and_parts_tables():
    lines = ["Cash; 2024: $5", "Leases; 2024: 7", "Total assets; 2024: 12"]
    text = "\n\n".join(f"{title} (in millions); {line}" for title in ("Group", "Parent") for line in lines)
    found = Catalogue([Document("a.pdf", text)]).tables
    assert list(found) == ["a", "a_totals", "a_2", "a_2_totals"]
    assert (found["a_2"].title, rows(found["a_2"])) == ("Parent (in millions)", [["Cash", "5"], ["Leases", "7"]])


def test_a_list_of_records_is_a_table():
    table = tables('{"orders": [{"id": 1, "sum": 5}, {"id": 2, "sum": 7}]}', "a.json")["a"]
    assert ([one.name for one in table.columns], rows(table)) == (["id", "sum"], [["1", "5"], ["2", "7"]])


def test_a_long_table_with_gaps_and_a_total_keeps_each_row_and_its_place():
    written = [
        [f"k{row}", "" if row % 2111 == 30 else str(row), "a; b" if row == 77 else "c"] for row in range(1, 5000)
    ]
    total = sum(int(row[1] or 0) for row in written)
    source = "\n".join(map(",".join, [["Key", "Sum", "Note"], *written, ["Total", str(total)]]))
    text = read_bytes(source.encode(), "a.csv")[0].text
    table = Catalogue([Document("a.csv", text)]).tables["a"]
    assert rows(table) == written and table.columns[1].type == "BIGINT"
    assert [text[start:end] for start, end in zip(table.starts, table.ends, strict=True)] == text.split("\n\n")[:-1]


def test_a_group_that_is_named_only_in_its_first_row_is_noted():
    assert "as above" in tables("Area,Town,Sum / N,A,1 / ,B,2 / S,C,4 / ,D,9")["a"].notes[0]

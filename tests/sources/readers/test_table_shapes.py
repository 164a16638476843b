"""Which cells head which, in tables as people lay them out."""

import random

import pytest

from research.sources.layout import Layout, pack
from research.sources.readers import read_bytes, read_isolated


def lines(table: str) -> list[str]:
    return read_bytes(table.replace(" / ", "\n").encode(), "a.csv")[0].text.split("\n\n")


@pytest.mark.parametrize(
    ("table", "last"),
    [
        ("Area,Sales / N,9 / S,7 /  / Staff / Office,Heads / York,31", "Office: York; Heads: 31"),
        ("Area,Sales / N,9 / S,7 /  / Office,Heads / York,31", "Office: York; Heads: 31"),
        ("Area,Sales / N,9 / S,7 / Staff / Office,Heads / York,31", "Office: York; Heads: 31"),
        ("Area,Sales,Tax / N,9,1 / Office,Heads,Leavers / York,31,2", "Office: York; Heads: 31; Leavers: 2"),
        ("Sales,2023,2024 / N,9,1 /  / Costs,2021,2022 / Rent,31,2", "Costs: Rent; 2021: 31; 2022: 2"),
        ("Area,Sales / N,9 /  / Checked by,Al", "Checked by: Al"),
        ("Area,Sales / N,9 /  / Name,Role / Ann,Chair", "Name: Ann; Role: Chair"),
        ("Area,Sales,Tax / N,9,1 / S,7,2 /  / Team,Lead / Red,Ann / Blue,Bo", "Team: Blue; Lead: Bo"),
    ],
)
def test_a_table_below_another_has_its_own_header(table, last):
    assert lines(table)[-1] == last


@pytest.mark.parametrize(
    "between",
    ["", "Abroad", " / Abroad", "W,n/a,n/a", "W,closed,closed", " / W,TBD,-", "Area,Sales,Tax", "W,1999,2012"],
)
def test_a_table_goes_on_past_gaps_sections_and_odd_values(between):
    assert lines(f"Area,Sales,Tax / N,9,1 / {between} / S,7,2")[-1] == "Area: S; Sales: 7; Tax: 2"


@pytest.mark.parametrize(
    ("table", "rows"),
    [
        ("Team,Pay,,Team,Pay / A,1,,B,2", ["Team: A; Pay: 1", "Team: B; Pay: 2"]),
        ("Team,Pay,Team,Pay / A,1,B,2", ["Team: A; Pay: 1", "Team: B; Pay: 2"]),
        ("Team,Pay,,Town,Rent / A,1,,Ely,2 / B,3", ["Team: A; Pay: 1", "Team: B; Pay: 3", "Town: Ely; Rent: 2"]),
        (
            "Team,Lead,,Town,Mayor / A,Al,,Ely,Bo / B,Cy",
            ["Team: A; Lead: Al", "Team: B; Lead: Cy", "Town: Ely; Mayor: Bo"],
        ),
        ("Code,Name,,Day,Trips / B1,Cab,,1/2/2015,4", ["Code: B1; Name: Cab; Day: 1/2/2015; Trips: 4"]),
        ("Item,Q1,Q2,,Q3,Q4 / Tax,1,2,,3,4", ["Item: Tax; Q1: 1; Q2: 2; Q3: 3; Q4: 4"]),
    ],
)
def test_tables_side_by_side_are_taken_apart_but_a_spacer_is_no_border(table, rows):
    assert [line for line in lines(table) if not line.startswith("# ")] == rows


def test_a_later_table_stands_under_its_title():
    found = lines("Plan,,,Actual, / Team,Pay,,Team,Pay / A,1,,A,2")
    assert found == ["Plan", "Team: A; Pay: 1", "# Actual", "Actual", "Team: A; Pay: 2"]


@pytest.mark.parametrize(
    ("table", "first"),
    [
        ("Name,Orva plc / Founded,1971 / Employees,88", "Name: Orva plc"),
        ("Name,Orva Ltd / Sales,500 / Staff,20", "Name: Orva Ltd"),
        ("Age,18,21,40 / Men,3,9,4", "Age: Men; 18: 3; 21: 9; 40: 4"),
        ("Day,1,2,3 / Sales,10,20,30", "Day: Sales; 1: 10; 2: 20; 3: 30"),
        ("Site,Sum / ,$ / Ely,1", "Site: Ely; Sum ($): 1"),
        ("Tenant:,Orva / Rent:,900", "Tenant: Orva"),
        ("Vessel,Aurora / Built,2001-04-02 / Flag,Malta / Length,88", "Vessel: Aurora"),
        ("City,People / Lyon,1998 / Oslo,240", "City: Lyon; People: 1998"),
        ("Field,Value / Founded,1971 / Owner,Orva", "Field: Founded; Value: 1971"),
        ("Days,30,60,90 / Owed,12,7,31", "Days: Owed; 30: 12; 60: 7; 90: 31"),
        (",1.5,7 / Owed,12,7", "Owed; 1.5: 12; 7: 7"),
        ("Site,2024-01-31,2024-02-29 / Ely,12,7", "Site: Ely; 2024-01-31: 12; 2024-02-29: 7"),
        ("Site,2023,2024 / Ely,1990,2010", "Site: Ely; 2023: 1990; 2024: 2010"),
        ("Orva,1971,88 / Belt,2001,35", "Orva; 1971; 88"),
        ("2025-01-10,Orva,$13 / 2025-01-11,Belt,$9", "2025-01-10; Orva; $13"),
        ("Ely,12,19,31 / Rye,1,2,7", "Ely; 12; 19; 31"),
        ("Site,Mass,Length / ,(kg),(m) / Ely,1,2", "Site: Ely; Mass (kg): 1; Length (m): 2"),
        ("Site,Sales,,Tax, / ,2023,2024,2023,2024 / Ely,1,2,,", "Site: Ely; Sales (2023): 1; Sales (2024): 2"),
        ("Site,Sales / Ely,1,checked / Rye,2", "Site: Ely; Sales: 1; Column 3: checked"),
    ],
)
def test_the_first_row_is_a_header_only_if_it_is_one(table, first):
    assert lines(table)[0] == first


@pytest.mark.parametrize("gap", [" / ", " /  / "])
@pytest.mark.parametrize(
    "above",
    [
        "Made by,Audit,Version,2 / Period,Q3,Currency,GBP",
        "Report,Stock / Date,2024-01-05",
        "Stock,,,Draft",
        "Client,Orva / Phase,Two",
        "Stock",
    ],
)
def test_details_above_a_table_are_not_its_header(above, gap):
    found = lines(f"{above}{gap}Part,Units,Price,Worth / Bolt,3,4,12 / Nut,5,7,35")
    assert found[-2:] == ["Part: Bolt; Units: 3; Price: 4; Worth: 12", "Part: Nut; Units: 5; Price: 7; Worth: 35"]


def test_every_value_of_any_grid_is_read_once_and_in_its_row():
    rng = random.Random(4)
    for _ in range(400):
        serial = iter(range(10_001, 99_999, 7))
        fill = lambda: rng.choice(["", "", f"w{next(serial)}", str(next(serial)), str(next(serial))])  # noqa: B023, E731
        grid = [["w0", "w1"]] + [[fill() for _ in range(rng.choice([0, 1, 3, 6, 6]))] for _ in range(rng.randint(1, 9))]
        reading = read_bytes("\n".join(map(",".join, grid)).encode(), "a.csv")[0]
        for region in reading.regions:
            assert reading.text[region.start : region.end].rpartition(" ")[2] in grid[region.row - 1]
        assert [cell for row in grid for cell in row if cell.isdecimal() and cell not in reading.text] == [], grid


def test_each_row_of_a_long_file_keeps_its_number():
    table = "Key,Note\n" + "".join(f"k{number},{'x' * (number % 70 + 300)}\n" for number in range(2, 7001))
    (reading,) = read_isolated(table.encode(), "a.csv")
    layout = Layout(pack(reading.regions))
    assert len(reading.regions) < 5100 and reading == read_bytes(table.encode(), "a.csv")[0]
    for number in (2, 5001, 5002, 5003, 6543, 7000):
        start = reading.text.index(f"Key: k{number};")
        assert [region.row for region in layout.within(start, start + 20)] == [number]

"""JSON, XML, notebooks and transcripts."""

import json
import random

import pytest

from tests.sources.readers.files import paragraphs, read, refusal


def test_a_json_value_keeps_its_name_its_place_and_its_digits():
    text = '{"title": "Pumps", "rate": 1.10, "sales": [{"year": 2023, "units": 0}, {"year": 2024, "late": false}]}'
    assert read(text, "a.json").title == "Pumps"
    assert paragraphs(text, "a.json") == [
        "title: Pumps; rate: 1.10",
        "sales — year: 2023; units: 0",
        "sales — year: 2024; late: false",
    ]


@pytest.mark.parametrize("seed", range(40))
def test_no_json_value_is_lost(seed):
    chance, leaves = random.Random(seed), []

    def value(depth):
        kind = chance.choice("dl" if depth == 0 else "dlv" if depth < 4 else "v")
        if kind == "v":
            leaves.append(chance.choice([f"w{len(leaves)}x", 1000 + len(leaves)]))
            return leaves[-1]
        names = chance.sample("abcd", chance.randint(1, 4))
        return {name: value(depth + 1) for name in names} if kind == "d" else [value(depth + 1) for _ in names]

    text = read(json.dumps(value(0), indent=chance.choice([None, 2])), "a.json").text
    assert [leaf for leaf in leaves if str(leaf) not in text] == []


def test_records_keep_their_own_names_even_if_these_are_numbers():
    assert paragraphs('[{"10": 1, "20": 2}, {"10": 3, "20": 4}]', "a.json") == ["10: 1; 20: 2", "10: 3; 20: 4"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "windows-1250"])
def test_an_xml_value_keeps_its_unit(encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?><a><s><city>Łódź</city><sum unit="PLN">5</sum></s></a>'
    found = read(text.encode(encoding), "a.xml").text
    assert "city: Łódź" in found and "unit: PLN; 5" in found


def test_a_catalogue_with_a_paragraph_keeps_its_attributes():
    assert "price: 410" in read('<shop><item price="410" currency="EUR"><p>Pump</p></item></shop>', "a.xml").text


def test_xml_never_reads_another_file(tmp_path):
    (other := tmp_path / "other.txt").write_text("private")
    text = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{other.as_uri()}">]><a>Open &e;</a>'
    assert "private" not in read(text, "a.xml").text


def test_a_notebook_gives_its_text_code_and_results_and_says_that_plots_are_not_read():
    table = "<table><tr><th>Year</th><th>Sales</th></tr><tr><td>2024</td><td>12</td></tr></table>"
    outputs = [{"data": {"text/html": [table], "text/plain": "x"}}, {"text": ["0.93\n"]}, {"data": {"image/png": ""}}]
    cells = [
        {"cell_type": "markdown", "source": ["# Sales\n", "10<sup>6</sup> units"]},
        {"cell_type": "code", "source": "# all\nshow()", "outputs": outputs},
    ]
    reading = read(json.dumps({"cells": cells}), "a.ipynb")
    assert reading.title == "Sales" and "plots (1)" in reading.gaps[0]
    assert reading.text.split("\n\n")[1:] == [
        "10^6 units",
        "```\n# all\nshow()\n```",
        "Year: 2024; Sales: 12",
        "```\n0.93\n```",
    ]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("WEBVTT\n\nNOTE x\n\n{0}.0 --> {0}.9\n<v Host>Sales rose by\n\nid\n{0}.9 --> {1}.0\n<v Host>12\n\n"
         "{1}.0 --> {1}.9\n<v Guest>Why?</v>\n", "a.vtt"),
        ("1\n{0},0 --> {0},9\nHost: Sales <i>rose</i> by\n\n2\n{0},9 --> {1},0\n12\n\n"
         "3\n{1},0 --> {1},9\nGuest: Why?", "a.srt"),
    ],
)  # fmt: skip
def test_a_transcript_is_joined_into_turns_with_time_and_speaker(text, name, ending):
    found = paragraphs(text.format("00:00:01", "00:00:05").replace("\n", ending), name)
    assert found == ["[00:00:01] Host: Sales rose by 12", "[00:00:05] Guest: Why?"]


CAUSES = [
    ("JSON at line 2", b'{"a":\n}', "a.json"),
    ("XML at line 2", b"<a>\n</b>", "a.xml"),
    ("nested too deeply", b"[" * 100_000 + b"]" * 100_000, "a.json"),
    ("nested too deeply", b"<a>" * 5000 + b"</a>" * 5000, "a.xml"),
    ("saved as XML", b'<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"/>', "a.xml"),
]


@pytest.mark.parametrize(("cause", "data", "name"), CAUSES, ids=[case[0] for case in CAUSES])
def test_a_refusal_names_its_cause(cause, data, name):
    assert cause in refusal(data, name)

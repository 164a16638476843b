import random
import re
from dataclasses import replace
from datetime import date

import pytest

from research.drafts.draft import Draft
from research.evidence.papers import Author, Paper
from research.exports.bibliography import write_bibtex, write_ris
from research.exports.report import Quote, Reference, Report
from tests.exports.reports import SURVEY, TRIAL

AUTHORS = (Author("Müller", "Ada", "Jr."), Author("Air and Health Group"))
RECORD = Paper(authors=AUTHORS, volume="12", pages="101-109", doi="10.5555/a_b", is_retracted=True)
PAPER = Reference(
    3, "50% of CO_2", "https://doi.org/10.5555/a_b", "", "Energy & Buildings", date(2025, 3, 4), paper=RECORD
)


def citing(*references):
    return Report("A report", Draft(), {str(one.number): Quote("Said.", one) for one in references})


def test_a_paper_in_bibtex():
    assert write_bibtex(citing(PAPER)).splitlines() == [
        "@article{muller2025,",
        "  author = {Müller, Jr., Ada and {Air and Health Group}},",
        r"  title = {{50\% of CO\_2}},",
        r"  journal = {Energy \& Buildings},",
        "  year = {2025},",
        "  volume = {12},",
        "  pages = {101--109},",
        "  doi = {10.5555/a_b},",
        "  url = {https://doi.org/10.5555/a_b},",
        "  note = {Retracted},",
        "}",
    ]


def test_a_page_a_file_and_a_paper_in_ris():
    page, file, paper = (entry.split("\r\n") for entry in write_ris(citing(SURVEY, TRIAL, PAPER)).split("\r\n\r\n"))
    assert (page[0], page[-2], file[0]) == ("TY  - ELEC", "Y2  - 2026/01/09", "TY  - GEN")
    assert paper[:3] == ["TY  - JOUR", "AU  - Müller, Ada, Jr.", "AU  - Air and Health Group"]
    assert {"SP  - 101", "EP  - 109", "PY  - 2025", "N1  - Retracted", "ER  - "} < set(paper)


def test_no_text_breaks_out_of_its_field_and_no_key_is_used_twice():
    chance, pieces = random.Random(1), [*"{}\\%@,\n\r\u2028", "ER  - ", r"\input", " and ", "熱"]

    def text():
        return "".join(chance.choices(pieces, k=8))

    papers = (Paper(authors=(Author(text(), text()),), doi=text(), pages=text()) for _ in range(100))
    report = citing(*(replace(PAPER, number=n, title=text(), url=text(), paper=one) for n, one in enumerate(papers)))
    written = write_bibtex(report)
    assert len(set(re.findall(r"(?m)^@article\{(.+),$", written))) == 100
    assert all(line.count("{") == line.count("}") for line in written.splitlines() if line.startswith(" "))
    assert r"\input" not in written
    assert write_ris(report).splitlines().count("ER  - ") == 100


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("Ada B. Smith-Jones", ("Smith-Jones", "Ada B.", "")),
        ("Ada de la Cruz, Jr.", ("de la Cruz", "Ada", "Jr.")),
        ("The Frost Collaboration", ("The Frost Collaboration", "", "")),
        ("山田太郎", ("山田太郎", "", "")),
    ],
)
def test_a_displayed_name_is_taken_apart(name, parts):
    assert Author.called(name) == parts

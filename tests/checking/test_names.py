import pytest

from research.checking.figures import veto, veto_derived

EVIDENCE = ["The rule that Acme follows, like PEP 703, took effect in 2016 and covers 41 firms."]


@pytest.mark.parametrize(
    "sentence",
    [
        "PEP 779 sets the criteria.",
        "RFC 9110, RFC 1918 and ISO/IEC 27001:2022 apply.",
        "PEPs 517, 518 and 621 define it.",
        "It follows PEP 517/518 and ASU 2015-17.",
        "COVID-19 slowed it.",
        "GPT-4 and GPT-3.5 read utf-8 on an H100.",
        "It fixes CVE-2021-44228.",
        "The 10-K and Form 8-K cover the 401(k) plan.",
        "Section 4.2 and Article 17(1)(b) say so, as does Rule 10b-5.",
        "See sections 4.2–4.5, Item 1A and § 230.",
        "It needs TLS 1.3 and HTTP/2 over 5G.",
        "3M reported it, and 3M's rivals did not.",
        "It grounded the Boeing 737 and the 777X.",
        "Acme 365 replaces it.",
        "PEP 779は第17条とCOVID-19に触れる。",
        "Repeat step 2 in Phase 3.",
        "| 2 | Pin the versions | soon |",
        "手順2で3社を比べる。",
        "Set `timeout = 30` and ``retries=`5` ``.",
    ],
)
def test_a_number_in_a_name_a_numbering_or_code_is_left_to_the_judge(sentence):
    assert (veto(sentence, EVIDENCE), veto_derived(sentence, EVIDENCE)) == ("", "")


@pytest.mark.parametrize(
    ("sentence", "figure"),
    [
        ("It costs USD 500.", "500"),
        ("It costs EUR 12.", "12"),
        ("It costs SEK 12.", "12"),
        ("It began in FY2017.", "2017"),
        ("It began in FY 2017.", "2017"),
        ("It began in FY17.", "17"),
        ("It was shown at CES 2019.", "2019"),
        ("It began in mid-2019.", "2019"),
        ("It has 5M users.", "5M"),
        ("It costs $3M.", "3M"),
        ("It needs 16GB.", "16"),
        ("It gave Acme 30% more.", "30"),
        ("It gave NASA 300 days.", "300"),
        ("Under PEP 668, 150 scripts break.", "150"),
        ("Employing 300 staff, it grew.", "300"),
        ("Laut Bericht hat der Verein 250 Mitglieder in der Stadt.", "250"),
        ("NASAは300人を雇った。", "300"),
        ("| 2 | Pin the versions | 35 |", "35"),
        ("`pip` waits 30 seconds for `index`.", "30"),
    ],
)
def test_amounts_years_and_measures_beside_names_are_still_vetoed(sentence, figure):
    assert figure in veto(sentence, EVIDENCE)


def test_a_name_is_vetoed_where_the_evidence_has_another_number_in_its_very_place():
    evidence = ["Lenders are bound by Senate Bill 344.", "Step 3 installs it."]
    assert "421" in veto("The law is Senate Bill 421.", evidence)
    assert veto("Senate Bill 344 came before Senate Bill 421.", evidence) == ""
    assert veto("Markers are defined in PEP 508.", ["Versions are defined in PEP 440."]) == ""
    assert veto("Step 2 installs it.", evidence) == ""


@pytest.mark.parametrize("sentence", ["It runs on Python 3.10–3.13.", "It needs 3.11+.", "Python 3.12でも動く。"])
def test_a_range_of_releases_takes_in_those_between(sentence):
    assert veto(sentence, ["We support Python 3.10 to 3.13."]) == ""
    assert veto(sentence, ["We support Python 3.6 to 3.8."])


def test_the_release_before_follows_from_the_one_that_brought_a_feature():
    assert veto_derived("Python 3.12 and earlier lack it.", ["Python-Version: 3.13"]) == ""
    assert veto_derived("Python 3.9 and earlier lack it.", ["Python-Version: 3.13"])

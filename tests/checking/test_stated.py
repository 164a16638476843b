import random
from itertools import permutations

import pytest

from research.checking.figures import figures, veto

SPELLINGS = [
    "The city has 1,200,000 inhabitants.",
    "The city has 1.2 million inhabitants.",
    "The city has one million two hundred thousand inhabitants.",
    "Die Stadt hat 1,2 Mio. Einwohner.",
    "Die Stadt hat 1.200.000 Einwohner.",
    "La ville compte 1\u202f200\u202f000 habitants.",
    "La ciudad tiene 1,2 millones de habitantes.",
    "В городе живёт 1,2 млн человек.",
    "The city has 12 lakh inhabitants.",
    "市の人口は120万人です。",
    "市の人口は百二十万人です。",
    "市の人口は１，２００，０００人です。",
    "该市有一百二十万人。",
    "도시의 인구는 120만 명이다.",
]


def test_every_spelling_of_a_figure_is_the_same_figure():
    assert [pair for pair in permutations(SPELLINGS, 2) if veto(pair[0], pair[1:])] == []
    assert {figures(spelling) for spelling in SPELLINGS} == {frozenset({1_200_000})}


@pytest.mark.parametrize("sentence", SPELLINGS)
def test_every_spelling_of_a_wrong_figure_is_vetoed(sentence):
    assert veto(sentence, ["The city has 2.1 million inhabitants."])


def test_the_reason_names_the_figure():
    assert veto("Sales rose **21%**.", ["Sales rose 12%."]) == "The evidence does not give the figure 21%."


@pytest.mark.parametrize(
    ("sentence", "evidence"),
    [
        ("It has 21 members.", "It has twenty-one members."),
        ("It has 250 members.", "Der Verein hat zweihundertfünfzig Mitglieder."),
        ("It has 97 members.", "Le club compte quatre-vingt-dix-sept membres dans la ville."),
        ("It has 35 members.", "El club tiene treinta y cinco miembros en la ciudad."),
        ("It has 105 members.", "It has a hundred and five members."),
        ("It has 24 members.", "It has two dozen members."),
        ("She came 3rd.", "She came third."),
        ("It was the 18th dynasty.", "It was Dynasty XVIII."),
        ("It won 2 times.", "It won twice."),
        ("75% agreed.", "Three quarters agreed."),
        ("Two thirds of voters agreed.", "Of the voters 67% agreed, and five voters left."),
        ("20% agreed.", "One in five agreed."),
        ("30% agreed.", "3割が賛成した。"),
        ("20% agreed.", "百分之二十的人同意。"),
        ("It cost $500,000.", "It cost half a million dollars."),
        ("It took 2.5 hours.", "It took 2½ hours."),
        ("It took two and a half hours.", "It took 2.5 hours."),
        ("It is 15-20% slower.", "It is between 15 and 20 per cent slower."),
        ("It is 15% slower at best.", "It is 15–20% slower."),
        ("At least 2 million came.", "Some 2 to 3 million came."),
        ("It ran in 1990-91.", "It ran from 1990 to 1991."),
        ("It ended in 2000.", "It ran in 1999–00."),
        ("It grew 12.5%.", "Es wuchs um 12,5 Prozent."),
        ("It cost $3bn.", "Es kostete 3 Milliarden Dollar."),
        ("It cost $3 trillion.", "Das Programm kostete insgesamt 3 Billionen Dollar."),
        ("It cost 120 million yen.", "費用は1億2000万円だった。"),
        ("It has 3,000,000 cells.", "It has 3 × 10⁶ cells."),
        ("Revenue was $4.2 billion.", "Revenue (in millions) | 4,200"),
        ("About 1,200 came.", "In all 1,234 came."),
        ("It has 1.2 million users.", "It has 1,234,567 users."),
        ("It has over 130 clubs.", "It has 134 clubs."),
        ("It weighs nearly 200 pounds.", "It weighs 197.9 pounds."),
        ("It is 68°F.", "It is 20 °C."),
        ("It is 62 miles long.", "It is 100 km long."),
        ("It boomed in the 1990s.", "It boomed in 1994."),
        ("It is from the 18th century.", "It is from 1711."),
        ("It was back in '63.", "It was in 1963."),
        ("It began in 2023.", "令和5年に始まった。"),
        ("It starts at 3:30 pm.", "It starts at 15:30."),
        ("It came with Python 3.13.", "It came with Python 3.13.0."),
        ("It costs $3.10.", "It costs 3.1 dollars."),
        ("It emits CO2 over 5 km².", "It emits carbon dioxide over five square kilometres."),
        ("The three finalists met.", "Ash, Birch and Cedar met."),
        ("一部の企業は十分に対応した。", "Some firms did enough."),
        ("Use it [3].", "Use it."),
        ("4. Turn it on.", "Turn it on."),
        ("**2.** Turn it on.", "Turn it on."),
        ("Try these: \n\n1.", "Try these."),
        ("It needs (1) time and (2) money.", "It needs time and money."),
        ("It needs 1) time, 2) money.", "It needs time and money."),
        ('He said "we will … never give up".', "He said: “We will, I think, never give up.”"),
        ('He said "we will never give up on this".', "Er sagte am Abend: „Wir werden das niemals aufgeben.“"),
        ("彼は「決してあきらめない」と述べた。", "He said that he would never give up on the project."),
    ],
)
def test_another_form_is_no_fault(sentence, evidence):
    assert veto(sentence, [evidence]) == ""


@pytest.mark.parametrize(
    ("sentence", "evidence"),
    [
        ("It came with Python 3.1.", "It came with Python 3.13."),
        ("It came with Python 3.10.", "It came with Python 3.1."),
        ("It came with 3.13.2.", "It came with 3.13.1."),
        ("Exactly 1,200 came.", "In all 1,234 came."),
        ("It grew 12%.", "It grew 12.4%."),
        ("It has 1.3 million users.", "It has 1,234,567 users."),
        ("It has 1.2 billion users.", "It has 1.2 million users."),
        ("It has over 140 clubs.", "It has 134 clubs."),
        ("It began around 1990.", "It began in 1993."),
        ("It grew 21%.", "It hired 21 people."),
        ("It grew 21%.", "It opened on May 21."),
        ("It has forty members.", "It has fourteen members."),
        ("It grew five percent.", "It grew six percent."),
        ("Mars has three moons.", "Mars has two moons."),
        ("Sales fell in Q3.", "Sales fell in Q2."),
        ("It ran in 1990-92.", "It ran in 1990-91."),
        ("The count was: 42.", "The count was 41."),
        ("3. It has 7 parts.", "It has 3 parts."),
        ("It opened in June.", "It opened in July."),
        ("It opened on 5 May 2020.", "It opened on 6 May 2020 with 5 shops."),
        ("It opened in May 2021.", "It opened in May 2020 and closed in June 2021."),
        ('He said "we will never give up".', "He said that they would probably carry on."),
    ],
)
def test_what_the_evidence_lacks_is_vetoed(sentence, evidence):
    assert veto(sentence, [evidence])


@pytest.mark.parametrize(
    "dated",
    [
        "It opened on March 5, 2021.",
        "It opened on the fifth of March 2021.",
        "It opened on 5 Mar. 2021.",
        "It opened on 2021-03-05.",
        "It opened on 3/5/2021.",
        "Es wurde am 5. März 2021 eröffnet.",
        "Es wurde am 05.03.2021 eröffnet.",
        "Il a ouvert le 5 mars 2021.",
        "Abrió el 5 de marzo de 2021.",
        "Он открылся 5 марта 2021 года.",
        "2021年3月5日に開業した。",
        "二〇二一年三月五日开业。",
        "2021년 3월 5일에 열었다.",
    ],
)
def test_dates_compare_in_any_order_and_language(dated):
    assert veto(dated, ["It opened on 5 March 2021."]) == ""
    assert veto("It opened on March 5th, 2021.", [dated]) == ""
    assert veto("It opened in 2021.", [dated]) == ""
    assert "date" in veto(dated, ["It opened on 5 April 2021."])


def test_any_text_bears_itself_out():
    pieces = ["1", "0", "20", "1999", "3.5", "1,200", "9" * 60, "two", "hundred", "million", "half", "May", "IV", "万"]
    pieces += [
        "三",
        "点",
        "月",
        "年",
        "分の",
        "%",
        "$",
        "-",
        "/",
        ".",
        ",",
        "e9",
        "½",
        "²",
        "٣",
        "about",
        "İ",
        "km",
        "s",
    ]
    rng = random.Random(1)
    for _ in range(400):
        text = "It was " + " ".join("".join(rng.choices(pieces, k=rng.randint(1, 3))) for _ in range(4))
        assert veto(text, [text]) == "", text

import random
from base64 import b64encode
from hashlib import sha256

import pytest

from research.drafts.draft import State
from research.exports.markdown import write_markdown
from research.exports.report import Quote, Reference
from research.text.inline import plain
from tests.exports.reports import block, export, full_report, page_of, report_of, said, squeezed

both = pytest.mark.parametrize("name", ["md", "html"])
PIECES = [
    *"\\`*_~<>[]()!#&|:-+=.\n  a1字",
    *("**", "```", "~~~", "---", "1. ", "# ", "<b>", "<!--", "&lt;", "](x)", "[a]: ", "http://a.example", "<1@a.bc>"),
]


@both
def test_lists_nest_and_a_rows_citation_is_in_its_last_cell(name):
    page = page_of(full_report(), name)
    assert [item.text.strip() for item in page.xpath("ol/li/ul/li")] == ["Works in frost"]
    assert [cell.text_content().strip() for cell in page.xpath("(.//tbody)[1]/tr[1]/td")] == [
        "Air",
        "11,000",
        "",
        "[1]",
    ]


@both
@pytest.mark.parametrize("url", ["javascript:x()", "file:///notes.txt", "data:text/html,x", "//example.org"])
def test_only_web_addresses_become_links(name, url):
    page = page_of(report_of(quotes={"q": Quote("x", Reference(1, "Page", url))}), name)
    assert url in page.text_content()
    assert not page.xpath(".//a")


@both
def test_an_address_cannot_break_out_of_its_link(name):
    page = page_of(report_of(quotes={"q": Quote("x", Reference(1, "Page", 'https://example.org/a b"><i>'))}), name)
    assert page.xpath(".//a/@href") == ["https://example.org/a%20b%22%3E%3Ci%3E"]


def test_no_text_becomes_markup_in_markdown():
    chance = random.Random(5)
    for _ in range(400):
        text = "".join(chance.choices(PIECES, k=chance.randint(1, 8)))
        quotes = {"q": Quote(text, Reference(1, f"{text}.", file_name="f"))}
        claims = said(text, "q", state=State.DOUBTFUL, reason=text), said(text), said(text)
        blocks = block("paragraph", *claims), block("item", text, marker="-"), block("table", "H", claims[0])
        report = report_of(*blocks, title=text, quotes=quotes)
        shown, meant = (page_of(report, name, evidence=True) for name in ("md", "html"))
        assert squeezed(shown.text_content()).replace("*", "") == squeezed(meant.text_content()).replace("*", ""), text
        assert squeezed(shown.find("h1").text_content()) == squeezed(text)
        assert set(shown.xpath(".//a/@href")) == {"#references"}, text
        for tag in ("h1", "h2", "h3", "li", "img", "b", "hr", "pre", "td", "s"):
            assert len(shown.findall(f".//{tag}")) == len(meant.findall(f".//{tag}")), text


def test_ordinary_prose_gets_no_backslashes():
    text = "R&D rose 5% (p < 0.05, q <0.1) to ~$3 [sic]; see file_name, C#, 2 * 3 > 5 - **bold** and `a<b>`!"
    assert f"\n{text}\n" in write_markdown(report_of(block("paragraph", text)))


def test_bare_addresses_are_not_left_for_viewers_to_link():
    markdown = write_markdown(report_of(block("paragraph", "See https://example.com or www.example.com")))
    assert r"https\://example.com or www\.example.com" in markdown


@pytest.mark.parametrize("text", ["**a *b* c**", "*a `b` c*", "**a*b***", "***a* b**", "**`a`s**"])
def test_nested_emphasis_leaves_no_stray_stars(text):
    assert page_of(report_of(block("paragraph", text)), "md").findall("p")[1].text_content() == plain(text)


def test_markdown_references_keep_their_numbers_across_a_gap():
    report = report_of(quotes={str(n): Quote("x", Reference(n, f"Page {n}")) for n in (1, 3, 4, 7)})
    lists = page_of(report, "md").findall("ol")
    assert [(int(ol.get("start", 1)), len(ol)) for ol in lists] == [(1, 1), (3, 2), (7, 1)]
    assert "## References\n\n1. Page 1\n" in write_markdown(report)


def test_citations_open_their_own_source_whatever_the_order_of_use():
    page = page_of(report_of(block("paragraph", said("A.", "cold"), said("B.", "sales"))), "html")
    targets = [page.get_element_by_id(href[1:]).text for href in page.xpath(".//a[@class='cite']/@href")]
    assert [target.split(",")[0] for target in targets] == ["Field trial", "Heat pump survey"]


def test_html_loads_nothing_and_its_policy_allows_only_its_own_style():
    root = page_of(full_report(), "html").getroottree()
    digest = b64encode(sha256(root.findtext(".//style").encode()).digest()).decode()
    (policy,) = root.xpath("//meta[@http-equiv='Content-Security-Policy']/@content")
    assert policy.startswith(f"default-src 'none'; style-src 'sha256-{digest}';")
    assert not root.xpath("//script | //link | //*[@src]")
    assert b"@media print" in export(full_report(), "html")

"""RTF, OpenDocument, EPUB and LaTeX."""

import random
from itertools import pairwise

import pytest

from research.sources.readers import read_bytes
from research.sources.reading import Unreadable
from tests.sources.readers.containers import zipped
from tests.sources.readers.files import paragraphs, read, refusal

FONTS = r"{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset2 Symbol;}{\f2\fcharset238 Arial;}{\f3\fcharset128 Gothic;}}"
ODF = "urn:oasis:names:tc:opendocument:xmlns"
SPACES = " ".join(f'xmlns:{name}="{ODF}:{name}:1.0"' for name in ("office", "text", "style", "table", "drawing", "x"))
STYLES = """<style:style style:name="up"><style:text-properties style:text-position="super 58%"/></style:style>
<style:style style:name="out"><style:text-properties style:text-line-through-style="solid"/></style:style>
<style:style style:name="off"><style:text-properties text:display="none"/></style:style>
<text:list-style style:name="L"><text:list-level-style-number text:level="1" style:num-format="1" text:start-value="7"/>
<text:list-level-style-number text:level="2" style:num-format="1" text:display-levels="2"/></text:list-style>
<style:page-layout style:name="P"><style:page-layout-properties x:page-width="20cm" x:page-height="10cm"/>
</style:page-layout>"""
ROW = "Country: France; Product: Valves; Sales: 275"


def rtf(body):
    return rf"{{\rtf1\ansi\ansicpg1252{FONTS}{body}}}"


def flat(body, kind="text", margins=""):
    master = f'<style:master-page style:name="M" style:page-layout-name="P">{margins}</style:master-page>'
    return f"""<office:document {SPACES}><office:styles>{STYLES}</office:styles><office:master-styles>{master}
    </office:master-styles><office:body><office:{kind}>{body}</office:{kind}></office:body></office:document>"""


def odt(body, **options):
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": flat(body, **options)})


def epub(chapters, extra=()):
    items = "".join(f'<item id="{name}" href="{name}.xhtml"/>' for name in chapters)
    spine = "".join(f'<itemref idref="{name}"/>' for name in chapters)
    page = '<html><head><title/><link href="a.css"/></head><body>{}</body></html>'
    files = {f"b/{name}.xhtml": page.format(body) for name, body in sorted(chapters.items()) if body}
    files["META-INF/container.xml"] = '<container><rootfile full-path="b/a.opf"/></container>'
    files["b/a.opf"] = f"<package><title>Pumps</title>{items}{spine}</package>"
    return zipped(files | {"b/a.css": ".up {vertical-align: super}"} | dict(extra))


def span(style, text):
    return f'<text:span text:style-name="{style}">{text}</text:span>'


MEANT = {
    "a.rtf": rtf(r"10{\super 6} cells in {\strike 30}90 days{\v  secret}.\par"),
    "a.doc": rtf(r"10\up6 6\up0  cells in {\deleted 30}90 days\v  secret\v0 ."),
    "a.odt": odt(f"<text:p>10{span('up', 6)} cells in {span('out', 30)}90 days{span('off', 'secret')}.</text:p>"),
    "a.fodt": flat(f"<text:p>10{span('up', 6)} cells in {span('out', 30)}90 days.</text:p>"),
    "a.epub": epub({"a": '<p>10<span class="up">6</span> cells in <del>30</del>90 days<i hidden="">x</i>.</p>'}),
    "a.tex": "$10^6$ cells in \\sout{30}90 days\\iffalse secret\\fi. % secret",
    "a.latex": r"\newcommand{\n}[1]{10\textsuperscript{#1}}\begin{document}\n{6} cells in 90~days.\end{document}x",
    "a.xml": "<article><p>10<sup>6</sup> cells in <strike>30</strike>90 days.</p></article>",
}


@pytest.mark.parametrize("name", MEANT)
def test_raised_struck_and_hidden_text_mean_the_same_in_each_format(name):
    assert read(MEANT[name], name).text == "10^6 cells in 90 days."


@pytest.mark.parametrize("name", MEANT)
def test_a_damaged_file_is_read_or_refused_with_a_cause(name):
    whole, chance = MEANT[name] if isinstance(MEANT[name], bytes) else MEANT[name].encode(), random.Random(name)
    for _ in range(25):
        start = chance.randrange(len(whole))
        try:
            assert read_bytes(whole[:start] + whole[start + chance.randrange(1, 30) :], name)[0].text
        except Unreadable as cause:
            assert str(cause).endswith(".")


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (r"50 {\f1 m}g", "50 μg"),
        (r"{\f2 \'a3\'f3d\'9f} {\f3 \'93\'8c\'8b\'9e} \u8364?5 \u-10179?\u-8704?", "Łódź 東京 €5 😀"),
        (r"{\listtext 7.2\tab}Notice", "7.2 Notice"),
        (r"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\ffres25\ffdefres1}}}{\fldrslt}}Yes", "☒ Yes"),
        (r"{\field{\*\fldinst HYPERLINK x}{\fldrslt Terms}}", "Terms"),
        (r"p = {\mmath{\*\moMath{\mf{\mnum{\mr 1}}{\mden{\mr n+1}}}}}", "p = 1/(n+1)"),
        (r"{\header DRAFT\par}Up 4{\super\chftn}{\footnote Net.}", "Page header: DRAFT\n\nUp 4[1]\n\n[1] Net."),
        (r"Up 4%{\*\atnauthor Audit}{\*\annotation It is 9%.}", "Up 4%\n\nComment by Audit: It is 9%."),
    ],
)
def test_rtf_is_read_as_it_is_shown(body, text):
    assert read(rtf(body), "a.rtf").text == text


def test_a_merged_cell_reaches_each_of_its_rows():
    rows = [("", "Country", "Product", "Sales"), (r"\clvmgf", "France", "Pumps", 12), (r"\clvmrg", "", "Valves", 275)]
    row = r"\trowd{}\cellx900\cellx1800\cellx2700\pard\intbl {}\cell {}\cell {}\cell\row"
    assert paragraphs(rtf("".join(row.format(*one) for one in rows)), "a.rtf")[-1] == ROW
    lines = r"Country & Product & Sales \\ \hline \multirow{2}{*}{France} & Pumps & 12 \\ & Valves & 275"
    assert paragraphs(rf"\begin{{tabular}}{{lll}}{lines}\end{{tabular}}", "a.tex")[-1] == ROW
    html = "<r><c>Country</c><c>Product</c><c>Sales</c></r><r><c 2>France</c><c>Pumps</c><c>12</c></r>"
    html += "<r><table:covered-table-cell/><c>Valves</c><c>275</c></r>"
    for short, long in {" 2>": ' table:number-rows-spanned="2">', "<c": "<table:table-cell"}.items():
        html = html.replace(short, long)
    html = html.replace("</c>", "</table:table-cell>").replace("r>", "table:table-row>")
    assert paragraphs(odt(f"<table:table>{html}</table:table>"), "a.odt")[-1] == ROW


def test_opendocument_keeps_clause_numbers_headers_and_comments():
    comment = "<office:annotation><x:creator>Audit</x:creator><text:p>Too late.</text:p></office:annotation>"
    inner = "".join(f"<text:list-item><text:p>{text}</text:p></text:list-item>" for text in ("Pay", f"Ship{comment}"))
    body = f"<text:list-item><text:p>Terms</text:p><text:list>{inner}</text:list></text:list-item>"
    header = "<style:header><text:p>DRAFT</text:p></style:header>"
    found = paragraphs(odt(f'<text:list text:style-name="L">{body}</text:list>', margins=header), "a.odt")
    assert found == ["Page header: DRAFT", "7 Terms", "7.1 Pay", "7.2 Ship", "Comment by Audit: Too late."]


def test_opendocument_slides_have_boxes_and_notes():
    frame = '<drawing:frame x:x="10cm" x:y="5cm" x:width="5cm" x:height="2cm"><text:p>{}</text:p></drawing:frame>'
    content = f"{frame.format('Sales rose.')}<x:notes>{frame.format('Net.')}</x:notes>"
    reading = read(flat(f'<drawing:page x:master-page-name="M">{content}</drawing:page>', "presentation"), "a.fodp")
    assert reading.text == "Sales rose.\n\nNotes: Net."
    assert (reading.regions[0].page, reading.regions[0].box) == (1, (0.5, 0.5, 0.75, 0.7))


def test_a_book_is_read_in_its_own_order_and_a_missing_chapter_is_named():
    reading = read(epub({"z": "<p>One.</p>", "m": "", "a": "<p>Two.</p>"}), "a.epub")
    assert (reading.title, reading.text) == ("Pumps", "One.\n\nTwo.")
    assert "m.xhtml" in reading.gaps[0]


def test_a_books_pictures_are_said_to_be_unread():
    assert "Pictures were not read (1)" in read(epub({"a": '<p>One.<img src="a.png"/></p>'}), "a.epub").gaps[0]


def test_latex_numbers_its_sections_and_names_the_files_that_it_lacks():
    reading = read(r"\section{Aim}\subsection{Cost}\label{c} It is 5\%, see \ref{c}.\input{results}", "a.tex")
    assert reading.text == "# 1 Aim\n\n# 1.1 Cost\n\nIt is 5%, see 1.1."
    assert "results" in reading.gaps[0]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"Under \textless5\% at 20\textdegree C", "Under <5% at 20°C"),
        (r"\begin{enumerate}\setcounter{enumi}{6}\item Pay\end{enumerate}", "7. Pay"),
        (r"\section{Aim}\appendix\section{Data}\subsection{Sales}", "# 1 Aim\n\n# A Data\n\n# A.1 Sales"),
    ],
)
def test_latex_is_read_as_it_is_typeset(source, text):
    assert read(source, "a.tex").text == text


def test_a_footnotes_mark_does_not_join_a_figure():
    assert read(epub({"a": '<p>Up 4<a epub:type="noteref">1</a></p>'}), "a.epub").text == "Up 4[1]"
    item = '<item><label>7.2</label><p>Up 4<xref ref-type="fn">1</xref></p></item>'
    assert read(f"<article>{item}</article>", "a.xml").text == "7.2 Up 4[1]"


DOUBLING = "".join(f"\\def\\{a}{{" + f"\\{b} " * 9 + "}" for a, b in pairwise("abcdefghijk"))
LOCK = {"META-INF/encryption.xml": '<e><CipherReference URI="b/a.xhtml"/></e>'}
CAUSES = [
    ("cut short", rtf("Some words.")[:-3].encode(), "a.rtf"),
    ("nested too deeply", rtf("{" * 5000 + "a" + "}" * 5000).encode(), "a.rtf"),
    ("expand too far", rf"{DOUBLING}\a".encode(), "a.tex"),
    ("DRM", epub({"a": "x"}, LOCK), "a.epub"),
    ("password", zipped({"mimetype": "opendocument.text", "META-INF/manifest.xml": "<encryption-data/>"}), "a.odt"),
    ("not the PowerPoint file", b"<html>Sign in</html>", "a.pptx"),
]


@pytest.mark.parametrize(("cause", "data", "name"), CAUSES, ids=[case[0] for case in CAUSES])
def test_a_refusal_names_its_cause(cause, data, name):
    assert cause in refusal(data, name)

"""The styles that a Word export uses, and an empty document that has them."""

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Mm, Pt, RGBColor
from docx.styles.style import ParagraphStyle

from research.exports.palette import AMBER_WASH, BLUE, INK, MUTED, ROLE_COLOURS, RULE, WELL
from research.text.direction import direction_of_language
from research.text.languages import without_region

_WIDTH = Mm(162)
_SERIF, _SANS, _MONO = "Cambria", "Calibri", "Consolas"
_EAST_ASIAN = {"ja": ("Yu Mincho", "ja-JP"), "zh": ("SimSun", "zh-CN"), "ko": ("Malgun Gothic", "ko-KR")}
_COMPLEX = ("hi", "mr", "ne", "bn", "gu", "pa", "ta", "te", "kn", "ml", "th")  # Word files these with Arabic
_OURS = ("Notice", "Claim", "Code", "Table Text", "Table Heading")  # Word knows the others by name
_BODY, _SIZES = 10.5, ("w:sz", "w:szCs")
# Font, size, space before and space after, in points.
_PARAGRAPHS = {
    "Normal": (_SERIF, 10.5, 0, 0),
    "Body Text": (_SERIF, 10.5, 6, 7),
    "Title": (_SERIF, 22, 0, 6),
    "Subtitle": (_SANS, 9.5, 0, 14),
    "Heading 1": (_SERIF, 15, 20, 6),
    "Heading 2": (_SERIF, 12, 13, 4),
    **{f"Heading {level}": (_SERIF, 10.5, 10, 3) for level in (3, 4, 5)},
    "Notice": (_SANS, 10, 6, 10),
    "Claim": (_SERIF, 10.5, 11, 5),
    "Quote": (_SERIF, 10, 4, 5),
    "List Paragraph": (_SERIF, 10.5, 0, 3),
    "Bibliography": (_SANS, 9.5, 0, 5),
    "Code": (_MONO, 8.5, 10, 10),
    "Table Text": (_SANS, 9.5, 3, 3),
    "Table Heading": (_SANS, 9.5, 3, 3),
    "footnote text": (_SANS, 8.5, 0, 2),
    "Footer": (_SANS, 8.5, 0, 0),
}


def tag(name: str, /, *children: BaseOxmlElement, **attributes: object) -> BaseOxmlElement:
    """A WordprocessingML element, for what python-docx has no method for."""
    element = OxmlElement(f"w:{name}", {qn(f"w:{key}"): str(value) for key, value in attributes.items()})
    element.extend(children)
    return element


def shading(colour: str) -> BaseOxmlElement:
    return tag("shd", val="clear", color="auto", fill=colour[1:])


def border(side: str) -> BaseOxmlElement:
    return tag(side, val="single", sz=4, space=6 if side == "bottom" else 0, color=RULE[1:])


def blank_document(language: str) -> Document:
    document = docx.Document()
    for name, measures in _PARAGRAPHS.items():
        _paragraph_style(document, name, *measures)
    _character_styles(document, _SANS)
    _set_fonts(document, language)
    _set_language(document, language)
    _set_page(document, language)
    return document


def complete_styles(document: Document, language: str) -> None:
    """A template holds only the styles that its author used. Those that it lacks take the font of its text."""
    known = {(style.name or "").lower(): style for style in document.styles}
    for name, (font, *measures) in _PARAGRAPHS.items():
        if name.lower() not in known:
            style = _paragraph_style(document, name, font, *measures)
            style.base_style = known.get("normal")
            unwanted = ["w:color", *(["w:rFonts"] if font != _MONO else []), *(_SIZES if measures[0] == _BODY else [])]
            for element in style.element.rPr.xpath(" | ".join(unwanted)):
                style.element.rPr.remove(element)
    _character_styles(document, None)
    _set_language(document, language)


def text_width(paragraph: BaseOxmlElement) -> int:
    """Of a column of its section."""
    page = paragraph.xpath("(w:pPr/w:sectPr | following::w:sectPr)[1]")[0]
    width = page.page_width - (page.left_margin or 0) - (page.right_margin or 0) if page.page_width else _WIDTH
    return int(width) // max(1, int(next(iter(page.xpath("w:cols/@w:num")), 1)))


def _paragraph_style(
    document: Document, name: str, font: str, size: float, before: float, after: float
) -> ParagraphStyle:
    styles = document.styles
    style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH, name not in _OURS)
    # The template's own theme fonts, colours and borders would win over these.
    for inherited in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:contextualSpacing | w:pPr/w:numPr"):
        inherited.getparent().remove(inherited)
    if name in ("Notice", "Code"):
        style.element.get_or_add_pPr().append(shading(AMBER_WASH if name == "Notice" else WELL))
    if name == "Subtitle":
        style.element.get_or_add_pPr().append(tag("pBdr", border("bottom")))
    style.font.name, style.font.size = font, Pt(size)
    style.font.bold = style.font.cs_bold = "Heading" in name or name == "Title"
    style.element.rPr.sz.addnext(tag("szCs", val=round(2 * size)))  # Arabic, Hebrew and Indic text has its own
    style.font.color.rgb = RGBColor.from_string((MUTED if name in ("Subtitle", "Footer") else INK)[1:])
    layout = style.paragraph_format
    layout.space_before, layout.space_after, layout.line_spacing = Pt(before), Pt(after), 1.15
    layout.keep_with_next = "Heading" in name or name == "Claim"
    if name == "Quote":
        layout.left_indent = layout.right_indent = Pt(28)
    if name.startswith("Heading") and not style.element.xpath("w:pPr/w:outlineLvl"):
        style.element.pPr.append(tag("outlineLvl", val=int(name[-1]) - 1))
    return style


def _character_styles(document: Document, font: str | None) -> None:
    known = {(style.name or "").lower() for style in document.styles}
    for name in (*map(str.title, ROLE_COLOURS), "Hyperlink", "Inline Code", "footnote reference"):
        if name.lower() in known:
            continue
        style = document.styles.add_style(name, WD_STYLE_TYPE.CHARACTER, builtin=name.islower())
        if colour := ROLE_COLOURS.get(name.lower()):
            style.font.name, style.font.size, style.font.color.rgb = font, Pt(9), RGBColor.from_string(colour[1:])
        if name == "Warning":
            style.element.rPr.append(shading(AMBER_WASH))
        elif name == "Hyperlink":
            style.font.color.rgb = RGBColor.from_string(BLUE[1:])
        elif name == "Inline Code":
            style.font.name = _MONO
        elif name == "footnote reference":
            style.font.superscript = True


def _set_fonts(document: Document, language: str) -> None:
    (fonts,) = document.styles.element.xpath("w:docDefaults//w:rFonts")
    fonts.attrib.pop(qn("w:eastAsiaTheme"), None)
    fonts.set(qn("w:eastAsia"), _EAST_ASIAN.get(without_region(language), _EAST_ASIAN["zh"])[0])
    document.styles.element.xpath("w:docDefaults//w:lang")[0].set(qn("w:eastAsia"), _EAST_ASIAN["zh"][1])


def _set_language(document: Document, language: str) -> None:
    """A template's own variant of the language, such as en-GB, stays."""
    is_complex = without_region(language) in _COMPLEX or direction_of_language(language) == "rtl"
    kind = qn("w:eastAsia" if without_region(language) in _EAST_ASIAN else "w:bidi" if is_complex else "w:val")
    for languages in document.styles.element.xpath("w:docDefaults//w:lang | w:style[@w:default]//w:lang"):
        if language and not languages.get(kind, "").startswith(f"{language}-"):
            languages.set(kind, _EAST_ASIAN[language][1] if language in _EAST_ASIAN else language)


def _set_page(document: Document, language: str) -> None:
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(24)
    if direction_of_language(language) == "rtl":
        page._sectPr.insert_element_before(tag("bidi"), "w:docGrid")
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    footer._p.append(tag("fldSimple", footer.add_run("1")._r, instr="PAGE"))

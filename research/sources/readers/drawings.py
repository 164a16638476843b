"""The text and tables of Office's drawings, of which a slide is made, as HTML."""

import re
from html import escape

from lxml.etree import _Element

from research.sources.readers.counting import counted
from research.sources.readers.equations import from_word
from research.sources.readers.markup import attribute, cell, joined_runs, local, styled, table, tick
from research.sources.readers.symbols import as_drawn

_BULLETS = ("{*}buNone", "{*}buAutoNum", "{*}buChar")
_ENDINGS = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}."}


def text_html(shape: _Element, *models: _Element) -> str:
    """`models` are the shapes that it takes its look from."""
    counts: dict[int, tuple[tuple[str, str], int]] = {}
    paragraphs = []
    for paragraph in shape.iterfind("*/{*}p"):
        own = paragraph.find("{*}pPr")
        level = int(attribute(own, "lvl", "0"))
        listed = [one for each in (shape, *models) for one in each.iterfind(f"*/{{*}}lstStyle/{{*}}lvl{level + 1}pPr")]
        defaults = [one for look in listed for one in look.iterfind("{*}defRPr")]
        html = joined_runs("".join(_run(run, defaults) for run in paragraph))
        if html.strip():
            bullets = (one for look in (own, *listed) if look is not None for one in look.iterchildren(*_BULLETS))
            label = _label(next(bullets, None), level, counts)
            paragraphs.append(f"<p>{escape(label) if re.sub('<del>.*?</del>', '', html).strip() else ''} {html}</p>")
    return "".join(paragraphs)


def table_html(element: _Element) -> str:
    return table([[_cell(one) for one in row.iterfind("{*}tc")] for row in element.iterfind("{*}tr")])


def _cell(element: _Element) -> str:
    if any(element.get(way) in ("1", "true") for way in ("hMerge", "vMerge")):
        return ""
    return cell(text_html(element), element.get("gridSpan", 1), element.get("rowSpan", 1))


def _run(run: _Element, defaults: list[_Element]) -> str:
    if local(run) == "br":
        return " "
    if (formula := next(run.iter("{*}oMath"), None)) is not None:
        return escape(from_word(formula))
    if run.get("type") == "slidenum":
        return ""
    looks = [*run.iterfind("{*}rPr"), *defaults]
    look = {name: value for one in reversed(looks) for name, value in one.items()}
    text = as_drawn(run.findtext("{*}t", ""), attribute(run.find("{*}rPr/{*}latin"), "typeface"))
    font = attribute(run.find("{*}rPr/{*}sym"), "typeface")
    text = re.sub("[\uf020-\uf0ff]+", lambda signs: as_drawn(signs[0], font), text)
    rise = float(look.get("baseline", "0").rstrip("%"))
    return styled(escape(text), rise=rise, is_struck=look.get("strike", "noStrike") != "noStrike")


def _label(bullet: _Element | None, level: int, counts: dict[int, tuple[tuple[str, str], int]]) -> str:
    """A count goes on past deeper paragraphs, and begins again after any other."""
    last = counts.get(level)
    for deeper in [one for one in counts if one >= level]:
        del counts[deeper]
    if bullet is None or local(bullet) != "buAutoNum":
        font = attribute(bullet.getparent().find("{*}buFont"), "typeface") if bullet is not None else ""
        return tick(as_drawn(attribute(bullet, "char"), font))
    style, start = series = (bullet.get("type", ""), bullet.get("startAt", "1"))
    counts[level] = (series, number := last[1] + 1 if last and last[0] == series else int(start))
    form = next((form for ending, form in _ENDINGS.items() if style.endswith(ending)), "{}")
    return form.format(counted(number, style.replace("Uc", "Upper")))

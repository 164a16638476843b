"""The HTML export: one file that runs nothing and loads nothing."""

from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from html import escape
from importlib.resources import files

from research.charts.html import chart_html
from research.exports.elements import (
    Code,
    Element,
    Figure,
    Heading,
    Item,
    Line,
    Paragraph,
    Run,
    Table,
    direction_of_line,
    text_of,
    tied,
)
from research.exports.layout import language_tag, lay_out
from research.exports.report import Report
from research.text.direction import Direction, direction_of_language
from research.text.inline import Span, span_html

_PAGE = """<!doctype html>
<html lang="{language}" dir="{direction}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<main>
{body}
</main>
</body>
</html>
"""


def write_html(report: Report, evidence: bool = False) -> str:
    elements = lay_out(report, evidence)
    around = direction_of_language(language_tag(report))
    style = files("research.exports").joinpath("report.css").read_text(encoding="utf-8")
    digest = b64encode(sha256(style.encode()).digest()).decode()
    return _PAGE.format(
        language=language_tag(report),
        direction=around,
        policy=f"default-src 'none'; style-src 'sha256-{digest}'; base-uri 'none'; form-action 'none'",
        title=escape(next(text_of(element.line) for element in elements if isinstance(element, Heading))),
        style=style,
        body="\n".join(_body(elements, around)),
    )


def _body(elements: list[Element], around: Direction) -> Iterator[str]:
    lists: list[str] = []  # the tags of the open lists, each with an open item
    for element in elements:
        if isinstance(element, Item):
            yield from _item(element, lists, around)
        else:
            yield from _close(lists, 0 if isinstance(element, Heading) else element.depth)
            yield _block(element, around)
    yield from _close(lists, 0)


def _item(item: Item, lists: list[str], around: Direction) -> Iterator[str]:
    tag = "ul" if item.number is None else "ol"
    continues = lists[item.depth : item.depth + 1] == [tag]
    yield from _close(lists, item.depth + continues)
    if continues:
        yield "</li>"
    else:
        lists.append(tag)
        yield f'<{tag} class="references">' if item.anchor else f"<{tag}>"
    value = "" if item.number is None else f' value="{item.number}"'
    anchor = f' id="{item.anchor}"' if item.anchor else ""
    yield f'<li{value}{anchor} dir="{direction_of_line(item.line, around)}">{_inline(item.line)}'


def _close(lists: list[str], keep: int) -> Iterator[str]:
    while len(lists) > keep:
        yield f"</li></{lists.pop()}>"


def _block(element: Heading | Paragraph | Code | Table | Figure, around: Direction) -> str:
    match element:
        case Heading(line, level):
            return f'<h{level} dir="{direction_of_line(line, around)}">{_inline(line)}</h{level}>'
        case Paragraph(line, style):
            tag = "blockquote" if style == "quote" else "p"
            return f'<{tag} class="{style}" dir="{direction_of_line(line, around)}">{_inline(line)}</{tag}>'
        case Code(text):
            return f"<pre><code>{escape(text)}</code></pre>"
        case Table(rows):
            head = "".join(f'<th scope="col">{_inline(cell)}</th>' for cell in rows[0])
            body = "".join(f"<tr>{''.join(f'<td>{_inline(cell)}</td>' for cell in row)}</tr>\n" for row in rows[1:])
            return f'<div class="table"><table><thead><tr>{head}</tr></thead>\n<tbody>{body}</tbody></table></div>'
        case Figure(chart, citations):
            return chart_html(chart, _inline(citations))


def _inline(line: Line) -> str:
    return "".join(map(_run, tied(line)))


def _run(run: Run) -> str:
    html = span_html(Span(run.text, run.bold, run.italic, run.code))
    if run.url:
        return f'<a href="{escape(run.url)}" rel="noopener noreferrer">{html}</a>'
    if run.anchor:
        return f'<a class="cite" href="#{run.anchor}">{html}</a>'
    return f'<span class="{run.role}">{html}</span>' if run.role else html

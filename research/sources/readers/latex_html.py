"""LaTeX's commands as HTML."""

import re
from collections import Counter
from html import escape
from typing import Any

from pylatexenc import latex2text, latexwalker

from research.sources.readers import latex_grammar as known
from research.sources.readers.equations import from_latex
from research.sources.readers.markup import cell, numeral, remark, table

_TEXT = latex2text.LatexNodes2Text()
_SIGNS = latex2text.get_default_latex_context_db()
_CODE = re.compile(
    r"\\begin\{(?:lstlisting\}(?:\[[^\]]*\])?|minted\}(?:\[[^\]]*\])?\{\w*\})|\\end\{(lstlisting|minted)\}"
)
_NOT_MATHS = re.compile(r"\\label\{[^}]*\}|\\(?:begin|end)\{(?:split|aligned)\}|(?<!\\)&")
_DINGS = {"51": "✓", "52": "✓", "55": "✗", "56": "✗"}


class Converter:
    def __init__(self) -> None:
        self.fields: dict[str, str] = {}
        self.included: list[str] = []
        self._notes: list[str] = []
        self._within: list[str] = []
        self._counts: Counter[str] = Counter()
        self._labels: dict[str, str] = {}
        self._last_number = ""
        self._in_appendix = False

    def document(self, source: str) -> str:
        source = _CODE.sub(lambda found: r"\end{verbatim}" if found[1] else r"\begin{verbatim}", source)
        source = re.sub(r"\\cmidrule(?:\[[^\]]*\])?(?:\(\w*\))?", r"\\cline", source)
        html = self._html(latexwalker.LatexWalker(source, known.grammar()).get_latex_nodes()[0]) + "".join(self._notes)
        return re.sub("\0(.*?)\0", lambda found: self._labels.get(found[1], found[1]), html)

    def _html(self, nodes: list[Any]) -> str:
        return "".join(self._node(node) for node in nodes if node is not None)

    def _node(self, node: Any) -> str:
        match node:
            case latexwalker.LatexCharsNode():
                return re.sub(r"\n\s*\n", "<p>", escape(node.chars))
            case latexwalker.LatexGroupNode():
                return self._html(node.nodelist)
            case latexwalker.LatexMathNode():
                return _formula(node.nodelist)
            case latexwalker.LatexMacroNode():
                return self._macro(node, node.macroname, node.nodeargd.argnlist if node.nodeargd else [])
            case latexwalker.LatexEnvironmentNode():
                self._within.append(name := node.environmentname.rstrip("*"))
                html = self._environment(node, name)
                self._counts.pop(f"item{len(self._within)}", None)
                self._within.pop()
                return html
        return escape(_TEXT.nodelist_to_text([node]))

    def _environment(self, node: Any, name: str) -> str:
        if name == "verbatim":
            return f"<pre>{escape(node.nodeargd.verbatim_text)}</pre>"
        if name in known.FORMULAS:
            return f" {_formula(node.nodelist)} "
        if name in known.TABLES:
            return self._table(node.nodelist)
        return "" if name == "tikzpicture" else f"<div>{self._html(node.nodelist)}</div>"

    def _macro(self, node: Any, name: str, arguments: list[Any]) -> str:
        if name in known.SILENT or name in known.SIGNS:
            return known.SIGNS.get(name, "")
        if name == "verb":
            return escape(node.nodeargd.verbatim_text)
        if name == "ensuremath":
            return _formula(arguments)
        last = self._html(arguments[-1:])
        if name in known.SECTIONS:
            return f"<h2>{'' if arguments[0] else self._section(name)} {last}</h2>"
        if tag := known.TAGS.get(name):
            self.fields |= {name: last} if name in ("title", "date") else {}
            return f"<{tag}>{last}</{tag}>"
        if name in known.CITING:
            return f"{'<p>' * (name == 'bibitem')}[{last}]"
        if name in known.REFERRING:
            return f"\0{last}\0"
        match name:
            case _ if name in known.WRAPPING:
                return last
            case _ if name in known.INCLUDING:
                self.included.append(last)
            case "label":
                self._labels[last] = self._last_number
            case "setcounter" if last.isdecimal():
                counter = self._html(arguments[:1])
                self._counts[f"item{len(self._within)}" if counter.startswith("enum") else counter] = int(last)
            case "appendix":
                self._in_appendix = True
                del self._counts["chapter" if self._counts["chapter"] else "section"]
            case "item":
                return f"<p>{last or (self._item() if self._within[-1:] == ['enumerate'] else '')} "
            case "caption":
                kind = "Table" if any("table" in outer for outer in self._within) else "Figure"
                return f"<p>{'' if arguments[0] else f'{kind} {self._next(kind)}:'} {last}</p>"
            case "footnote" | "thanks":
                self._notes.append(f"<p>[{len(self._notes) + 1}] {last}</p>")
                return f"[{len(self._notes)}]"
            case "todo":
                self._notes.append(f"<p>{remark('', '')}{last}</p>")
            case "replaced":
                return self._html(arguments[1:2])
            case "SI" | "qty" | "si":  # a unit is a row of commands, such as \kilo\gram
                unit = re.sub(r"[\\{}]", "", arguments[-1].latex_verbatim().replace(r"\per", "/"))
                return f"{self._html(arguments[1:-1])} {escape(unit)}"
            case "ding":
                return _DINGS.get(last, "")
            case _ if (sign := _SIGNS.get_macro_spec(name)) and sign.simplify_repl:
                return escape(_TEXT.nodelist_to_text([node]))
            case _:
                return escape(known.letters().get(name, "")) + self._html(arguments)
        return ""

    def _next(self, counter: str) -> str:
        self._counts[counter] += 1
        self._last_number = str(self._counts[counter])
        return self._last_number

    def _item(self) -> str:
        depth = min(self._within.count("enumerate"), 4) - 1
        label = numeral(int(self._next(f"item{len(self._within)}")), "1aiA"[depth])
        return f"({label})" if depth == 1 else f"{label}."

    def _section(self, name: str) -> str:
        self._next(name)
        depth = known.SECTIONS.index(name) + 1
        for lower in known.SECTIONS[depth:]:
            del self._counts[lower]
        first, *rest = (self._counts[one] for one in known.SECTIONS[0 if self._counts["chapter"] else 1 : depth])
        self._last_number = ".".join([numeral(first, "A" if self._in_appendix else "1"), *map(str, rest)])
        return self._last_number

    def _table(self, nodes: list[Any]) -> str:
        rows: list[list[list[Any]]] = [[[]]]
        for node in nodes:
            if getattr(node, "macroname", "") in ("\\", "tabularnewline"):
                rows.append([[]])
            elif getattr(node, "specials_chars", "") == "&":
                rows[-1].append([])
            else:
                rows[-1][-1].append(node)
        grid: list[list[str]] = []
        covered: set[tuple[int, int]] = set()
        for number, row in enumerate(rows):
            grid.append([])
            column = 0
            for content in row:
                across, down = _span(content, "multicolumn"), _span(content, "multirow")
                html = self._html(content)
                if (number, column) not in covered:  # LaTeX writes the covered cell, and HTML does not
                    grid[-1].append(cell(html, across, down))
                covered |= {(number + below, column + beside) for below in range(down) for beside in range(across)}
                column += across
        return table(grid)


def _span(nodes: list[Any], name: str) -> int:
    found = re.search(rf"\\{name}(?:\[\w\])?\{{(\d\d?)\}}", "".join(node.latex_verbatim() for node in nodes))
    return max(int(found[1]), 1) if found else 1


def _formula(nodes: list[Any]) -> str:
    return escape(from_latex(_NOT_MATHS.sub("", "".join(node.latex_verbatim() for node in nodes))))

"""The arguments of the LaTeX commands that matter to the text. `{` is a group, `[` an option, `*` a star."""

import re
from functools import cache
from typing import Any

from pylatexenc import latexencode, latexwalker, macrospec

SECTIONS = ("chapter", "section", "subsection", "subsubsection")
TAGS = {
    **dict.fromkeys(("sout", "st", "xout", "deleted", "DIFdel", "DIFdelFL"), "del"),
    **dict.fromkeys(("paragraph", "part", "frametitle"), "h2"),
    **{"textsuperscript": "sup", "textsubscript": "sub", "author": "p", "date": "p", "title": "h1"},
}
CITING = ("cite", "citep", "citet", "citealp", "citeauthor", "parencite", "textcite", "autocite", "bibitem")
REFERRING = ("ref", "eqref", "autoref", "cref", "Cref")
TABLES = {"tabular": "[{", "longtable": "[{", "tabular*": "{[{", "tabularx": "{[{", "tabulary": "{[{"}
FORMULAS = ("equation", "align", "gather", "multline", "eqnarray", "displaymath", "math", "flalign")
# Only the last argument of these is text.
WRAPPING = {"textcolor": "[{{", "colorbox": "[{{", "href": "{{", "resizebox": "*{{{", "scalebox": "{{", "added": "[{"}
WRAPPING |= {"parbox": "[{{", "rotatebox": "[{{", "makecell": "[{", "shortstack": "[{", "mbox": "{", "url": "{"}
WRAPPING |= {"multicolumn": "{{{", "multirow": "[{{{", "num": "[{", "texttt": "{", "textsf": "{", "underline": "{"}
SILENT = {
    **dict.fromkeys(("vspace", "hspace", "includegraphics", "usepackage", "documentclass", "color"), "*[{"),
    **dict.fromkeys(("phantom", "hphantom", "vphantom", "bibliographystyle", "pagestyle", "thispagestyle"), "{"),
    **dict.fromkeys(("cline", "index", "rowcolor", "cellcolor", "hypersetup", "captionsetup", "nocite"), "[{"),
    **dict.fromkeys(("setlength", "addtolength", "fontsize", "rule"), "[{{"),
    **dict.fromkeys(("toprule", "midrule", "bottomrule", "addlinespace"), "["),
    **dict.fromkeys(("maketitle", "today", "hline"), ""),
}
SIGNS = {"checkmark": "✓", "CheckedBox": "☒", "XBox": "☒", "Square": "☐", "euro": "€", "pounds": "£", "and": ", "}
SIGNS |= {"percent": "%", "celsius": "°C", "per": "/", "LaTeX": "LaTeX", "TeX": "TeX", "xspace": " ", "par": "<p>"}
SIGNS |= {"\\": "<br>", "newline": "<br>"}
_MISSING = {"textless": "<", "textgreater": ">", "textbar": "|", "textminus": "−", "textasciitilde": "~"}
INCLUDING = ("input", "include", "subfile", "bibliography")


@cache
def letters() -> dict[str, str]:
    """Such as \\textless, which the library can write but not read."""
    written = latexencode.get_builtin_uni2latex_dict().items()
    return {
        found[1]: chr(code) for code, latex in written if (found := re.fullmatch(r"\{?\\(\w+)\}?", latex))
    } | _MISSING


@cache
def grammar() -> Any:
    macros = {
        **dict.fromkeys((*SECTIONS, *TAGS, *REFERRING, *INCLUDING, "caption", "footnote", "thanks", "todo"), "*[{"),
        **dict.fromkeys(CITING, "*[[{"),
        **dict.fromkeys(("SI", "qty", "replaced"), "[{{"),
        **{"si": "[{", "label": "{", "setcounter": "{{", "ding": "{", "ensuremath": "{"},
        **WRAPPING,
        **SILENT,
    }
    environments = TABLES | {"minipage": "[{", "thebibliography": "{", "multicols": "{", "subfigure": "[{"}
    environments |= {"wrapfigure": "[{{", "wraptable": "[{{", "frame": "[", "adjustbox": "{", "column": "[{"}
    known = latexwalker.get_default_latex_context_db()
    known.add_context_category(
        "own",
        macros=[macrospec.MacroSpec(*pair) for pair in macros.items()],
        environments=[macrospec.EnvironmentSpec(*pair) for pair in environments.items()],
        prepend=True,
    )
    return known

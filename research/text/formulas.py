"""LaTeX formulas as text that reads on one line in any format."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec

_SCRIPTS = {
    "^": dict(zip("0123456789+-−n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻ⁿ", strict=True)),
    "_": dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉", strict=True)),
}
_ONE_TERM = re.compile(r"[\w.,%$∞*′]*(?:\([^()]*\))?")
_WORDS = re.compile(r"\\(?:text\w*|mathrm|operatorname)\{[^{}]*\}")
_OPERATOR = re.compile("[≈≤≥≠×·→⇒⇔∈]")  # the library drops a space between two macros
_FRACTIONS = ("frac", "dfrac", "tfrac", "cfrac")
# Only the look of their argument changes. The library's bold and italic letters are missing from most fonts.
_STYLES = ("mathbf", "mathit", "mathsf", "mathtt", "mathcal", "boldsymbol", "operatorname", "boxed", "texttt", "mbox")
_SILENT = ("left", "right", "big", "Big", "bigl", "bigr", "Bigl", "Bigr", "displaystyle", "limits", "nonumber")
_SIGNS = {"|": "‖", "lvert": "|", "rvert": "|", "implies": "⇒", "iff": "⇔", "\\": "; ", "ne": "≠", "neq": "≠"}
_SIGNS |= {"le": "≤", "ge": "≥", "lt": "<", "gt": ">", "land": "∧", "lor": "∨", "neg": "¬", "lnot": "¬"}


def readable(latex: str) -> str:
    """Brackets keep what a fraction bar or an exponent grouped. What cannot be read stays as it was written."""
    scripted = re.sub(rf"{_WORDS.pattern}|\\.|[_^%]", _spelled_out, re.sub(r"\\(?:left|right)\.", "", latex))
    grammar, writer = _converter()
    try:
        nodes = latexwalker.LatexWalker(scripted, grammar, tolerant_parsing=False).get_latex_nodes()[0]
        text = writer.nodelist_to_text(nodes)
    except Exception:  # on broken input the library raises errors of many kinds
        text = latex
    return " ".join(_OPERATOR.sub(r" \g<0> ", text).split())


def _spelled_out(match: re.Match[str]) -> str:
    return {"^": r"\raised ", "_": r"\lowered ", "%": r"\%"}.get(match[0]) or re.sub(r"(?<!\\)%", r"\\%", match[0])


def _term(text: str) -> str:
    return text if _ONE_TERM.fullmatch(text) else f"({text})"


def _script(sign: str, text: str) -> str:
    if text == "∘":
        return "°"
    small = _SCRIPTS[sign]
    return "".join(map(small.__getitem__, text)) if set(text) <= small.keys() else sign + _term(text)


def _fraction(above: str, below: str) -> str:
    is_product = re.match(r"[\d.,]+[^\d.,%]", below)  # "1/2a" could be read both ways
    return f"{_term(above)}/{f'({below})' if is_product else _term(below)}"


def _of_arguments(write: Callable[..., str]) -> Callable[..., str]:
    def replacement(node: Any, l2tobj: Any) -> str:  # the library passes `l2tobj` by name
        return write(*(l2tobj.nodelist_to_text([argument]).strip() for argument in node.nodeargd.argnlist))

    return replacement


@cache
def _converter() -> tuple[Any, Any]:
    macros: dict[str, tuple[str, Callable[..., str]]] = {
        "raised": ("{", lambda text: _script("^", text)),
        "lowered": ("{", lambda text: _script("_", text)),
        "sqrt": ("[{", lambda degree, text: f"{_script('^', degree.strip('[]'))}√{_term(text)}"),
        "binom": ("{{", "C({}, {})".format),
        **dict.fromkeys(_FRACTIONS, ("{{", _fraction)),
        **dict.fromkeys(_STYLES, ("{", str)),
    }
    grammar, texts = latexwalker.get_default_latex_context_db(), latex2text.get_default_latex_context_db()
    signatures = [macrospec.MacroSpec(name, arguments) for name, (arguments, _) in macros.items()]
    grammar.add_context_category("own", macros=signatures, prepend=True)
    replacements = {name: _of_arguments(write) for name, (_, write) in macros.items()}
    specs = [latex2text.MacroTextSpec(*pair) for pair in (replacements | _SIGNS | dict.fromkeys(_SILENT, "")).items()]
    texts.add_context_category("own", macros=specs, prepend=True)
    texts.set_unknown_macro_spec(latex2text.MacroTextSpec("", lambda node: node.macroname))  # else it would vanish
    spaces_as_written = {"between-macro-and-chars": False, "between-latex-constructs": True}
    return grammar, latex2text.LatexNodes2Text(texts, strict_latex_spaces=spaces_as_written)

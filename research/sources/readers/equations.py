"""Equations in MathML, Word's markup and LaTeX as one line of text. Brackets keep what the layout grouped."""

import re
import unicodedata
from collections.abc import Callable
from itertools import pairwise

from lxml.etree import _Element

_ONE_TERM = re.compile(r"[-−]?[\w.,%∞′]*(?:\([^()]*\))?")
_ACCENTS = {"¯": "\u0304", "‾": "\u0304", "^": "\u0302", "ˆ": "\u0302", "~": "\u0303", "˙": "\u0307", "→": "\u20d7"}


def from_latex(latex: str) -> str:
    from research.text.formulas import readable

    return re.sub("[⁺⁻ⁿ⁰¹²³⁴-⁹]+", lambda power: _power(unicodedata.normalize("NFKC", power[0])), readable(latex))


def from_mathml(element: _Element) -> str:
    name = _name(element)
    if name.startswith("annotation") or name == "mphantom":
        return ""
    parts = [from_mathml(child) for child in element.iterchildren("*")]
    if not parts:
        return " " if name == "mspace" else re.sub("[\u2061-\u2064]", " ", (element.text or "").strip(" \t\n"))
    if name == "mfenced":
        return element.get("open", "(") + ", ".join(parts) + element.get("close", ")")
    count, write = _MATHML.get(name, (0, None))
    if write and len(parts) == count:
        return write(*parts)
    if name == "msqrt":
        return _root("".join(parts))
    return _in_a_row(parts, {"mtable": "; ", "mtr": " "}.get(name, ""))


def from_word(element: _Element) -> str:
    name = _name(element)
    if name == "t":
        return element.text or ""
    if name.endswith("Pr") or name in ("del", "moveFrom"):
        return ""
    parts = [(_name(child), from_word(child)) for child in element.iterchildren("*")]
    texts = [text for kind, text in parts if not kind.endswith("Pr")]

    def part(kind: str) -> str:
        return dict(parts).get(kind, "")

    def sign(kind: str, usual: str) -> str:
        stated = element.find(f"{{*}}{name}Pr/{{*}}{kind}")
        return usual if stated is None else next(iter(stated.values()), "")

    match name:
        case "f" if sign("type", "") == "noBar":
            return f"{part('num')} choose {part('den')}"
        case "f":
            return _fraction(part("num"), part("den"))
        case "sSub" | "sSup" | "sSubSup":
            return _scripts(part("e"), part("sub"), part("sup"))
        case "sPre":
            return f"{_scripts('', part('sub'), part('sup'))} {part('e')}"
        case "limLow" | "limUpp":
            return _scripts(part("e"), *((part("lim"), "") if name == "limLow" else ("", part("lim"))))
        case "rad":
            return _root(part("e"), part("deg"))
        case "nary":
            return f"{_scripts(sign('chr', '∫'), part('sub'), part('sup'))} {part('e')}"
        case "d":
            return sign("begChr", "(") + sign("sepChr", "|").join(texts) + sign("endChr", ")")
        case "acc" | "bar":
            return part("e") + sign("chr", "\u0302" if name == "acc" else "\u0304")
    return _in_a_row(texts, {"m": "; ", "eqArr": "; ", "oMathPara": "; ", "mr": " ", "func": " "}.get(name, ""))


def _name(element: _Element) -> str:
    return re.split("[}:]", element.tag)[-1]


def _in_a_row(parts: list[str], between: str) -> str:
    """A fraction or a power is kept apart from its neighbours: 1 1/2 is not 11/2, and x^2 y is not x^2y."""
    row = parts[0] if parts else ""
    for before, part in pairwise(parts):
        is_built = re.search(r"[/^_√].", before) or re.match(r"[\w.]+/.|[\d.]+\^", part)
        row += (between or (" " if is_built and row[-1:].isalnum() and part[:1].isalnum() else "")) + part
    return row


def _term(text: str) -> str:
    return text if _ONE_TERM.fullmatch(text := text.strip()) else f"({text})"


def _power(text: str) -> str:
    return f"^{_term(text).replace('−', '-')}" if text else ""


def _scripts(base: str, below: str, above: str) -> str:
    if above in _ACCENTS or above in ("′", "°"):
        return _scripts(base, below, "") + _ACCENTS.get(above, above)
    base = f"({base})" if re.fullmatch(r"[^(\[].*[-+−/=].*", base) else base
    return base + (f"_{_term(below)}" if below else "") + _power(above)


def _fraction(above: str, below: str) -> str:
    is_product = re.fullmatch(r"[\d.,]+[^\W\d]\w*", below)  # "1/2a" could be read both ways
    return f"{_term(above)}/{f'({below})' if is_product else _term(below)}"


def _root(text: str, degree: str = "") -> str:
    return f"{_term(text)}^(1/{_term(degree)})" if degree else f"√{_term(text)}"


_MATHML: dict[str, tuple[int, Callable[..., str] | None]] = {
    "mfrac": (2, _fraction),
    "mroot": (2, _root),
    **dict.fromkeys(("msup", "mover"), (2, lambda base, above: _scripts(base, "", above))),
    **dict.fromkeys(("msub", "munder"), (2, lambda base, below: _scripts(base, below, ""))),
    **dict.fromkeys(("msubsup", "munderover"), (3, _scripts)),
}

"""Redoes the arithmetic by which a judge says that a figure follows."""

import ast
import operator
import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from research.checking.figures.stated import veto
from research.text.money import CURRENCY_SIGNS

_OPERATORS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
_SPELLINGS = str.maketrans({"×": "*", "÷": "/", "−": "-", "^": "**"} | dict.fromkeys(f",%{CURRENCY_SIGNS}", ""))
_CONSTANT = re.compile(r"\d|1[012]|10+")  # a count of terms or months, or a change of scale
_SCALES = ("", "%", " thousand", " million", " billion")
_LONGEST = 300


def results_of(workings: Sequence[str], evidence: Sequence[str]) -> list[str]:
    """What each sum comes to, as evidence for the sentence and later sums. An invented term makes it void."""
    results: list[str] = []
    for working in workings:
        expression = working.partition("=")[0].translate(_SPELLINGS).strip()[:_LONGEST]
        figures = [number for number in re.findall(r"\d+(?:\.\d+)?", expression) if not _CONSTANT.fullmatch(number)]
        if figures and all(_is_given(number, [*evidence, *results]) for number in figures):
            with suppress(SyntaxError, ValueError, ArithmeticError):
                value = abs(_value(ast.parse(expression, mode="eval").body))
                forms = [(100 * value, "%"), *((value, scale) for scale in _SCALES)]
                results.append("; ".join(f"{size:.{digits}f}{unit}" for size, unit in forms for digits in range(4)))
    return results


def _is_given(number: str, evidence: Sequence[str]) -> bool:
    """A sum brings its terms to one scale, so that "$0.2 billion" may stand in it as 0.2 or as 200."""
    return any(not veto(f"{number}{scale}", evidence) for scale in _SCALES if scale != "%")


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(value=int() | float() as number):
            return float(number)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_value(operand)
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_value(left), _value(right))
    raise ValueError("It is not arithmetic.")

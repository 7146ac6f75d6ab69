"""Work out a sum by walking its syntax tree."""

import ast
import operator
import unicodedata
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import regex

from grep_agent.compute import ComputeError
from grep_agent.compute.numbers import DIGITS, has_decimal_comma, quantity, shown

__all__ = ["ComputeError", "Computed", "evaluate", "shown"]

_MAX_CHARS = 600
_OPERAND = regex.compile(rf"(?:\p{{Sc}} ?)?(?:{DIGITS})(?: ?[%\p{{Sc}}])?")
_SIGNS = str.maketrans("×x·÷−–[]", "***/--()")
_OPERATIONS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_HOW = "Write only numbers, + - * / and brackets, such as (120 - 80) / 80 * 100."


@dataclass(frozen=True)
class Computed:
    value: float
    operands: tuple[float, ...]  # as written, without their signs: 15 for "15%"


class _Term(NamedTuple):
    value: Fraction
    is_percent: bool


def evaluate(text: str) -> Computed:
    """Percentages work as on a calculator: 200 * 15% is 30, 200 + 15% is 230, 9% - 7% is 2."""
    if len(text) > _MAX_CHARS:
        raise ComputeError(f"The formula is over {_MAX_CHARS} characters. Work it out in parts.")
    text = " ".join(unicodedata.normalize("NFKC", text).translate(_SIGNS).split()).strip("=` ")
    if regex.search(r"[^-+*/() ]", _OPERAND.sub("", text)):
        raise ComputeError(f"That is not a formula. {_HOW}")
    decimal_comma = has_decimal_comma([text])
    terms: list[_Term] = []

    def name(operand: regex.Match[str]) -> str:
        if not (found := quantity(operand[0], decimal_comma)):
            raise ComputeError(f'"{operand[0]}" is not a number. {_HOW}')
        terms.append(_Term(Fraction(str(found.value)), found.unit == "%"))
        return f" n{len(terms) - 1} "

    try:
        tree = ast.parse(_OPERAND.sub(name, text).strip(), mode="eval")
        value = float(_walk(tree.body, terms).value)
    except (SyntaxError, RecursionError, MemoryError):
        raise ComputeError(f"The formula is not complete. {_HOW}") from None
    except ZeroDivisionError:
        raise ComputeError("The formula divides by zero. Check its numbers.") from None
    except OverflowError:
        raise ComputeError("The result is too large. Check the formula's numbers.") from None
    return Computed(value, tuple(float(term.value) for term in terms))


def _walk(node: ast.expr, terms: list[_Term]) -> _Term:
    match node:
        case ast.Name(id=name):
            return terms[int(name[1:])]
        case ast.UnaryOp(op=sign, operand=operand):
            term = _walk(operand, terms)
            return term._replace(value=-term.value) if isinstance(sign, ast.USub) else term
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATIONS:
            return _apply(sign, _walk(left, terms), _walk(right, terms))
    raise ComputeError(f"The formula has an operation that is not offered. {_HOW}")


def _apply(sign: ast.operator, left: _Term, right: _Term) -> _Term:
    operation = _OPERATIONS[type(sign)]
    if isinstance(sign, ast.Add | ast.Sub):
        share = left.value / 100 if right.is_percent and not left.is_percent else 1
        return _Term(operation(left.value, right.value * share), left.is_percent)
    if isinstance(sign, ast.Div) and left.is_percent and not right.is_percent:
        return _Term(left.value / right.value, True)  # a mean of percentages is one too
    plain = [term.value / 100 if term.is_percent else term.value for term in (left, right)]
    return _Term(operation(*plain), False)

"""Check an answer's numbers: each is cited or rightly worked out, and keeps its unit."""

import math
import re
from collections.abc import Iterator
from itertools import permutations

from grep_agent.compute import ComputeError
from grep_agent.compute.formula import evaluate
from grep_agent.languages.numbers import is_number, spelled_in_digits, tokens, ungrouped
from grep_agent.languages.words import Unit, units_of

_NUMBER = r"\d+(?:[.,]\d+)*"
_EQUATION = re.compile(rf"([(\d$€£][\d\s.,()$€£%+*/×÷−-]*[\d)%])\s*[=≈]\s*[$€£]?([-−]?{_NUMBER})")
_AMOUNT = re.compile(rf"([$€£])?\s?({_NUMBER})(?=[\s-]?(%|[$€£]|[^\W\d]+)?(?:\s([^\W\d]+))?)")
_FEW_NUMBERS = 4  # among more, some sum or other gives nearly any number
_LEAST_IMPLIED = 10


def unknown_numbers(answer: str, known: str, codes: tuple[str, ...]) -> list[str]:
    """By value: 83 stands for "quatre-vingt-trois", and "twenty" is not in "twenty-one"."""
    cited = {*_numbers(known, codes, 0), *_numbers(known, codes, 2)}
    cited |= set(filter(is_number, tokens(known)))
    values = {float(number) for number in cited}
    # A date or a version may be cut elsewhere than in its source.
    return [
        number
        for number in dict.fromkeys(_numbers(answer, codes, 2))
        if number not in cited and float(number) not in values
    ]


def wrong_sum(answer: str) -> str | None:
    for formula, stated in _EQUATION.findall(answer):
        try:
            value, claimed = evaluate(formula).value, evaluate(stated).value
        except ComputeError:
            continue
        if not any(_rounds_to(abs(each), tokens(stated)[-1]) for each in (value, value * 100)):
            return f"{formula} is not {claimed:g}"
    return None


def is_worked_out(number: str, answer: str, passages: str, codes: tuple[str, ...]) -> bool:
    """Whether it is the result of an equation, or follows in one step from cited numbers."""
    unknown = set(unknown_numbers(answer, passages, codes))
    for formula, stated in _EQUATION.findall(answer):
        operands = {*_numbers(formula, codes, 2)}
        if number in {*tokens(stated), *(operands & {"100", "2", "3"})} and (
            operands & unknown <= {"100", "2", "3"}
        ):
            return True
    own = [float(each) for each in _numbers(answer, codes, 2) if each not in unknown]
    if len(own) < 2:
        own = [float(each) for each in _numbers(passages, codes, 2)]
        if len(own) > _FEW_NUMBERS or float(number) < _LEAST_IMPLIED:
            return False
    return len(own) > 1 and any(_rounds_to(value, number) for value in _results(own))


def changed_unit(answer: str, passages: str, codes: tuple[str, ...]) -> str | None:
    """A number whose unit is, wherever the passages have it, another of the same kind."""
    sources = list(_amounts(passages, codes))
    for number, units in _amounts(answer, codes):
        theirs = [found for other, found in sources if other == number]
        for kind, unit in units:
            if theirs and all(
                (kind, unit) not in found and any(kind == other for other, _ in found)
                for found in theirs
            ):
                return f"the passage gives {number} in another unit than the {unit}"
    return None


def _numbers(text: str, codes: tuple[str, ...], least: int) -> list[str]:
    return list(filter(is_number, tokens(spelled_in_digits(text, codes, least))))


def _amounts(text: str, codes: tuple[str, ...]) -> Iterator[tuple[str, set[Unit]]]:
    # Number words are left out of the first reading, since "4.2 million" would become one number.
    written = _AMOUNT.findall(ungrouped(text))
    spelled = _AMOUNT.findall(ungrouped(spelled_in_digits(text, codes, 0)))
    in_digits = {amount[1] for amount in written}
    for before, number, first, second in written + [a for a in spelled if a[1] not in in_digits]:
        units = units_of(before) | units_of(first)
        is_scaled = any(kind == "scale" for kind, _ in units)
        yield number.replace(",", "."), units | (units_of(second) if is_scaled else set())


def _results(numbers: list[float]) -> Iterator[float]:
    yield from (sum(numbers), sum(numbers) / len(numbers))
    for first, second in permutations(numbers[:12], 2):
        yield from (first + second, first - second, first * second)
        if second and (first / second * 100).is_integer():
            yield from (first / second, first / second * 100)


def _rounds_to(value: float, number: str) -> bool:
    decimals = len(number.partition(".")[2])
    return math.isclose(value, float(number), abs_tol=0.5001 * 10**-decimals)

"""Split a query into words and brackets, and make it mean what its writer meant."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import regex

from grep_agent.compute import ComputeError
from grep_agent.compute.columns import Column, identifier
from grep_agent.compute.numbers import quantity

Words: TypeAlias = list["str | Words"]  # a nested list stands for what is in brackets

_MAX_CHARS = 2000
_MAX_DEPTH = 12
_WORD = regex.compile(
    r"""--.*|/\*[\s\S]*?\*/|'(?:[^']|'')*'|"[^"]*"|`[^`]*`|\[[^\]]*\]"""
    r"|\d*\.?\d+(?:[eE][-+]?\d+)?(?!\w)|\w+|[<>!=]=|<>|\|\||\S"
)
_ORDERINGS = {"<", ">", "<=", ">=", "between"}
_COMPARISONS = {"=", "==", "!=", "<>", *_ORDERINGS}


def parse(sql: str, columns: Sequence[Column]) -> Words:
    if len(sql) > _MAX_CHARS:
        raise ComputeError(f"The query is over {_MAX_CHARS} characters. Write a shorter one.")
    found = [
        word for word in _WORD.findall(sql.strip().rstrip(";")) if word[:2] not in ("--", "/*")
    ]
    if not found or found[0].lower() not in ("select", "with") or ";" in found[:-1]:
        raise ComputeError("Only one SELECT can be run. Write it as SELECT ... FROM t.")
    by_name = {column.name: column for column in columns}
    words = [_unquoted(word, columns) for word in found if word != ";"]
    if "over" in words and "over" not in by_name:
        raise ComputeError("OVER is not offered. Use GROUP BY, or ORDER BY with LIMIT.")
    for at, word in enumerate(words):
        if column := by_name.get(word):
            _fit_comparison(words, at, column, columns)
    return _with_extremes_selected(_without_all(_nested(words)))


def written(words: Words) -> str:
    return " ".join(word if isinstance(word, str) else f"({written(word)})" for word in words)


def flat(words: Words) -> Iterator[str]:
    for word in words:
        yield from [word] if isinstance(word, str) else flat(word)


def _unquoted(word: str, columns: Sequence[Column]) -> str:
    """SQLite takes an unknown "name" for a string, but never an unknown `name`."""
    if word == "/":
        return "* 1.0 /"  # or 7 / 2 would be 3
    if len(word) < 2 or word[0] not in '"`[':
        return word if word[0] == "'" else word.lower()
    name = word[1:-1].replace("`", "")
    named = [column.name for column in columns if name in (column.header, column.name)]
    alike = [column.name for column in columns if identifier(name) == identifier(column.header)]
    return next(iter(named + alike), "t" if name == "t" else f"`{name}`")


def _fit_comparison(words: list[str], at: int, column: Column, columns: Sequence[Column]) -> None:
    before = words[max(at - 2, 0) : at]
    sign, other = [*words[at + 1 : at + 3], "", ""][:2]
    is_ordered = sign in _ORDERINGS or before in (["max", "("], ["min", "("], ["order", "by"])
    if column.kind == "mixed units" and is_ordered:
        raise ComputeError(f"{column.name} mixes units, so it has no order. Select its rows.")
    if column.kind != "number" and {sign, *before[-1:]} & {"+", "-", "*", "* 1.0 /"}:
        raise ComputeError(f"{column.name} holds text, not plain numbers. Select its rows.")
    if column.kind != "number" or not other.startswith("'"):
        return
    if not (found := quantity(other[1:-1])):  # a merged header may stand over a rank and a name
        namesakes = (c.name for c in columns if c.header == column.header and c.kind == "text")
        words[at] = next(namesakes, column.name)
    elif sign in _COMPARISONS:
        words[at + 2] = repr(found.value)


def _without_all(words: Words) -> Words:
    """SQLite has no `x < ALL (SELECT y ...)`. Against all of its own column, it means the least."""
    for at in range(len(words)):
        match words[at:]:
            case [own, "<" | "<=" | ">" | ">=" as sign, "all", ["select", other, *rest], *after]:
                is_own_column = other == own and rest == ["from", "t"]
                extreme: Words = ["select", "min" if "<" in sign else "max", [other], *rest]
                compared = [own, "=" if is_own_column else sign, extreme]
                return [*words[:at], *compared, *_without_all(after)]
    return words


def _with_extremes_selected(words: Words) -> Words:
    """SQLite refuses `WHERE x = MAX(x)`, which can only mean the largest of the table."""
    if "where" not in words:
        return words
    for at in range(words.index("where"), len(words) - 1):
        if words[at] in ("group", "order"):
            break
        is_of_one = isinstance(words[at + 1], list) and "," not in words[at + 1]
        if words[at] in ("max", "min") and is_of_one:
            selected: Words = ["select", *words[at : at + 2], "from", "t"]
            return _with_extremes_selected([*words[:at], selected, *words[at + 2 :]])
    return words


def _nested(words: Sequence[str]) -> Words:
    opened: list[Words] = [[]]
    for word in words:
        if word == "(":
            opened.append([])
            opened[-2].append(opened[-1])
        elif word == ")":
            opened.pop()
        else:
            opened[-1].append(word)
        if not 0 < len(opened) <= _MAX_DEPTH:
            break
    if len(opened) != 1:
        raise ComputeError("The query's brackets do not match, or nest too deeply. Simplify it.")
    return opened[0]

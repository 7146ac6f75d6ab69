"""The rows and the caption of a LaTeX table."""

import re
from collections.abc import Iterator

from library.formats.grid import Cell, Row
from library.formats.latex.source import GROUP, OPTION
from library.formats.latex.words import Words

_COLUMN_TYPES = re.compile(rf"(?:\s*{OPTION}|\s*{GROUP}(?=[ \t]*[{{\[]))*\s*{GROUP}")
_CAPTION = re.compile(rf"\\caption\*?\s*{OPTION}?\s*({GROUP})")
_RULE = re.compile(rf"\\(?:c(?:mid)?(?:line|rule)(?:\(\w*\))?{GROUP}|hline|(?:top|mid|bottom)rule)")
_PART = re.compile(rf"(?P<end>\\\\{OPTION}?|\\tabularnewline)|&|{GROUP}|\\.|[^\\&{{]+|.", re.DOTALL)
_SPAN = re.compile(rf"\\multi(column|row)\s*\{{(\d{{1,3}})\}}\s*(?:{GROUP}|\*)")
_FLOAT_CHARS = 2000


def rows_of(source: str, line: int, words: Words) -> Iterator[Row]:
    types = _COLUMN_TYPES.match(source)
    cells = [""]
    above: dict[int, tuple[str, int]] = {}  # by column: a tall cell's text, and its rows to come
    rest = _RULE.sub("", source[types.end() if types else 0 :])
    for part in _PART.finditer(rf"{rest}\\"):
        line += part[0].count("\n")
        if part["end"]:
            yield Row(list(_cells(cells, above, words)), line=line)
            cells = [""]
        elif part[0] == "&":
            cells.append("")
        else:
            cells[-1] += part[0]


def _cells(sources: list[str], above: dict[int, tuple[str, int]], words: Words) -> Iterator[Cell]:
    column = 0
    for source in sources:
        spans = {way: int(count) for way, count in _SPAN.findall(source)}
        text = words.of(_CAPTION.sub("", _SPAN.sub("", source)))
        tall, rows = (text, spans.get("row", 1)) if text else above.get(column, ("", 0))
        above[column] = (tall, rows - 1)
        yield Cell(tall if rows > 0 else "", spans.get("column", 1))
        column += spans.get("column", 1)


def caption_near(body: str, start: int, end: int) -> str:
    """The caption within the same `table` environment, above or below."""
    _, opened, before = body[max(start - _FLOAT_CHARS, 0) : start].rpartition(r"\begin{table")
    after = body[end : end + _FLOAT_CHARS].partition(r"\end{table")[0]
    around = before + after if opened and r"\end{table" not in before else ""
    found = _CAPTION.search(body[start:end] + around)
    return found[1] if found else ""

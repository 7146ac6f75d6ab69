"""Finds a table in plain text: drawn with bars and rules, ruled in columns, or tabbed."""

import re
from itertools import pairwise, zip_longest

from library.chapters import Paragraph
from library.formats.grid import Row, table_paragraphs
from library.formats.headers import is_amount

_MIN_LINES, _MAX_LINES = 3, 50_000
_BARS = re.compile(r"[|│║]")
_DRAWN_RULE = re.compile(r"(?=.*[-=─═]{3})(?=.*[|+┼┬╪╬])[-=|+: \u2500-\u256c]+")
_COLUMN_RULE = re.compile(r" *[-=]{2,}( +[-=]{2,})+ *")


def typed_table(lines: list[str], first_line: int) -> list[Paragraph]:
    """The rows of `lines`, none of which is blank, or nothing if they are no table."""
    if not _MIN_LINES <= len(lines) <= _MAX_LINES:
        return []
    rows = _drawn(lines, first_line) or _ruled(lines, first_line) or _tabbed(lines, first_line)
    is_even = len(rows) > 1 and len({len(row.cells) for row in rows}) == 1
    return table_paragraphs(rows) if is_even and len(rows[0].cells) > 1 else []


def _drawn(lines: list[str], first_line: int) -> list[Row]:
    if not any(_DRAWN_RULE.fullmatch(line[:500]) for line in lines[:2]):
        return []
    is_rule = [bool(_DRAWN_RULE.fullmatch(line[:500])) for line in lines]
    is_ruled_throughout = sum(is_rule) > 3  # then a row may take several lines
    rows: list[Row] = []
    for index, line in enumerate(lines):
        if is_rule[index]:
            continue
        cells = _BARS.split(line)
        if rows and is_ruled_throughout and not is_rule[index - 1]:
            joined = [f"{a} {b}" for a, b in zip_longest(rows[-1].cells, cells, fillvalue="")]
            rows[-1] = rows[-1]._replace(cells=joined)
        else:
            rows.append(
                Row(cells, not rows and is_rule[index + 1 :][:1] == [True], first_line + index)
            )
    return rows


def _ruled(lines: list[str], first_line: int) -> list[Row]:
    """A header, then a rule whose gaps show where the columns part."""
    if not _COLUMN_RULE.fullmatch(lines[1][:500]):
        return []
    edges = [0, *(gap.end() for gap in re.finditer(r"(?<=\S) +(?=\S)", lines[1][:500]))]
    if any(line[edge - 1 : edge].strip() for line in lines for edge in edges[1:]):
        return []
    return [
        Row([line[start:end] for start, end in pairwise([*edges, None])], not n, first_line + n)
        for n, line in enumerate(lines)
        if line.strip("-= ")
    ]


def _tabbed(lines: list[str], first_line: int) -> list[Row]:
    """Names above numbers, as a spreadsheet saves them. Logs and code have tabs too."""
    if "\t" not in lines[0].strip() or any(map(is_amount, lines[0].split("\t"))):
        return []
    if not any(map(is_amount, lines[1].split("\t"))):
        return []
    return [Row(line.split("\t"), not n, first_line + n) for n, line in enumerate(lines)]

"""Finds which of a table's first rows are its title and its header, and names the columns."""

import re
from typing import NamedTuple

from library.document import MAX_LABEL_CHARS, label

MAX_OPENING_ROWS = 40
_MAX_TITLE_ROWS = 12
_MAX_HEADER_ROWS = 4
_AMOUNT = re.compile(r"[^\w]*\d[\d\W]*(?:[a-zA-Z]{1,2})?\W*")
_PERIOD = re.compile(r"(?:19|20)\d\d(?:[-–/]\d\d(?:\d\d)?)?(?: ?\(\w\)|\*+|\^\w)*")
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d\d(?:\d\d)?")
_REMARK = re.compile(r"\(.*\)|.*,|[$€£¥].*|(?i:in (thousands|millions|billions)\b.*)")
_UNIT = re.compile(r"\W*['’]?000s?\W*")


class Header(NamedTuple):
    start: int  # the rows above are titles
    end: int
    names: tuple[str, ...]  # all empty where the table has no header
    shared: str = ""  # what the header says of all the values, such as their unit
    brief: tuple[str, ...] = ()  # the names without that


def find_header(rows: list[list[str]], marked: list[bool], *, is_data: bool) -> Header:
    """`rows` are equally wide, and a cell that spans columns stands in each of them."""
    if not rows:
        return Header(0, 0, ())
    start = _title_rows(rows, marked)
    end = start
    while end < min(len(rows), start + _MAX_HEADER_ROWS) and marked[end]:
        end += 1
    if end == start and not _looks_like_header(rows[start], rows[start + 1 :], is_data):
        return Header(start, start, ("",) * len(rows[0]))
    end = max(end, start + 1)
    while end < min(len(rows) - 1, start + _MAX_HEADER_ROWS) and _goes_on(rows, start, end):
        end += 1
    return _header(rows[start:end], start)


def _title_rows(rows: list[list[str]], marked: list[bool]) -> int:
    """Rows at the top that say too little to name the columns."""
    widest = max(sum(map(bool, row)) for row in rows)
    for index, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        is_title = widest > 1 and len(set(filter(None, row))) == 1 and bool(row[0])
        # Such as "Printed:" and a date.
        is_remark = (
            widest > (2 if row[0].endswith(":") else 3) and all(row[:2]) and not any(row[2:])
        )
        if not is_title and (marked[index] or not is_remark):
            return index
    return 0


def is_amount(cell: str) -> bool:
    return bool(_AMOUNT.fullmatch(cell)) and not (_PERIOD.fullmatch(cell) or _UNIT.fullmatch(cell))


def _has_amounts(cells: list[str]) -> bool:
    return any(is_amount(cell) and not _DATE.fullmatch(cell) for cell in cells)


def _looks_like_header(row: list[str], below: list[list[str]], is_data: bool) -> bool:
    if not below:
        return False
    if not row[0] and any(other[0] for other in below):
        return True
    if _has_amounts(row):
        # Columns may be named 1, 2, 3; then the first name is a word, and the numbers rise.
        numbers = [int(cell) for cell in row[1:] if cell.isdecimal() and len(cell) < 9]
        counts_up = len(numbers) > 2 and numbers == list(range(numbers[0], numbers[-1] + 1)[:99])
        return counts_up or (is_data and sum(map(is_amount, row)) * 4 < sum(map(bool, row)) - 1)
    if _DATE.fullmatch(row[0]) or any(cell.endswith(":") for cell in row):
        return False
    if is_data or len(row) > 2:
        return True
    # Two columns are as often a form, of names and values.
    return len(row) == 2 and all(_AMOUNT.fullmatch(other[1]) for other in below if other[1])


def _goes_on(rows: list[list[str]], start: int, index: int) -> bool:
    """Whether a row still names columns, as the years do under "Year ended 30 June"."""
    row, above = _without_dashes(rows[index]), rows[index - 1]
    if not any(row[1:]) or _has_amounts(row[1:]):
        return False
    if not any(_has_amounts(other[1:]) for other in rows[index + 1 :]):
        return row[0] == above[0] and len(set(above)) < len(set(row))
    names = [_joined(column) for column in zip(*rows[start:index], strict=True)]
    is_unclear = len(set(filter(None, names[1:]))) < sum(map(bool, row[1:]))
    return is_unclear or not row[0] or row[0] == above[0] or (not names[0] and row[0][0] in "($€£")


def _header(rows: list[list[str]], start: int) -> Header:
    rows = [rows[0], *map(_without_dashes, rows[1:])]
    lowest = max(reversed(rows), key=lambda row: sum(map(bool, row[1:])))
    rows = [row if _is_units(row) else _spread(row, lowest) for row in rows]
    names = _names(rows)
    # A row that says the same of every column is said once for each row, not for each value.
    alike = [row for row in rows if len({row[c] for c in range(1, len(row)) if names[c]}) == 1]
    if len(alike) == len(rows):
        alike = []
    shared = [max(row[1:]) for row in alike]
    corner = names[0]
    if len(names) > 1 and _REMARK.fullmatch(corner):
        shared, corner = [corner, *shared], ""
    remark = ", ".join(dict.fromkeys(map(_bare, shared)))
    brief = (corner, *_names([row for row in rows if row not in alike])[1:])
    return Header(start, start + len(rows), names, label(remark, MAX_LABEL_CHARS), brief)


def _without_dashes(row: list[str]) -> list[str]:
    return [cell if cell.strip("-–—") else "" for cell in row]


def _is_units(row: list[str]) -> bool:
    """Signs such as `$` or `kg`, each of which is true of its own column alone."""
    return all(len(cell) < 3 for cell in row)


def _bare(remark: str) -> str:
    return remark[1:-1] if remark[0] + remark[-1] == "()" else remark.rstrip(",: ")


def _names(rows: list[list[str]]) -> tuple[str, ...]:
    return tuple(label(_joined(column), MAX_LABEL_CHARS) for column in zip(*rows, strict=True))


def _spread(row: list[str], lowest: list[str]) -> list[str]:
    """A format with no merged cells writes a shared header once, above any of its columns."""
    filled = [column for column in range(1, len(row)) if row[column]]
    columns = [c for c in range(1, len(row)) if lowest[c] or row[c]]
    if not filled or len(filled) == len(columns):
        return row
    size, rest = divmod(len(columns), len(filled))
    groups = [columns[n * size : (n + 1) * size] for n in range(len(filled))]
    spread = list(row)
    if not rest and all(column in group for column, group in zip(filled, groups, strict=True)):
        for column, group in zip(filled, groups, strict=True):
            for member in group:
                spread[member] = row[column]
    elif _repeats(lowest):
        for column in columns[1:]:
            spread[column] = row[column] or (spread[column - 1] if column > 1 else "")
    return spread


def _repeats(row: list[str]) -> bool:
    names = list(filter(None, row[1:]))
    return len(set(names)) < len(names)


def _joined(column: tuple[str, ...]) -> str:
    return " ".join(dict.fromkeys(filter(None, column)))

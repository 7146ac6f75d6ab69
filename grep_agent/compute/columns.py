"""Give a table's columns names that a query can use, and values that it can compare."""

import sqlite3
import unicodedata
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from typing import Literal

import regex

from grep_agent.compute.numbers import has_decimal_comma, quantity
from library.tables import Table

Value = float | str | None

_BLANK = regex.compile(r"[\s\p{Pd}−?.]*|n/a|null|nan", regex.IGNORECASE)
_CODE = regex.compile(r"0\d+|\d{16,}")  # a postcode or an account would lose digits as a number
_DATE = regex.compile(r"(\d\d?)([./-])(\d\d?)\2(\d{4})")


@dataclass(frozen=True)
class Column:
    name: str
    header: str
    kind: Literal["number", "text", "mixed units"]
    values: tuple[Value, ...]
    unit: str = ""
    unread: int = 0  # cells of a number column that hold something else, and count as empty


def columns_of(table: Table) -> list[Column]:
    width = max(len(row) for row in (table.headers, *table.rows))
    headers = [*table.headers, *[""] * (width - len(table.headers))]
    cells = [
        [row[at].strip() if at < len(row) else "" for row in table.rows] for at in range(width)
    ]
    # One writer made the whole table, so a column with no telling number follows the others.
    comma = has_decimal_comma(cell for row in table.rows[:200] for cell in row if quantity(cell))
    return [_column(*each, comma) for each in zip(_names(headers), headers, cells, strict=True)]


def identifier(header: str) -> str:
    """Whole, since long headers often differ only at their ends."""
    text = unicodedata.normalize("NFKC", header).lower()
    text = text.replace("%", " percent ").replace("#", " number ")
    return "_".join(regex.findall(r"[\p{L}\p{M}\p{N}]+", text))


def _names(headers: Sequence[str]) -> list[str]:
    names: dict[str, None] = {}
    with closing(sqlite3.connect(":memory:")) as database:
        for number, header in enumerate(headers, 1):
            name = identifier(header) or str(number)
            name = f"col_{name}" if name[0].isdigit() else name
            name = name if _is_free(database, name) else f"{name}_"
            while name in names:
                name = f"{name}_{number}"
            names[name] = None
    return list(names)


def _is_free(database: sqlite3.Connection, name: str) -> bool:
    """Asks SQLite, since words such as "order" and "current_date" are its own."""
    try:
        found = database.execute(f"SELECT {name} FROM (SELECT 7 AS `{name}`)").fetchone()
    except sqlite3.Error:
        return False
    return found == (7,) and name != "rowid"


def _column(name: str, header: str, cells: list[str], decimal_comma: bool) -> Column:
    filled = [cell for cell in cells if not _BLANK.fullmatch(cell)]
    read = {cell: found for cell in set(filled) if (found := quantity(cell, decimal_comma))}
    unread = sum(cell not in read for cell in filled)
    units = {found.unit for found in read.values()} - {""}
    is_numeric = bool(read) and unread * 2 <= len(filled) and not any(map(_CODE.fullmatch, read))
    if is_numeric and len(units) <= 1:
        numbers = tuple(read[cell].value if cell in read else None for cell in cells)
        return Column(name, header, "number", numbers, "".join(units), unread)
    dates = _iso_dates(filled)
    texts = tuple(None if _BLANK.fullmatch(cell) else dates.get(cell, cell) for cell in cells)
    return Column(name, header, "mixed units" if is_numeric else "text", texts)


def _iso_dates(cells: Sequence[str]) -> dict[str, str]:
    """Dates sort only when the year comes first. They stay if day and month could be swapped."""
    found = [match for cell in cells if (match := _DATE.fullmatch(cell))]
    readings = []
    for day, month in [(1, 3)] if all(each[2] == "." for each in found) else [(1, 3), (3, 1)]:
        try:
            readings.append({d[0]: str(date(int(d[4]), int(d[month]), int(d[day]))) for d in found})
        except ValueError:
            continue
    return readings[0] if len(readings) == 1 else {}

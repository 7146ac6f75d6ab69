"""A book's tables, cell by cell, for counting and summing."""

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from library.book import Book


@dataclass(frozen=True)
class Table:
    """`indexes[i]` is the book's paragraph index of `rows[i]`.

    Every row is as wide as `headers`, and an empty cell is "". A header may be "", or repeat.
    """

    headers: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    indexes: tuple[int, ...]


def tables_of(book: "Book") -> list[Table]:
    """In the order of the text."""
    packed = book.load("tables")
    return [_table(b"[null" + lines) for lines in (b"\n" + packed).split(b"\n[null")[1:]]


def table_at(book: "Book", index: int) -> Table | None:
    """The table that has this paragraph as one of its rows."""
    packed = book.load("tables")
    row = packed.find(b"\n[%d," % index)
    if row < 0:
        return None
    start, end = packed.rfind(b"\n[null", 0, row) + 1, packed.find(b"\n[null", row)
    return _table(packed[start : end if end > 0 else None])


def _table(lines: bytes) -> Table:
    (_, *headers), *rows = json.loads(b"[%s]" % lines.rstrip().replace(b"\n", b","))
    return Table(tuple(headers), tuple(tuple(r[1:]) for r in rows), tuple(r[0] for r in rows))

"""Turns a grid of cells into paragraphs, each of which can be understood alone."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from library.chapters import Paragraph
from library.document import Cells
from library.formats import limits
from library.formats.headers import MAX_OPENING_ROWS, Header, find_header
from library.formats.lines import one_line

MAX_COLUMNS = 16_384
MAX_CELLS = 20_000_000


class Cell(NamedTuple):
    """A merged cell. As in HTML, the rows list nothing for the places that it covers."""

    text: str
    columns: int = 1
    rows: int = 1


class Row(NamedTuple):
    cells: Sequence[str | Cell]
    is_header: bool = False  # the format marks it so; with no such row, the cells decide
    line: int | None = None
    page: int | None = None
    place: str | None = None


class _Laid(NamedTuple):
    """A row with each cell in its column."""

    values: list[str]  # a cell that spans columns stands in the first
    spread: list[str]  # and here in all of them
    row: Row

    def paragraph(self, text: str) -> Paragraph:
        return Paragraph(text, self.row.line, self.row.page, indented=True, place=self.row.place)


def table_paragraphs(
    rows: Iterable[Row | Sequence[str | Cell]], *, caption: str = "", is_data: bool = False
) -> list[Paragraph]:
    """One paragraph for each row that is not empty: "Plan: Heron; Price: 26".

    `caption` joins the rows' section. `is_data` says that a header is to be expected, as in a CSV.
    """
    laid = list(_lay_out(row if isinstance(row, Row) else Row(row) for row in rows))
    width = max((len(row.spread) for row in laid), default=0)
    limits.check(width * len(laid), MAX_CELLS, "cells")
    unused = [c for c in range(width) if not any(row.spread[c : c + 1] > [""] for row in laid)]
    for row in laid:
        for cells in (row.values,) if row.values is row.spread else (row.values, row.spread):
            cells += [""] * (width - len(cells))
            for column in reversed(unused):
                del cells[column]
    opening = laid[:MAX_OPENING_ROWS]
    marked = [row.row.is_header for row in opening]
    header = find_header([row.spread for row in opening], marked, is_data=is_data)
    titles, end = header.start, header.end
    above = [row.paragraph(" | ".join(filter(None, row.values))) for row in laid[:end]]
    section = tuple(filter(None, [caption, *(p.text for p in above[:titles][:2])]))
    above[titles:] = [p._replace(section=section, kind="row") for p in above[titles:]]
    return [*above, *_body(laid[end:], header, section)]


def _lay_out(rows: Iterable[Row]) -> Iterator[_Laid]:
    hanging: dict[int, tuple[int, str, str]] = {}  # by column: the last row covered, and its texts
    count = 0
    for number, row in enumerate(rows):
        if hanging or any(isinstance(cell, Cell) for cell in row.cells):
            values, spread = _placed(row.cells, number, hanging)
        else:
            values = spread = [one_line(str(cell)) for cell in row.cells]
        count += len(values)
        limits.check(count, MAX_CELLS, "cells")
        while spread and not spread[-1]:
            del spread[-1], values[len(spread) :]
        if any(values):
            yield _Laid(values, spread, row._replace(cells=()))


def _placed(
    cells: Sequence[str | Cell], number: int, hanging: dict[int, tuple[int, str, str]]
) -> tuple[list[str], list[str]]:
    """A cell that spans rows is repeated in each, since it is true of each."""
    column = 0
    for cell in cells:
        text, columns, rows = cell if isinstance(cell, Cell) else Cell(cell)
        text = one_line(text)
        while column in hanging:
            column += 1
        limits.check(column + columns, MAX_COLUMNS, "columns")
        for offset in range(max(columns, 1)):
            hanging[column + offset] = (number + rows - 1, "" if offset else text, text)
    placed = [hanging.get(c, (0, "", "")) for c in range(max(hanging, default=-1) + 1)]
    for ended in [c for c, (last, _, _) in hanging.items() if last <= number]:
        del hanging[ended]
    return [value for _, value, _ in placed], [text for _, _, text in placed]


def _body(rows: list[_Laid], header: Header, section: tuple[str, ...]) -> Iterator[Paragraph]:
    headers = header.names
    prefixes = [f"{name.rstrip(': ')}: " if name else "" for name in header.brief]
    shared = f" ({header.shared})" if header.shared else ""
    is_named = any(headers)
    is_label = [is_named and _is_group_label(row, header.brief) for row in rows]
    # Labels that come in pairs again and again have two ranks, as a year above its kinds of asset.
    pairs = {index for index, both in enumerate(pairwise(is_label)) if all(both)}
    outer, group, number, size = "", "", 0, 0
    for index, row in enumerate(rows):
        first = row.values[0]
        if is_named and tuple(row.values) == headers:  # repeated, as at the top of each page
            yield row.paragraph(" | ".join(filter(None, headers)))._replace(kind="row")
            continue
        if is_label[index]:
            outer = group if len(pairs) > 1 and index - 1 in pairs else outer
            group = first.rstrip(": ")
            yield row.paragraph(first)._replace(section=section, kind="row")
            continue
        if is_named:
            shown = [(first + shared).lstrip(), *row.values[1:]] if shared else row.values
            text = "; ".join([p + v for p, v in zip(prefixes, shown, strict=True) if v])
        else:
            text = " | ".join(row.values).strip(" |") if first else " | ".join(row.values)
        size += len(text)
        limits.check_bytes(size, limits.MAX_UNPACKED_BYTES, "of rows with their headers")
        yield row.paragraph(one_line(text))._replace(
            section=(*section, *filter(None, (outer, group))) if outer or group else section,
            kind="row",
            cells=Cells(headers, tuple(row.values), number),
        )
        number += 1
        if group and _closes(group, first):
            group = ""
        if outer and first.casefold().endswith(outer.casefold()):
            outer = ""


def _is_group_label(row: _Laid, headers: tuple[str, ...]) -> bool:
    """A row such as "Current assets:", which heads the next ones and has no values."""
    first = row.values[0]
    if not first or len(headers) < 2 or any(row.values[1:]):
        return False
    return ":" in first[-4:] or not headers[0] or row.spread[-1] == first


def _closes(group: str, first_cell: str) -> bool:
    """A group ends with its total, which has no name, or says so, or repeats the group's."""
    name = first_cell.casefold()
    return not name or name.startswith("total") or name.endswith(group.casefold())

"""Reads a table from where its words stand, so that it needs no ruled lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile, pairwise
from statistics import median

from library.formats.grid import Cell, Row
from library.formats.lines import LineJoiner
from library.formats.pdf.direction import is_mostly_rtl
from library.formats.pdf.figures import (
    figures,
    has_axis,
    under_tall_labels,
    with_tight_cells_parted,
)
from library.formats.pdf.model import Line, Span, body_font
from library.formats.pdf.regions import Band, Column, crossed, merged, regions

LIST_MARK = re.compile(
    r"[^\w\s]|[(\[]?(\d{1,3}(\.\d{1,3})*|[a-zA-Z]|[ivx]{1,4})[.)\]]|\d+(\.\d+)+|o"
)
# The dots in a list of contents, or a formula's tall brace or operator.
_NO_CELL = re.compile(r"(\. ?){5}|^[{∑∏∫\u239b-\u23b3\uf8e5-\uf8ff ]+$")


@dataclass
class Table:
    rows: list[Row]
    columns: list[Column]
    first: Line
    last: Line


def with_tables(pages: list[list[Line]], joiner: LineJoiner) -> list[Line | Table]:
    parts: list[Line | Table] = []
    has_code = not body_font(line for page in pages for line in page).fixed
    for region in (region for page in pages for region in regions(page)):
        if isinstance(region, Line):
            parts.append(region)
            continue
        lines = [line for band in region for line in band.lines]
        is_code = has_code and all(line.font.fixed for line in lines)
        if is_code or not (table := _table(region, joiner)):
            parts += lines
        elif parts and isinstance(above := parts[-1], Table) and _goes_on(above, table):
            headers = [row.cells for row in above.rows[:3]]
            rest = dropwhile(lambda row: row.cells in headers, table.rows)  # noqa: B023
            above.rows += [row._replace(is_header=False) for row in rest]
            above.last = table.last
        else:
            parts.append(table)
    return parts


def _goes_on(above: Table, table: Table) -> bool:
    """Whether a table at the top of a page is the rest of the one before."""
    if table.first.page != above.last.page + 1 or len(table.columns) != len(above.columns):
        return False
    if table.rows[0].is_header:
        return table.rows[0].cells == above.rows[0].cells
    return all(crossed(a, [b]) for a, b in zip(above.columns, table.columns, strict=True))


def _table(bands: list[Band], joiner: LineJoiner) -> Table | None:
    bands = list(under_tall_labels(bands))
    columns = _columns(bands)
    bands = with_tight_cells_parted(bands, columns)
    wide = [band for band in bands if len(band.stacks()) > 1]
    spans = [span for band in bands for span in band.spans]
    astride = sum(len(crossed((span.left, span.right), columns)) > 1 for span in spans)
    has_bold_top = (
        all(line.font.bold for line in wide[0].lines) and not bands[-1].lines[-1].font.bold
    )
    if len(wide) < (2 if len(columns) > 2 or has_bold_top else 3) or astride > len(spans) / 5:
        return None
    marks = sum(bool(LIST_MARK.fullmatch(band.spans[0].text)) for band in wide)
    is_list = marks == len(wide) and (len(columns) == 2 or len(wide) < len(bands))
    if is_list or len(columns) < 2 or any(_NO_CELL.search(span.text) for span in spans):
        return None
    if sum(any(map(str.isalnum, span.text)) for span in spans) < len(spans) / 3:
        return None  # the points of a chart
    if any(has_axis(band) for band in bands):
        return None
    is_rtl = is_mostly_rtl("".join(span.text for span in spans))
    rows = []
    for row in _rows(bands, columns[-1] if is_rtl else columns[0], len(columns)):
        cells = list(_cells([span for band in row for span in band.spans], columns, joiner))
        is_header = has_bold_top and row[0].top >= wide[0].bottom
        rows.append(Row(cells[::-1] if is_rtl else cells, is_header, page=row[0].lines[0].page))
    return Table(rows, columns, bands[0].lines[0], bands[-1].lines[-1])


def _columns(bands: list[Band]) -> list[Column]:
    """The fullest rows set the columns, and a cell that lies across two of them moves neither."""
    columns: list[Column] = []
    for stacks in sorted((band.stacks() for band in bands), key=len, reverse=True):
        columns = merged([*columns, *(s for s in stacks if len(crossed(s, columns)) < 2)])
    # A header set to the left may miss the figures under it, set to the right.
    users = [{n for n, b in enumerate(bands) if crossed(column, b.stacks())} for column in columns]
    for index in reversed(range(1, len(columns) - 1)):
        if users[index] == {0} and 0 not in users[index + 1]:
            columns[index : index + 2] = [(columns[index][0], columns[index + 1][1])]
    return columns


def _rows(bands: list[Band], first_column: Column, width: int) -> list[list[Band]]:
    """Puts the further lines of wrapped cells with their row."""
    gaps = [above.bottom - band.top for above, band in pairwise(bands)]
    starts = [bool(crossed(first_column, b.stacks())) and len(b.stacks()) > 1 for b in bands]
    usual = median([gap for gap, start in zip(gaps, starts[1:], strict=True) if start] or gaps)
    rows = [bands[:1]]
    for index, band in enumerate(bands[1:], 1):
        gap, texts = gaps[index - 1], [span.text for span in band.spans]
        is_worded = not figures(band.spans)
        is_tight = gap < 1.45 * band.size
        runs_on = all(text[0].islower() or text[0] == "(" for text in texts)
        if starts[index]:
            was_lone = len(rows[-1]) == 1 == len(bands[index - 1].stacks()) and index > 1
            joins = (was_lone and gap < 0.88 * usual) or (
                is_worded and is_tight and runs_on and gap < 0.8 * max(gaps[1:], default=0)
            )
        else:
            is_aside = not crossed(first_column, band.stacks()) and len(texts) < max(2, width - 1)
            joins = gap < 0.88 * usual or (is_worded and is_tight and (runs_on or is_aside))
            joins = (
                joins
                and any(starts[:index])
                and gap <= 1.1 * min(gaps[index : index + 1], default=gap) + 1
            )
        if joins and not (len(figures(band.spans)) > 1 and figures(bands[index - 1].spans)):
            rows[-1].append(band)
        else:
            rows.append([band])
    return rows


def _covered(span: Span, columns: list[Column]) -> list[int]:
    before = max(sum(left < span.left for left, _ in columns) - 1, 0)
    return crossed((span.left, span.right), columns) or [before]


def _cells(spans: list[Span], columns: list[Column], joiner: LineJoiner) -> Iterator[str | Cell]:
    placed = [(_covered(span, columns), span) for span in sorted(spans, key=lambda s: -s.y)]
    column = 0
    while column < len(columns):
        end = column + 1
        for covered, _ in sorted(placed, key=lambda pair: pair[0]):
            if covered[0] < end:
                end = max(end, covered[-1] + 1)
        inside = [(covered, span.text) for covered, span in placed if column <= covered[0] < end]
        if len({covered[0] for covered, _ in inside if len(covered) == 1}) == end - column > 1:
            # A header over several columns, with a header for each below it.
            yield from (joiner.join([t for at, t in inside if c in at]) for c in range(column, end))
        else:
            text = joiner.join([text for _, text in inside]) if inside else ""
            yield Cell(text, end - column) if end - column > 1 else text
        column = end

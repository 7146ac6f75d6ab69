"""Finds the stretches of a page where text stands side by side: tables, and columns of prose."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from library.chapters.paragraph import ends_sentence
from library.formats.pdf.direction import is_mostly_rtl
from library.formats.pdf.model import LARGER, Line, Span

CAPTION = re.compile(r"(?i:tab(le|leau|elle|la|ella|ela|el|\.)|таблица|表) ?[A-Z]?[\dIVX]+[.\d]*")
_MAX_ROW_HEIGHT = 16  # in type sizes, as all such figures here
_MAX_ROW_GAP = 3.2
_SAME_LEVEL = 0.7

Column = tuple[float, float]


class Band(NamedTuple):
    """Lines that stand level with each other, as the wrapped cells of a table's row do."""

    lines: list[Line]
    top: float
    bottom: float

    @property
    def spans(self) -> list[Span]:
        return [span for line in self.lines for span in line.spans]

    @property
    def size(self) -> float:
        return self.lines[0].size

    def stacks(self) -> list[Column]:
        return merged([(span.left, span.right) for span in self.spans])


def regions(page: list[Line]) -> Iterator[Line | list[Band]]:
    """The page in reading order. A list is what may be a table."""
    bands = _bands(page)
    done = start = 0
    while start < len(bands):
        if len(bands[start].stacks()) < 2:
            start += 1
            continue
        end = _end_of_run(bands, start)
        while start > done and end - start > 1 and _is_top_of(bands[start - 1], bands[start]):
            start -= 1
        yield from (line for band in bands[done:start] for line in band.lines)
        if prose := _as_prose(bands[start:end]):
            yield from prose
        else:
            while len(bands[end - 1].stacks()) < 2 and not _hangs(
                bands[end - 1], bands[start : end - 1]
            ):
                end -= 1
            yield bands[start:end]
        done = start = end
    yield from (line for band in bands[done:] for line in band.lines)


def merged(stretches: list[Column]) -> list[Column]:
    columns: list[Column] = []
    for left, right in sorted(stretches):
        if columns and left <= columns[-1][1]:
            columns[-1] = (columns[-1][0], max(right, columns[-1][1]))
        else:
            columns.append((left, right))
    return columns


def crossed(stretch: Column, columns: list[Column]) -> list[int]:
    return [
        i for i, (left, right) in enumerate(columns) if stretch[0] <= right and left <= stretch[1]
    ]


def _bands(page: list[Line]) -> list[Band]:
    """A word processor draws a row cell by cell, going back up for each."""
    bands: list[Band] = []
    for line in page:
        start, floor = len(bands), max(len(bands) - _MAX_ROW_HEIGHT, 0)
        while start > floor and bands[start - 1].bottom < line.y + _SAME_LEVEL * line.size:
            start -= 1
        lines = [line]
        if _is_one_row(bands[start:], line):
            lines = [*(other for band in bands[start:] for other in band.lines), line]
            del bands[start:]
        bands.append(Band(lines, max(part.y for part in lines), min(part.y for part in lines)))
    return bands


def _is_one_row(bands: list[Band], line: Line) -> bool:
    if not bands or any(len(band.spans) > 1 for band in bands[1:]):
        return False
    return (
        line.y - bands[0].top < 3.5 * line.size
        and bands[0].top - bands[-1].bottom < _MAX_ROW_HEIGHT * line.size
        and sum(len(band.lines) for band in bands) < 100
        and not any(CAPTION.match(band.lines[0].text) for band in bands)
    )


def _end_of_run(bands: list[Band], start: int) -> int:
    columns = bands[start].stacks()
    for end in range(start + 1, len(bands)):
        band, stacks = bands[end], bands[end].stacks()
        gap = bands[end - 1].bottom - band.top
        if not 0 < gap < _MAX_ROW_GAP * band.size or CAPTION.match(band.lines[0].text):
            return end
        is_heading = band.size > LARGER * bands[start].size
        is_sentence = gap > 1.45 * band.size and ends_sentence(band.lines[0].text)
        if len(band.spans) == 1 and stacks[0][0] <= columns[0][1] and (is_heading or is_sentence):
            return end
        if len(stacks) >= len(columns):
            columns = stacks
        elif all(len(crossed(stack, columns)) > 1 for stack in stacks):
            return end
    return len(bands)


def _is_top_of(band: Band, row: Band) -> bool:
    """Whether a lone line is a header over some columns, or the first line of a cell."""
    columns, is_near = row.stacks(), 0 < band.bottom - row.top < 1.7 * row.size
    if not is_near or CAPTION.match(band.lines[0].text) or ends_sentence(band.lines[0].text):
        return False
    return band.lines[0].left > columns[0][1] or band.bottom - row.top < 0.9 * row.size


def _hangs(band: Band, rows: list[Band]) -> bool:
    """Whether a lone line under a table is the end of one of its cells."""
    line = band.lines[0]
    if rows[-1].bottom - band.top > 1.45 * band.size:
        return False
    first_column = min(row.stacks()[0][1] for row in rows)
    return line.left > first_column or not line.text[0].isupper()


def _as_prose(bands: list[Band]) -> list[Line]:
    """Columns that were drawn line by line across the page, put one after the other."""
    columns = merged([stack for band in bands for stack in band.stacks()])
    openings = [band.lines[0].text[0] for band in bands]
    if not 1 < len(columns) < 6 or sum(map(str.isupper, openings)) > 0.75 * len(openings):
        return []
    if is_mostly_rtl(bands[0].lines[0].text):
        columns.reverse()
    prose: list[Line] = []
    for left, right in columns:
        lines = [
            Line.of(spans, line.page, line.font)
            for band in bands
            for line in band.lines
            if (spans := [span for span in line.spans if left <= span.left <= right])
        ]
        flowing = sum(_runs_on(above, line, right - left) for above, line in pairwise(lines))
        if flowing < max(2, 0.4 * len(lines)):
            return []
        prose += lines
    return prose


def _runs_on(above: Line, line: Line, width: float) -> bool:
    is_full = above.right - above.left > max(0.7 * width, 9 * above.size)
    is_worded = sum(map(str.isalpha, above.text)) > 0.6 * len(above.text)
    return is_full and is_worded and not ends_sentence(above.text) and not line.text[0].isupper()

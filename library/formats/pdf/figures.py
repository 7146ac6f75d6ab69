"""What a table's numbers show about its rows and cells, since numbers do not wrap."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from library.formats.pdf.model import Line, Span
from library.formats.pdf.regions import Band, Column, crossed

_AMOUNT = re.compile(r"\W*\d[\d\W]*")


def figures(spans: Iterable[Span]) -> list[Span]:
    return [span for span in spans if _AMOUNT.fullmatch(span.text)]


def has_axis(band: Band) -> bool:
    """Numbers piled up in one cell belong to a chart."""
    lefts = [span.left for span in figures(band.spans)]
    return any(sum(left <= x <= right for x in lefts) > 3 for left, right in band.stacks())


def under_tall_labels(bands: list[Band]) -> Iterator[Band]:
    """A label that is centred beside several rows is drawn before them, and is true of each."""
    label: list[Line] = []
    floor = 0.0
    for band in bands:
        levels = {line.y for line in band.lines if len(line.spans) > 1 and figures(line.spans)}
        drawn_first = list(takewhile(lambda line: len(line.spans) == 1, band.lines))
        if not levels:
            yield band
            continue
        if drawn_first:
            label = drawn_first
            floor = label[0].y + label[-1].y - max(levels) - band.size / 2
        elif label and (band.top < floor or band.stacks()[0][0] <= label[0].right):
            label = []
        rows = {y: list(label) for y in sorted(levels, reverse=True)}
        for line in band.lines[len(drawn_first) :]:
            rows[min(rows, key=lambda y: abs(y - line.y))].append(line)
        if len(rows) == 1:
            yield band._replace(lines=rows.popitem()[1])
        else:
            yield from (Band(lines, y, y) for y, lines in rows.items())


def with_tight_cells_parted(bands: list[Band], columns: list[Column]) -> list[Band]:
    """Right above numbers, as many words as columns are one to a column."""
    parted = list(bands)
    for index, band in enumerate(bands[:-1]):
        if len(band.spans) > 1 and figures(bands[index + 1].spans):
            lines = [line._replace(spans=tuple(_parted(line, columns))) for line in band.lines]
            parted[index] = band._replace(lines=lines)
    return parted


def _parted(line: Line, columns: list[Column]) -> Iterator[Span]:
    for span in line.spans:
        words, covered = span.text.split(), crossed((span.left, span.right), columns)
        if len(words) == len(covered) > 1:
            yield from (Span(w, *columns[c], span.y) for w, c in zip(words, covered, strict=True))
        else:
            yield span

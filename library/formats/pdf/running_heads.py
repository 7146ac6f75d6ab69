"""Removes running heads and page numbers, which would otherwise cut sentences in two."""

import re
from collections import Counter

from library.chapters.marks import read_mark
from library.chapters.paragraph import ends_sentence
from library.formats.pdf.model import LARGER, Line, body_font

_NUMBER = re.compile(r"\d{1,5}")
_PAGE_NUMBER = re.compile(r"\W*((?i:page|p\.|seite|página) )?(\d+|[ivx]{1,6})( ?(/|of) ?\d+)?\W*")
_EDGE_LINES = 4


def without_running_heads(pages: list[list[Line]]) -> list[list[Line]]:
    size = body_font(line for page in pages for line in page).size
    edges = [edge for page in pages for edge in _edges(page, size)]
    counts = Counter(key for line, _ in edges for key in _keys(line))
    dropped = set()
    for line, set_apart in edges:
        repeats = max(counts[key] for key in _keys(line))
        if number := _PAGE_NUMBER.fullmatch(line.text):
            # A lone number past the count of pages is a total, say, at the foot of an invoice.
            may_count = not number[2].isdecimal() or int(number[2][:9]) <= len(pages)
            is_foot = set_apart and line.y < pages[line.page - 1][0].y
            is_running = repeats > 1 or (is_foot and may_count)
        elif set_apart:
            is_running = repeats > 1
        else:
            is_running = repeats >= max(2, len(pages) / 2) and not ends_sentence(line.text)
        if is_running:
            dropped.add(line)
    return [[line for line in page if line not in dropped] for page in pages]


def _edges(page: list[Line], size: float) -> list[tuple[Line, bool]]:
    """The top and bottom lines, and whether white space parts each from the body."""
    ordered = sorted(page, key=lambda line: line.y)
    edges: dict[Line, bool] = {}
    for lines in (ordered, ordered[::-1]):
        set_apart = False
        for index in reversed(range(min(_EDGE_LINES, len(lines) - 1))):
            line, inner = lines[index : index + 2]
            gap = abs(line.y - inner.y)
            if len(line.spans) == len(inner.spans) > 1 and gap < 3 * size and not set_apart:
                continue  # a table's header, which is also on every page
            # Further in than two lines, only a margin's width tells a head from a paragraph.
            set_apart = set_apart or gap > (2.1 if index < 2 else 2.8) * size
            if (set_apart or index == 0) and line.size <= LARGER * size:
                edges[line] = set_apart or edges.get(line, False)
    return list(edges.items())


def _keys(line: Line) -> set[tuple[str, int, int]]:
    """What stays the same from page to page: the height, the words, and a number's lead."""
    height = round(line.y / 4)
    keys = {(line.text, height, 0)}
    mark = read_mark(line.text)
    # `Chapter 1` and `Chapter 2` on pages 1 and 2 are not page numbers.
    if not (mark and mark.label and not mark.title) and not ends_sentence(line.text):
        words = _NUMBER.sub("#", line.text)
        keys |= {(words, height, int(n) - line.page) for n in _NUMBER.findall(line.text)}
    return keys

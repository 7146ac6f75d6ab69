"""A work for the reader: its outline, and a stretch of its paragraphs at a time."""

from bisect import bisect_left
from collections import Counter
from functools import lru_cache
from itertools import accumulate

from grep_agent.web import places, views
from grep_agent.web.views import Json
from library.inner import Book, Table, tables_of

_STRETCH_PARAGRAPHS = 80
_STRETCH_CHARS = 20_000
_HEADER_LINES = 5
_OUTLINE_ENTRIES = 1500  # beyond these, the deepest levels are left out


def opening(book: Book, chapter: int, paragraph: int, marks: str) -> Json:
    """A place, with a stretch on each side of it."""
    focus = places.index_of(book, chapter, paragraph)
    marked = places.marked(book, focus, marks)
    blocks = [*stretch(book, focus, back=True), *stretch(book, focus, marked=marked)]
    return {
        "title": book.outline.title,
        "size": book.outline.chapter_starts[-1],
        "focus": focus,
        "blocks": blocks,
        "unread": list(book.outline.unread),
    }


def stretch(
    book: Book, edge: int, back: bool = False, marked: dict[int, str] | None = None
) -> list[Json]:
    """The paragraphs from index `edge` on, or those before it."""
    every = range(book.outline.chapter_starts[-1])
    indexes, room = [], _STRETCH_CHARS
    for index in (every[:edge][::-1] if back else every[edge:])[:_STRETCH_PARAGRAPHS]:
        indexes.append(index)
        if (room := room - len(book.text(index))) < 0:
            break
    return [_block(book, index, (marked or {}).get(index)) for index in sorted(indexes)]


def outline(book: Book) -> list[Json]:
    size = book.outline.chapter_starts[-1]
    # A heading that is a paragraph of its own ends the run before its section.
    edges = {edge for run, _ in book.sections() for edge in (run[0], run[-1])}
    entries = [
        heading | _position(book, index)
        for index in sorted(edges.union(book.outline.chapter_starts) - {size})
        for heading in _headings_opened(book, index)
    ]
    levels = Counter(entry["level"] for entry in entries)
    totals = accumulate(levels[level] for level in range(len(levels)))
    depth = max(sum(total <= _OUTLINE_ENTRIES for total in totals), 1)
    return [entry for entry in entries if entry["level"] < depth]


def as_printed(book: Book, marked: dict[int, str]) -> list[tuple[str, str]]:
    """Each marked paragraph and its marked words. A printed row does not repeat its headers."""
    printed = []
    for index, words in marked.items():
        text = book.text(index)
        if row := _rows(book).get(index):
            text = " ".join(row[0].rows[row[1]])
        printed.append((text, words if words in text else text))
    return printed


def start_of_page(book: Book, page: int) -> Json:
    indexes = range(book.outline.chapter_starts[-1])
    index = bisect_left(indexes, page, key=lambda index: book.block(index).page or 0)
    return _position(book, min(index, indexes[-1]))


def _block(book: Book, index: int, marked: str | None) -> Json:
    block, headings = book.block(index), _headings_opened(book, index)
    shown = _position(book, index) | {
        "kind": "heading" if headings and headings[-1]["text"] == block.text else block.kind,
        "headings": headings,
        "text": _with_mark(block.text, marked),
        "marked": bool(marked),
        "line": block.line,
        "page": block.page,
        "place": block.place,
    }
    return shown | (_in_table(book, index, marked) if block.kind == "row" else {})


def _in_table(book: Book, index: int, marked: str | None) -> Json:
    """A row with no cells of its own is a line of the next row's headers, or a label above it."""
    rows, text = _rows(book), book.text(index)
    below = next((n for n in range(index, index + _HEADER_LINES) if n in rows), None)
    if below is None:
        return {}
    table, number = rows[below]
    if below == index:
        cells = [
            _with_mark(cell, None if marked == text else marked) for cell in table.rows[number]
        ]
    else:
        is_header = all(part in " ".join(table.headers) for part in text.split(" | "))
        cells = [] if is_header and not marked else [_with_mark(text, marked)]
    return {"table": table.indexes[0], "headers": table.headers, "cells": cells}


def _with_mark(text: str, marked: str | None) -> list[str]:
    start = text.find(marked) if marked else -1
    return views.pieces(text, [(start, start + len(marked or ""))] if start >= 0 else [])


def _position(book: Book, index: int) -> Json:
    chapter = book.chapter_of(index)
    paragraph = index - book.indexes(chapter).start + 1
    return {"index": index, "chapter": chapter, "paragraph": paragraph}


def _headings_opened(book: Book, index: int) -> list[Json]:
    """Those above this paragraph that were not above the one before."""
    now, before = _trail(book, index), _trail(book, index - 1) if index else ()
    opened = [(n, text) for n, text in enumerate(now) if now[: n + 1] != before[: n + 1]]
    if book.kind(index) == "row":  # a table's caption and labels are paragraphs already
        above = [book.text(earlier) for earlier in range(max(index - 2, 0), index)]
        opened = [(n, text) for n, text in opened if not _starts_any(text, above)]
    chapter = book.chapter_of(index)
    title = book.outline.headings[chapter]
    if not opened and title and index == book.indexes(chapter).start:  # two chapters of one name
        opened = [(now.index(title) if title in now else 0, title)]
    return [{"level": level, "text": text} for level, text in opened]


def _starts_any(heading: str, paragraphs: list[str]) -> bool:
    return any(paragraph.startswith(heading.rstrip("…")) for paragraph in paragraphs)


def _trail(book: Book, index: int) -> tuple[str, ...]:
    """The headings above a paragraph, and itself if it is one."""
    above, own = book.section(index), (book.text(index),)
    following = book.section(min(index + 1, book.outline.chapter_starts[-1] - 1))
    if following[-1:] == own:
        return following
    return above + own if book.kind(index) == "heading" and above[-1:] != own else above


@lru_cache(maxsize=1)  # a large sheet is parsed once, not at every scroll
def _rows(book: Book) -> dict[int, tuple[Table, int]]:
    return {
        index: (table, number)
        for table in tables_of(book)
        for number, index in enumerate(table.indexes)
    }

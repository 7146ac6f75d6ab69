"""Read a work, a chapter or a section, as far as there is room."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from itertools import groupby, takewhile
from typing import Annotated

import library
from grep_agent.evidence.passage import Passage
from grep_agent.tools.desk import Desk, Result, shortened
from grep_agent.tools.listing import Work
from grep_agent.tools.schema import CallError
from grep_agent.wording import counted
from library.inner import Book, words

_RUN_CHARS = 1200
_HEADINGS_NAMED = 8
_HEADING_CHARS = 100


def read(
    desk: Desk,
    work: Work,
    chapter: Annotated[int, "Its number, as in ch. 2. Without it, the work from its start."] = -1,
    start: Annotated[int, "The first paragraph, as in §5."] = 1,
    offset: Annotated[int, "Characters to skip in that paragraph."] = 0,
    section: Annotated[str, "A heading, to read what is under it."] = "",
) -> Result:
    """Read a work, a chapter or a section."""
    book = desk.find(work)
    others: list[range] = []
    if section:
        wanted, *others = _sections(book, section, chapter)
        # A model that goes on in a long section may name it again beside the place.
        given = book.indexes(chapter).start + start - 1 if chapter in _chapters(book) else -1
        wanted, offset = (range(given, wanted.stop), offset) if given in wanted else (wanted, 0)
    elif chapter < 0:
        wanted = range(place_of(desk, book, book.chapter_of(0), start), _size(book))
    else:
        wanted = range(place_of(desk, book, chapter, start), book.indexes(chapter).stop)
    result = read_range(desk, book, wanted, offset)
    if not others:
        return result
    places = "; ".join(_position(book, each.start) for each in others[:_HEADINGS_NAMED])
    more = f"{counted(len(others), 'other section')} with such a heading, first at {places}."
    return result._replace(text=f"{result.text} {more}")


def place_of(desk: Desk, book: Book, chapter: int, start: int) -> int:
    """A paragraph's index. The library's own error names the numbers that there are."""
    library.read(desk.shelf, book.id, chapter, start, count=1)
    return book.indexes(chapter)[start - 1]


def read_range(
    desk: Desk, book: Book, wanted: range, offset: int, most: int | None = None
) -> Result:
    """As many of the `wanted` paragraphs as fit, up to `most`, and how to go on."""
    first, chapter = book.text(wanted.start), book.chapter_of(wanted.start)
    if offset or len(first) > desk.room_chars:
        start = wanted.start - book.indexes(chapter).start + 1
        reading = library.read(
            desk.shelf, book.id, chapter, start, count=1, offset=offset, max_chars=desk.room_chars
        )
        passages = [Passage.of_texts(book, [(wanted.start, reading.paragraphs[0].text)])]
        offset = reading.next.offset if reading.next else 0
    else:
        # A paragraph that is too long for any result is read by itself, in parts.
        whole = takewhile(lambda index: len(book.text(index)) <= desk.room_chars, wanted[:most])
        passages = desk.fitting(_runs(desk, book, whole))
    count = sum(len(passage.pieces) for passage in passages)
    following = wanted.start + count
    if offset:
        end = f"To go on: {_position(book, wanted.start)}, offset {offset}."
    elif following in wanted:
        end = f"To go on: {_position(book, following)}."
    elif following < _size(book):
        end = f"That is all of it. The work goes on at {_position(book, following)}."
    else:
        end = "End of the work."
    summary = f"{book.outline.title}, {counted(count, 'paragraph')}"
    return Result(summary, f"{desk.show(passages)}\n\n{end}")


def _runs(desk: Desk, book: Book, wanted: Iterable[int]) -> Iterator[Passage]:
    """Paragraphs under one heading and on one page share a label. A table's rows make a grid."""
    tables = desk.tables(book)
    rows = {
        i: (n, row) for n, t in enumerate(tables) for i, row in zip(t.indexes, t.rows, strict=True)
    }

    def place(index: int) -> tuple[int | None, object]:
        block, table = book.block(index), rows[index][0] if index in rows else None
        where = block.place if table is None else None
        return table, (book.chapter_of(index), block.section, block.page, where, block.ocr)

    for (table, _), group in groupby(wanted, place):
        head = [] if table is None else [" | ".join(tables[table].headers)]
        most_chars = desk.room_chars * 3 // 4 if head else _RUN_CHARS
        run: dict[int, str] = {}
        used = len("".join(head))
        for index in group:
            line = " | ".join(rows[index][1]) if head else book.text(index)
            if run and used + len(line) > most_chars:
                yield _passage(desk, book, run, head)
                run, used = {}, len("".join(head))
            run[index] = line
            used += len(line) + 1
        yield _passage(desk, book, run, head)


def _passage(desk: Desk, book: Book, run: dict[int, str], head: list[str]) -> Passage:
    grid = "\n".join([*head, *run.values()]) if head else ""
    return Passage.of_texts(book, ((index, book.text(index)) for index in run), grid)


def _sections(book: Book, heading: str, chapter: int) -> list[range]:
    """All that fit the heading equally well, with their subsections. Those in `chapter` lead."""
    spans: dict[tuple[str, ...], list[range]] = {}
    chapters = [(book.indexes(n), (book.outline.headings[n],)) for n in _chapters(book)]
    for indexes, path in [*book.sections(), *chapters]:
        for depth in range(1, len(path) + 1) if indexes and all(path) else ():
            own = spans.setdefault(path[:depth], [indexes])
            if own[-1].stop == indexes.start:
                own[-1] = range(own[-1].start, indexes.stop)
            elif not any(indexes.start in each for each in own):
                own.append(indexes)
    *above, last = map(_plain, heading.replace(">", "›").split("›"))
    context = _plain(f"{book.file} {book.outline.title}")
    within = [p for p in spans if all(each in context + _plain(" ".join(p)) for each in above)]
    paths = [p for p in within if _plain(p[-1]) in (last, _plain(heading))] or [
        p for p in within if last.strip() and last[:-1] in _plain(p[-1])
    ]
    if not paths:
        names = list(dict.fromkeys(shortened(path[-1], _HEADING_CHARS) for path in spans))
        close = get_close_matches(heading[:_HEADING_CHARS], names, _HEADINGS_NAMED, 0)
        remedy = f"the closest are: {'; '.join(close)}" if close else "it has none, so use grep"
        raise CallError(f"{book.file} has no such heading; {remedy}.")
    starts = {span.start: span for path in paths[::-1] for span in spans[path]}
    return sorted(starts.values(), key=lambda s: (book.chapter_of(s.start) != chapter, s.start))


def _size(book: Book) -> int:
    return book.outline.chapter_starts[-1]


def _chapters(book: Book) -> range:
    return range(book.chapter_count + 1)


def _plain(text: str) -> str:
    return f" {' '.join(words(text.replace('_', ' ')))} "


def _position(book: Book, index: int) -> str:
    chapter = book.chapter_of(index)
    return f"chapter {chapter}, start {index - book.indexes(chapter).start + 1}"

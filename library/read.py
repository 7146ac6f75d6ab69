"""A bounded run of paragraphs from a location."""

from library.book import Book
from library.errors import LocationError
from library.records import Paragraph, Position, Reading

MAX_PARAGRAPHS = 30
MAX_CHARS = 12_000


def read_from(book: Book, position: Position, count: int, max_chars: int) -> Reading:
    """Whole paragraphs, unless the first is by itself longer than `max_chars`."""
    _check(book, position)
    if count < 1 or max_chars < 1:
        raise LocationError(f"Ask for 1 to {MAX_PARAGRAPHS} paragraphs, and at least 1 character.")
    chapter, start, offset = position.chapter, position.start, position.offset
    indexes = book.indexes(chapter)[start - 1 :][: min(count, MAX_PARAGRAPHS)]
    paragraphs: list[Paragraph] = []
    room = min(max_chars, MAX_CHARS)
    following = None
    for number, index in enumerate(indexes, start):
        block = book.block(index)
        text = block.text if paragraphs else block.text[offset:]
        if len(text) > room and paragraphs:
            break
        if len(text) > room:
            text = text[: text.rfind(" ", room // 2, room) + 1 or room]
            following = Position(chapter, number, offset + len(text))
        where = (block.line, block.page, block.section, block.place)
        paragraphs.append(Paragraph(number, text, *where, block.ocr, block.kind))
        room = 0 if following else room - len(text)
    following = following or _position_of(book, indexes.start + len(paragraphs))
    title, heading = book.outline.title, book.outline.headings[chapter]
    return Reading(book.id, title, book.file, chapter, heading, tuple(paragraphs), following)


def _position_of(book: Book, index: int) -> Position | None:
    if index >= book.outline.chapter_starts[-1]:
        return None
    chapter = book.chapter_of(index)
    return Position(chapter, index - book.indexes(chapter).start + 1)


def _check(book: Book, position: Position) -> None:
    chapter, start = position.chapter, position.start
    first = 0 if book.indexes(0) else 1
    if not first <= chapter <= book.chapter_count:
        raise LocationError(
            f"{book.id} has no chapter {chapter}; choose from {first} to {book.chapter_count}."
        )
    indexes = book.indexes(chapter)
    if not indexes:
        raise LocationError(f"Chapter {chapter} of {book.id} is only a heading; read the next one.")
    if not 1 <= start <= len(indexes):
        raise LocationError(
            f"Chapter {chapter} of {book.id} has no paragraph {start}; "
            f"choose from 1 to {len(indexes)}."
        )
    length = len(book.block(indexes[start - 1]).text)
    if not 0 <= position.offset < max(length, 1):
        raise LocationError(
            f"That paragraph has no offset {position.offset}; choose from 0 to {length - 1}."
        )

"""The paragraphs around a hit."""

from dataclasses import dataclass

from library.book import Book
from library.read import MAX_CHARS, read_from
from library.records import Hit, Paragraph, Position


@dataclass(frozen=True)
class HitInContext(Hit):
    """Both sides are in reading order, and stay inside the hit's chapter."""

    before: tuple[Paragraph, ...] = ()
    after: tuple[Paragraph, ...] = ()


def in_context(book: Book, hit: Hit, reach: int) -> HitInContext:
    def paragraphs(first: int, last: int) -> tuple[Paragraph, ...]:
        numbers = range(max(first, 1), min(last, len(book.indexes(hit.chapter))) + 1)
        readings = (read_from(book, Position(hit.chapter, n), 1, MAX_CHARS) for n in numbers)
        return tuple(reading.paragraphs[0] for reading in readings)

    end = hit.paragraph + hit.snippet.count("\n")
    before = paragraphs(hit.paragraph - reach, hit.paragraph - 1)
    return HitInContext(**vars(hit), before=before, after=paragraphs(end + 1, end + reach))

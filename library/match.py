"""Find the paragraphs that match a pattern, in file order."""

import re
import time
from bisect import bisect_left
from collections.abc import Iterator, Sequence

import stringzilla

from library.book import Book
from library.errors import PatternError
from library.excerpt import around
from library.fold import fold
from library.pattern import Pattern, compile_pattern
from library.records import Count, Hit, Hits

PATTERN_TIME_S = 2.0
PATTERN_TIME_S_PER_MB = 0.5
_FEW_MATCHES = 500  # beyond these, one pass of `re` beats a Python loop over SIMD finds


def match(
    books: Sequence[Book], source: str, limit: int, skip: int = 0, fixed: bool = False
) -> Hits:
    """How many paragraphs match, and `limit` of them after the first `skip`."""
    pattern = compile_pattern(source, fixed)
    counts: list[Count] = []
    hits: list[Hit] = []
    clock = _Clock()
    try:
        for book, folded in _candidates(books, pattern):
            clock.allow(len(folded))
            offsets = _matching_offsets(folded, pattern, clock)
            headings = _matching_headings(book, pattern, offsets, clock)
            if not (count := len(offsets) + len(headings)):
                continue
            counts.append(Count(book.id, book.outline.title, count))
            if skip < count and len(hits) < limit:
                end = skip + limit - len(hits)
                indexes = sorted([*map(book.index_at, offsets[:end]), *headings])[skip:end]
                hits += (
                    book.hit(i, headings.get(i) or _snippet(book, i, pattern)) for i in indexes
                )
            skip = max(skip - count, 0)
    except (TimeoutError, MemoryError):
        raise PatternError(
            "The pattern takes too long to match; avoid nested repeats such as (a+)+ "
            "and a leading .*, or add a plain word to it."
        ) from None
    return Hits(sum(count.paragraphs for count in counts), tuple(hits), tuple(counts))


def _candidates(books: Sequence[Book], pattern: Pattern) -> Iterator[tuple[Book, bytes]]:
    """The works that may match, and their folded texts. Most of a large folder goes no further."""
    needles = [(needle, needle.decode()) for needle in pattern.needles] or [(b"", "")]
    for book in books:
        # A process that greps once is quicker, and far smaller, if it keeps no text.
        folded = book.folded if book.scanned else book.load("folded")
        book.scanned = True
        for needle, word in needles:
            if stringzilla.find(folded, needle) >= 0 or word in book.outline.folded_headings:
                yield book, folded
                break


class _Clock:
    """The time left to a regular expression: it grows with the text, but cannot be saved up."""

    def __init__(self) -> None:
        self._debt_s = 0.0
        self._deadline = time.monotonic() + PATTERN_TIME_S

    def allow(self, size: int) -> None:
        earned_s = size / 1e6 * PATTERN_TIME_S_PER_MB
        self._deadline = time.monotonic() + PATTERN_TIME_S - self._debt_s + earned_s

    def left_s(self) -> float:
        left_s = self._deadline - time.monotonic()
        self._debt_s = max(PATTERN_TIME_S - left_s, 0.0)
        if left_s <= 0:
            raise TimeoutError
        return min(left_s, PATTERN_TIME_S)


def _matching_offsets(folded: bytes, pattern: Pattern, clock: _Clock) -> list[int]:
    """An offset inside each matching paragraph."""
    if not pattern.expression:
        return list(_holding(folded, pattern.needles[0]))
    if pattern.needles:
        found = (offset for needle in pattern.needles for offset in _holding(folded, needle))
        starts = sorted({folded.rfind(b"\n", 0, offset) + 1 for offset in found})
    else:
        starts = [line.start() for line in re.finditer(rb".+", folded)]
    return [
        start
        for start in starts
        if pattern.span(folded[start : folded.index(b"\n", start)].decode(), clock.left_s())
    ]


def _holding(folded: bytes, needle: bytes) -> Iterator[int]:
    offset = 0
    for _ in range(_FEW_MATCHES):
        offset = stringzilla.find(folded, needle, offset)
        if offset < 0:
            return
        yield offset
        offset = folded.index(b"\n", offset)
    yield from map(re.Match.start, re.compile(re.escape(needle) + b".*").finditer(folded, offset))


def _matching_headings(
    book: Book, pattern: Pattern, offsets: list[int], clock: _Clock
) -> dict[int, str]:
    """A heading stands in for its chapter's first paragraph, if nothing else there matches."""
    headings = book.outline.folded_headings
    if pattern.needles and not any(needle.decode() in headings for needle in pattern.needles):
        return {}
    found = {}
    for chapter, heading in enumerate(headings.split("\n")):
        indexes = book.indexes(chapter)
        if heading and indexes and pattern.span(heading, clock.left_s()):
            start, end = book.folded_span(chapter)
            if bisect_left(offsets, start) == bisect_left(offsets, end):
                found[indexes.start] = book.outline.headings[chapter]
    return found


def _snippet(book: Book, index: int, pattern: Pattern) -> str:
    text = book.block(index).text
    return around(text, *(pattern.span(fold(text), PATTERN_TIME_S) or (0, 0)))

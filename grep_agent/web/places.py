"""The address of a place in a work.

An address goes into the browser's history, which may be synced, so it holds none of the text: a
mark is the length and checksum of the words to highlight, one for each paragraph.
"""

import re
from urllib.parse import urlencode
from zlib import crc32

from grep_agent.records import Citation
from library import Hit
from library.inner import Book

_MARK = re.compile(r"(\d{1,6})-([0-9a-f]{1,8})")
_LONGEST_SEARCH_CHARS = 1_000_000


def address(located: Citation | Hit, words: str) -> str:
    marks = (f"{len(line)}-{_checksum(line):x}" for line in words.split("\n") if words)
    place = {"file": located.file, "chapter": located.chapter, "paragraph": located.paragraph}
    return urlencode(place | {"mark": ".".join(marks)})


def index_of(book: Book, chapter: int, paragraph: int) -> int:
    """The nearest paragraph, as the file may have shrunk since the address was made."""
    indexes = book.indexes(min(max(chapter, 0), book.chapter_count))
    wanted = indexes.start + max(min(paragraph, len(indexes)) - 1, 0)
    return max(min(wanted, book.outline.chapter_starts[-1] - 1), 0)


def marked(book: Book, first: int, marks: str) -> dict[int, str]:
    """The words to highlight, by paragraph index. Any that are no longer there are left out."""
    found = {}
    indexes = range(first, book.outline.chapter_starts[-1])
    for index, (digits, checksum) in zip(indexes, _MARK.findall(marks), strict=False):
        text, length = book.block(index).text[:_LONGEST_SEARCH_CHARS], int(digits)
        wanted = int(checksum, 16)
        runs = (text[start : start + length] for start in range(len(text) - length + 1))
        if words := next((run for run in runs if _checksum(run) == wanted), None):
            found[index] = words
    return found


def _checksum(text: str) -> int:
    return crc32(text.encode(errors="replace"))

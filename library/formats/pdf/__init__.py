"""Reads the text layer of a PDF."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path

from library.chapters import Paragraph
from library.chapters.marks import read_mark
from library.chapters.paragraph import letters_of
from library.formats import gutenberg
from library.formats.outline import Entry, apply_outline
from library.formats.pdf.extract import Bookmark, extract
from library.formats.pdf.layout import to_paragraphs
from library.formats.pdf.running_heads import without_running_heads
from library.formats.pdf.unpacked import check_streams

# What programs write when the author gave no title.
_PLACEHOLDER_TITLE = re.compile(
    r"\(?(untitled|unknown|anonymous|about:blank)\b\W*(document)?\W*\d*$"
    r"|microsoft word - |.*\.(docx?|pdf|dvi|tex|indd|txt)$",
    re.I,
)


def read(path: Path) -> tuple[str, list[Paragraph]]:
    check_streams(path.read_bytes())
    declared, pages, bookmarks = extract(path)
    paragraphs = to_paragraphs(without_running_heads(pages))
    outlined = apply_outline(paragraphs, _entries(paragraphs, bookmarks))
    title, paragraphs = gutenberg.strip_paragraphs(outlined)
    declared = "" if _PLACEHOLDER_TITLE.match(declared) else gutenberg.book_title(declared)
    return title or declared, paragraphs


def _entries(paragraphs: list[Paragraph], bookmarks: list[Bookmark]) -> Iterator[Entry]:
    """A bookmark leads to its own words on its page, or else to the top of the page."""
    pages = [paragraph.page or 0 for paragraph in paragraphs]
    openings = [letters_of(paragraph.text[:200]) for paragraph in paragraphs] if bookmarks else []
    for bookmark in bookmarks:
        start, end = bisect_left(pages, bookmark.page), bisect_left(pages, bookmark.page + 1)
        label = letters_of(bookmark.label)
        matches = (i for i in range(start, end) if _is_same_title(openings[i], label))
        index = next(matches, start)
        above = read_mark(paragraphs[index - 1].text) if index > start else None
        if above and not above.title and above.kind != "part":
            index -= 1
        yield Entry(index, bookmark.level, bookmark.label)


def _is_same_title(printed: str, label: str) -> bool:
    """Either may lack the chapter's number."""
    shorter, longer = sorted((printed, label), key=len)
    if printed and label.startswith(printed):
        return True
    return bool(shorter) and longer.endswith(shorter) and len(longer) - len(shorter) <= 20

"""Reads a PDF: words, then lines, then tables and columns, then paragraphs and headings."""

import re
from pathlib import Path

from library.chapters import Paragraph
from library.formats import gutenberg
from library.formats.pdf.headings import with_headings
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
    from library.formats.pdf.extract import extract  # pictures use this package, but not pdfium

    check_streams(path.read_bytes())
    declared, pages, bookmarks = extract(path)
    outlined = with_headings(to_paragraphs(without_running_heads(pages)), bookmarks)
    title, paragraphs = gutenberg.strip_paragraphs(outlined)
    declared = "" if _PLACEHOLDER_TITLE.match(declared) else gutenberg.book_title(declared)
    return title or declared, paragraphs

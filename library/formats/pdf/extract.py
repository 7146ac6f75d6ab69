"""Opens a PDF with pdfium, and takes its lines, its bookmarks and its title."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing
from functools import cache
from hashlib import sha256
from pathlib import Path

import pypdfium2 as pdfium

from library.chapters.paragraph import letters_of
from library.errors import UnreadableFileError
from library.formats import limits, ocr
from library.formats.lines import one_line
from library.formats.pdf.assemble import BULLETS, to_lines
from library.formats.pdf.forms import with_form_values
from library.formats.pdf.headings import Bookmark
from library.formats.pdf.model import Line, Span
from library.formats.pdf.pieces import read_pieces
from library.formats.pdf.rules import with_rules
from library.formats.pdf.scans import is_scan, recognised

PDFIUM_LOCK = threading.Lock()  # pdfium is not thread-safe, even across documents
_CONTROLS = re.compile("[\0-\x08\x0e-\x1f]")


def extract(path: Path) -> tuple[str, list[list[Line]], list[Bookmark]]:
    with PDFIUM_LOCK, closing(_open(path)) as document:
        limits.check(len(document), limits.MAX_PAGES, "pages")
        if document.get_formtype() == pdfium.raw.FORMTYPE_ACRO_FORM:
            document.init_forms()
        pages: list[list[Line]] = []
        unread: list[tuple[int, str]] = []
        identity = cache(lambda: sha256(path.read_bytes()).hexdigest())
        chars = 0
        for number in range(1, len(document) + 1):
            with closing(document[number - 1]) as page:
                lines = _lines(page, number)
                try:
                    if is_scan(page, lines):
                        lines = max(lines, recognised(page, number, identity()), key=_letters)
                except UnreadableFileError as error:
                    unread.append((number, str(error)))
            pages.append(lines)
            chars += sum(len(line.text) for line in lines)
            limits.check_bytes(chars, limits.MAX_TEXT_BYTES, "of text")
        ocr.report(unread, len(pages))
        if len(unread) == len(pages):
            pages = []  # a scanner's stamps are no text
        return _title(document), pages, list(_bookmarks(document))


def _open(path: Path) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
            raise UnreadableFileError(
                "It is password-protected; save a copy with no password."
            ) from error
        if error.err_code == pdfium.raw.FPDF_ERR_SECURITY:
            raise UnreadableFileError(
                "It is encrypted with DRM; use a copy without DRM."
            ) from error
        raise


def _lines(page: pdfium.PdfPage, number: int) -> list[Line]:
    main, *turned = read_pieces(page) or [[]]
    lines = to_lines(with_form_values(page, with_rules(page, main)), number)
    # Text that runs up a margin or along an axis is an aside, as a footnote is.
    small = min((line.font for line in lines), default=None)
    y = lines[len(lines) // 2].y if lines else 0
    for line in (line for pieces in turned for line in to_lines(pieces, number)):
        font = small._replace(size=small.size / 2) if small else line.font
        lines.append(Line(line.text, number, 0, 0, y, font, (Span(line.text, 0, 0, y),)))
    # A chart may draw its points as thousands of bullets.
    return [line for line in lines if line.text.strip(f"{BULLETS} ")]


def _letters(lines: list[Line]) -> int:
    return sum(len(letters_of(line.text)) for line in lines)


def _title(document: pdfium.PdfDocument) -> str:
    try:
        return one_line(_CONTROLS.sub("", document.get_metadata_value("Title")))
    except UnicodeError:
        return ""


def _bookmarks(document: pdfium.PdfDocument) -> Iterator[Bookmark]:
    for bookmark in document.get_toc():
        destination = bookmark.get_dest()
        index = destination.get_index() if destination else None
        if index is not None:
            label = one_line(_CONTROLS.sub("", bookmark.get_title()))
            yield Bookmark(label, bookmark.level + 1, index + 1)

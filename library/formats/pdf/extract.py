"""Everything that touches pdfium: lines with their places, bookmarks, and the title."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import pypdfium2 as pdfium

from library.chapters.paragraph import letters_of
from library.errors import UnreadableFileError
from library.formats import limits
from library.formats.lines import one_line

_PDFIUM_LOCK = threading.Lock()  # pdfium is not thread-safe, even across documents
# pdfium writes one of these in place of a hyphen and the line break after it.
_HYPHEN_MARKS = "\x02\ufffe"
_LINE = re.compile(rf"[^\s{_HYPHEN_MARKS}][^\r\n{_HYPHEN_MARKS}]*[{_HYPHEN_MARKS}]?")
_CONTROLS = re.compile("[\0-\x08\x0e-\x1f]")
_MAX_STAMP_CHARS = 100


class Line(NamedTuple):
    """A printed line. Lengths are in points, and `y` grows towards the top of the page."""

    text: str
    page: int
    left: float
    right: float
    y: float
    size: float


class Bookmark(NamedTuple):
    label: str
    level: int
    page: int


def extract(path: Path) -> tuple[str, list[list[Line]], list[Bookmark]]:
    with _PDFIUM_LOCK, closing(_open(path)) as document:
        limits.check(len(document), limits.MAX_PAGES, "pages")
        pages: list[list[Line]] = []
        pictures = chars = 0
        for number in range(1, len(document) + 1):
            with closing(document[number - 1]) as page:
                pages.append(list(_lines(page.get_textpage(), number)))
                page_chars = sum(len(line.text) for line in pages[-1])
                pictures += page_chars <= _MAX_STAMP_CHARS and _has_image(page)
            chars += page_chars
            limits.check_bytes(chars, limits.MAX_TEXT_BYTES, "of text")
        if not chars or (pictures >= 0.9 * len(pages) and _is_only_stamped(pages)):
            raise UnreadableFileError(
                "It has no text layer, as in a scan; run OCR on it, for example with ocrmypdf."
            )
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


def _lines(text_page: pdfium.PdfTextPage, number: int) -> Iterator[Line]:
    text = text_page.get_text_range(errors="replace")
    offset = position = 0
    for match in _LINE.finditer(text):
        printed = match[0].rstrip()
        offset += _utf16_length(text[position : match.start()])
        position = match.start()
        first = _char_index(text_page, offset)
        last = _char_index(text_page, offset + _utf16_length(printed) - 1)
        left, bottom, _, top = text_page.get_charbox(first, loose=True)
        _, last_bottom, right, last_top = text_page.get_charbox(last, loose=True)
        # A drop capital or a note's mark may stand at either end, so the middle sets the size.
        _, y, _, middle_top = text_page.get_charbox((first + last) // 2, loose=True)
        if middle_top - y < 1:
            y, middle_top = max((bottom, top), (last_bottom, last_top), key=lambda b: b[1] - b[0])
        if printed[-1] in _HYPHEN_MARKS:
            printed = printed[:-1] + "-"
        if printed := one_line(_CONTROLS.sub("", printed)):
            yield Line(printed, number, left, right, y, middle_top - y)


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _char_index(text_page: pdfium.PdfTextPage, text_index: int) -> int:
    return max(0, int(pdfium.raw.FPDFText_GetCharIndexFromTextIndex(text_page, text_index)))


def _has_image(page: pdfium.PdfPage) -> bool:
    return any(True for _ in page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_IMAGE]))


def _is_only_stamped(pages: list[list[Line]]) -> bool:
    """Scanners add a line of their own, or a page number, to each picture."""
    stamps = {re.sub(r"\d", "", letters_of(line.text)) for page in pages for line in page}
    return sum(map(len, stamps)) <= 30 * min(len(pages), 3)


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

"""A PDF's real page as a picture, and where on it some words are."""

import contextlib
import ctypes
import struct
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import pypdfium2 as pdfium

from grep_agent.errors import AgentError
from grep_agent.web.views import Json
from library.inner import fold, pdfium_lock

_LONG_SIDE_PIXELS = 2000
_PAGES_SEARCHED = 3  # a paragraph is known by the page on which it starts
_RUN_LETTERS = 24
_GRID = 10_000
Quotes = Sequence[tuple[str, str]]  # a paragraph, and the words of it to mark


def picture(path: Path, number: int) -> bytes:
    """As PNG."""
    with _opened(path) as document:
        page = document[min(max(number, 1), len(document)) - 1]
        scale = _LONG_SIDE_PIXELS / max(page.get_size())
        three_bytes = pdfium.raw.FPDFBitmap_BGR
        bitmap = page.render(scale, rev_byteorder=True, force_bitmap_format=three_bytes)
        width, height, stride = bitmap.width, bitmap.height, bitmap.stride
        pixels = bytes(bitmap.buffer)
    rows = (pixels[start : start + 3 * width] for start in range(0, height * stride, stride))
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(b"".join(b"\0" + row for row in rows), 1),
        b"IEND",
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )


def layout(path: Path, first: int, wanted: int | None, quotes: Quotes) -> Json:
    """The `wanted` page, or else the one from `first` on that holds the most of the quotes.

    Each box is left, top, width and height, as shares of the page.
    """
    with _opened(path) as document:
        last = len(document)
        near = range(min(first, last), min(first + _PAGES_SEARCHED - 1, last) + 1)
        boxes = {number: _boxes(document[number - 1], quotes) for number in near}
        best = max(boxes, key=lambda number: sum(box[2] for box in boxes[number]))
        number = min(max(wanted or best, 1), last)
        width, height = document[number - 1].get_size()
    return {"page": number, "pages": last, "boxes": boxes.get(number, []), "shape": width / height}


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[pdfium.PdfDocument]:
    try:
        with pdfium_lock(), contextlib.closing(pdfium.PdfDocument(path)) as document:
            document.init_forms()  # or filled-in fields are left blank
            yield document
    except pdfium.PdfiumError:
        raise AgentError(f"{path.name} has no page to draw; read it as text.") from None


def _boxes(page: pdfium.PdfPage, quotes: Quotes) -> list[list[float]]:
    """Letters alone are compared, as the reader has mended hyphens, spaces and ligatures."""
    text = page.get_textpage()
    chars = (chr(pdfium.raw.FPDFText_GetUnicode(text, i)) for i in range(text.count_chars()))
    letters = [_letters(char) for char in chars]
    owners = [index for index, folded in enumerate(letters) for _ in folded]
    printed, boxes = "".join(letters), []
    for paragraph, quote in quotes:
        opening = max(printed.find(_letters(paragraph)[:_RUN_LETTERS]), 0)
        for start, end in _runs(printed, _letters(quote), opening):
            count = text.count_rects(owners[start], owners[end - 1] - owners[start] + 1)
            boxes += [_as_shares(page, text.get_rect(number)) for number in range(count)]
    return boxes


def _runs(printed: str, quote: str, opening: int) -> Iterator[tuple[int, int]]:
    """Where the quote is: whole, or in long runs if a page break or a footnote cuts it.

    The same words may stand higher on the page, so the search starts at the paragraph's `opening`.
    """
    shortest, start = min(len(quote), _RUN_LETTERS), 0
    while quote and start + shortest <= len(quote):
        end = start + shortest
        if quote[start:end] not in printed:
            start += 1
            continue
        while end < len(quote) and quote[start : end + 1] in printed:
            end += 1
        run = quote[start:end]
        found = max(printed.find(run, opening), printed.index(run))
        yield found, found + end - start
        start = end


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))


def _as_shares(page: pdfium.PdfPage, box: Sequence[float]) -> list[float]:
    """pdfium allows for the page's rotation and cropping."""
    xs, ys = [], []
    for corner in (box[:2], box[2:]):
        x, y = ctypes.c_int(), ctypes.c_int()
        pdfium.raw.FPDF_PageToDevice(page, 0, 0, _GRID, _GRID, 0, *corner, x, y)
        xs.append(x.value / _GRID)
        ys.append(y.value / _GRID)
    return [min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)]

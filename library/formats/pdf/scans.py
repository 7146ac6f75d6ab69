"""Finds the pages that are pictures of text, and has OCR read them."""

from typing import TYPE_CHECKING, cast

import pypdfium2 as pdfium

from library.formats import ocr
from library.formats.ocr.page import lines_of
from library.formats.pdf.model import Line

if TYPE_CHECKING:
    from PIL.Image import Image

_MARGIN = 0.12  # of the page's height; scanners, courts and signing services stamp there
_MAX_BODY_CHARS = 40
_MAX_STAMP_CHARS = 400
_MIN_COVER = 0.2
_MIN_OUTLINES = 200  # some printer drivers draw each letter as a shape


def is_scan(page: pdfium.PdfPage, lines: list[Line]) -> bool:
    if sum(len(line.text) for line in lines) > _MAX_STAMP_CHARS:
        return False
    width, height = page.get_size()
    body = [line for line in lines if _MARGIN < line.y / height < 1 - _MARGIN]
    if sum(len(line.text) for line in body) > _MAX_BODY_CHARS or any(x.font.ocr for x in body):
        return False
    drawn = list(page.get_objects())
    bounds = [part.get_bounds() for part in drawn if part.type == pdfium.raw.FPDF_PAGEOBJ_IMAGE]
    if not lines:
        return bool(bounds) or len(drawn) > _MIN_OUTLINES
    cover = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(cover > _MIN_COVER * width * height)


def recognised(page: pdfium.PdfPage, number: int, file_identity: str) -> list[Line]:
    def picture() -> "Image":
        bitmap = page.render(scale=ocr.MAX_SIDE / max(page.get_size()))
        return cast("Image", bitmap.to_pil().convert("RGB"))

    return lines_of(ocr.recognise(f"{file_identity} {number}", picture), number)

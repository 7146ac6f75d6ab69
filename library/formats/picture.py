"""Reads a picture of text with OCR. A TIFF file may hold many pages."""

import hashlib
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from library.chapters import Paragraph
from library.errors import UnreadableFileError
from library.formats import limits, ocr, unread
from library.formats.ocr.page import lines_of
from library.formats.pdf.layout import to_paragraphs

if TYPE_CHECKING:
    from PIL.Image import Image

_KINDS = ("PNG", "JPEG", "TIFF", "WEBP", "GIF", "BMP")
_ICON_SIDE = 100  # pixels


def read(path: Path) -> tuple[str, list[Paragraph]]:
    if not ocr.is_installed():
        raise UnreadableFileError(f"It is an image; {ocr.MISSING}")
    pages, reasons = [], []
    with _open(path) as image:
        count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
        limits.check(count, limits.MAX_PAGES, "pages")
        identity = _identity(path)
        for index in range(count if max(image.size) > _ICON_SIDE else 0):
            try:
                boxes = ocr.recognise(f"{identity} {index}", partial(_upright, image, index))
                pages.append(lines_of(boxes, index + 1))
            except UnreadableFileError as error:
                if count == 1:
                    raise UnreadableFileError(f"It is an image; {error}") from error
                reasons.append((index + 1, str(error)))
    ocr.report(reasons, count)
    if not any(pages) and not reasons:
        raise UnreadableFileError("It is an image in which OCR finds no text.")
    return "", [p if count > 1 else p._replace(page=None) for p, _ in to_paragraphs(pages)]


def _open(path: Path) -> "Image":
    import warnings

    from PIL import Image

    try:
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
            return Image.open(path, formats=_KINDS)
    except (Image.DecompressionBombWarning, Image.DecompressionBombError) as error:
        raise UnreadableFileError(
            f"It is over the limit of {Image.MAX_IMAGE_PIXELS:,} pixels; save a smaller copy."
        ) from error


def _identity(path: Path) -> str:
    """A folder of photographs is too large to read through, but an attachment has no path."""
    if unread.current().depth:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    status = path.stat()
    return f"{path.resolve()} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _upright(image: "Image", index: int) -> "Image":
    from PIL import Image, ImageOps

    image.seek(index)
    turned = ImageOps.exif_transpose(image).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", turned.size, "white"), turned).convert("RGB")

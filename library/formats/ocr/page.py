"""Sets what OCR found as a printed page, so that it has columns and tables as a PDF does."""

from statistics import median

from library.formats.ocr import Box
from library.formats.pdf.assemble import to_lines
from library.formats.pdf.model import Font, Line, Piece

_FONT = Font(10.0, ocr=True)
_BOX_HEIGHT = 13.0  # around type of that size


def lines_of(boxes: list[Box], page: int) -> list[Line]:
    if not boxes:
        return []
    height = median(box.height for box in boxes)
    rows: list[list[Box]] = []
    for box in sorted(boxes, key=lambda box: box.y):
        if not rows or box.y - rows[-1][0].y > height / 2:
            rows.append([])
        rows[-1].append(box)
    scale = _BOX_HEIGHT / height
    pieces = [
        Piece(box.text, box.left * scale + 2, box.right * scale - 2, -row[0].y * scale, _FONT)
        for row in rows
        for box in sorted(row, key=lambda box: box.left)
    ]
    return to_lines(pieces, page)

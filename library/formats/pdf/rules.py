"""What drawn lines say about words: that they are struck out, or in different cells."""

import ctypes
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from library.formats.pdf.model import Piece

_THIN = 2.5  # points
_MAX_SHAPES = 2000  # a page with more is a drawing


class _Shape(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float


def with_rules(page: pdfium.PdfPage, pieces: list[Piece]) -> list[Piece]:
    shapes = list(_shapes(page))
    if not 0 < len(shapes) <= _MAX_SHAPES:
        return pieces
    struck = set(_struck(pieces, [s for s in shapes if s.top - s.bottom < _THIN]))
    pieces = [piece for piece in pieces if piece not in struck]
    walls = [shape for shape in shapes if shape.top - shape.bottom > 2 * _THIN]
    return pieces[:1] + [
        piece._replace(walled=True) if _has_wall(last, piece, walls) else piece
        for last, piece in pairwise(pieces)
    ]


def _shapes(page: pdfium.PdfPage) -> Iterator[_Shape]:
    edges = [ctypes.c_float() for _ in range(4)]
    for index in range(raw.FPDFPage_CountObjects(page.raw)):
        drawn = raw.FPDFPage_GetObject(page.raw, index)
        is_path = raw.FPDFPageObj_GetType(drawn) == raw.FPDF_PAGEOBJ_PATH
        if is_path and raw.FPDFPageObj_GetBounds(drawn, *edges):
            yield _Shape(*(edge.value for edge in edges))


def _struck(pieces: list[Piece], strokes: list[_Shape]) -> Iterator[Piece]:
    """A stroke through the middle of words, which starts and ends where they do."""
    by_height = sorted(pieces, key=lambda piece: piece.y)
    heights = [piece.y for piece in by_height]
    for stroke in strokes:
        y = (stroke.top + stroke.bottom) / 2
        crossed = [
            piece
            for piece in by_height[bisect_left(heights, y - 20) : bisect_left(heights, y)]
            if 0.15 < (y - piece.y) / piece.font.size < 0.5
            and min(piece.right, stroke.right) - max(piece.left, stroke.left)
            > 0.7 * (piece.right - piece.left)
        ]
        if any(len(piece.text) > 1 or piece.text.isdigit() for piece in crossed):
            left, right = min(p.left for p in crossed), max(p.right for p in crossed)
            if max(left - stroke.left, stroke.right - right) < 0.6 * crossed[0].font.size:
                yield from crossed


def _has_wall(last: Piece, piece: Piece, walls: list[_Shape]) -> bool:
    is_narrow = 0.35 < (piece.left - last.right) / piece.font.size < 1
    return is_narrow and any(
        wall.bottom < piece.y < wall.top
        and (last.right < wall.left < piece.left or last.right < wall.right < piece.left)
        for wall in walls
    )

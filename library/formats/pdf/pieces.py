"""Reads the words of a page's text layer, with their places and fonts."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

import pypdfium2 as pdfium
from pypdfium2 import raw

from library.formats.pdf.direction import RIGHT_TO_LEFT, TOKEN
from library.formats.pdf.model import Font, Piece

# pdfium writes one of the first two in place of a hyphen and the line break after it.
_SPELLING = {0x02: "-", 0xFFFE: "-", 0x2010: "-"} | dict.fromkeys([0, 1, *range(3, 32)])
_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?")
_SURROGATE = re.compile("[\ud800-\udfff]")
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi\b|(cm|sf)(ss|s)?bx", re.I)
_FIXED = re.compile(rb"mono(?!type)|courier|consol|menlo|code|typewriter|monl|(cm|sf|tx)tt", re.I)


def read_pieces(page: pdfium.PdfPage) -> list[list[Piece]]:
    """In the order of drawing: a list for each way that text is turned, the commonest first."""
    layer = _Layer(page.get_textpage())
    text = layer.text
    turned: dict[int, list[Piece]] = {}
    for word in (TOKEN if RIGHT_TO_LEFT.search(text) else _WORD).finditer(text):
        for start, end, (font, turn, y) in layer.runs(*word.span()):
            printed = text[start:end].translate(_SPELLING)
            if _SURROGATE.search(printed):
                printed = printed.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            if printed:
                edges = (*layer.edges(start, turn), *layer.edges(end - 1, turn))
                spaced = not start or text[start - 1].isspace()
                piece = Piece(printed, min(edges), max(edges), y, font, spaced)
                turned.setdefault(turn, []).append(piece)
    counts = Counter({turn: len(pieces) for turn, pieces in turned.items()})
    return [turned[turn] for turn, _ in counts.most_common()]


_Style = tuple[Font, int, float]  # with the quarter turns, and the baseline once turned upright


class _Layer:
    """pdfium's calls are slow, so a word is asked only about its ends, and a font only once."""

    def __init__(self, text_page: pdfium.PdfTextPage) -> None:
        self._owner = text_page
        self._page = text_page.raw
        self._box = raw.FS_RECTF()
        self._styles: dict[bytes, _Style] = {}
        self.text: str = text_page.get_text_range(errors="replace")
        if len(self.text) != (count := text_page.count_chars()):
            codes = (raw.FPDFText_GetUnicode(self._page, index) for index in range(count))
            self.text = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)

    def runs(self, start: int, end: int) -> Iterator[tuple[int, int, _Style]]:
        first = self._style(start)
        if end - start == 1 or first is self._style(end - 1):
            yield start, end, first
            return
        for style, run in groupby(range(start, end), self._style):
            indexes = list(run)
            yield indexes[0], indexes[-1] + 1, style

    def edges(self, index: int, turn: int) -> tuple[float, float]:
        box = self._box
        raw.FPDFText_GetLooseCharBox(self._page, index, box)
        low, high = (box.bottom, box.top) if turn % 2 else (box.left, box.right)
        return (low, high) if turn < 2 else (-high, -low)

    def _style(self, index: int) -> _Style:
        drawn = raw.FPDFText_GetTextObject(self._page, index)
        if (style := self._styles.get(key := bytes(drawn))) is None:
            matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
            raw.FPDFText_GetMatrix(self._page, index, matrix)
            raw.FPDFText_GetCharOrigin(self._page, index, x, y)
            turn = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4
            scale = math.sqrt(abs(matrix.a * matrix.d - matrix.b * matrix.c))
            font = self._font(index, scale, raw.FPDFTextObj_GetTextRenderMode(drawn))
            style = self._styles[key] = (font, turn, (y.value, -x.value, -y.value, x.value)[turn])
        return style

    def _font(self, index: int, scale: float, mode: int) -> Font:
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._page, index, name, len(name), None)
        size = abs(raw.FPDFText_GetFontSize(self._page, index)) * scale
        if not 2 < size < 1000:  # a bitmap font states no usable size
            size = 10.0
        bold = mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE or bool(_BOLD.search(name.value))
        fixed = bool(_FIXED.search(name.value.replace(b"nicode", b"")))
        # A scanner hides what it recognised behind the picture.
        return Font(round(size, 1), bold, fixed, ocr=mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE)

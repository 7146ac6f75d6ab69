"""What is printed on a page. Lengths are in points, and `y`, a baseline, grows towards the top."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

LARGER = 1.15  # type sizes closer than this look the same


class Font(NamedTuple):
    size: float
    bold: bool = False
    fixed: bool = False  # every letter is as wide as the next
    ocr: bool = False  # recognised in a picture, so the size is a rough one


class Piece(NamedTuple):
    """A word, or the part of one that is in one font."""

    text: str
    left: float
    right: float
    y: float
    font: Font
    spaced: bool = True  # white space comes before it
    walled: bool = False  # a cell's border comes before it


class Span(NamedTuple):
    """Words with no wide gap between them: a whole line of prose, or a line of one cell."""

    text: str
    left: float
    right: float
    y: float


class Line(NamedTuple):
    text: str
    page: int
    left: float
    right: float
    y: float
    font: Font  # bold or fixed only if all of it is
    spans: tuple[Span, ...]

    @property
    def size(self) -> float:
        return self.font.size

    @classmethod
    def of(cls, spans: Sequence[Span], page: int, font: Font) -> "Line":
        left, right = min(span.left for span in spans), max(span.right for span in spans)
        text = " ".join(span.text for span in spans)
        return cls(text, page, left, right, spans[0].y, font, tuple(spans))


def body_font(lines: Iterable[Line]) -> Font:
    fonts: Counter[Font] = Counter()
    for line in lines:
        fonts[line.font] += len(line.text)
    return max(fonts, key=fonts.__getitem__, default=Font(1.0))

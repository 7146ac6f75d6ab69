"""Joins a page's words into lines, with their exponents, note marks and wide gaps."""

import re
from collections.abc import Iterator
from itertools import groupby

from library.formats import inline
from library.formats.pdf.direction import RIGHT_TO_LEFT, in_reading_order, is_mostly_rtl
from library.formats.pdf.model import LARGER, Font, Line, Piece, Span

BULLETS = "•◦▪■●○‣·➢✓\uf0a7\uf0b7\uf0d8"
_WIDE_GAP = 0.75  # of the type size, as all such figures here
_LEADS = {*BULLETS, *"$€£¥"}  # set off from what they belong to
_MARK = re.compile(r"\d{1,3}([,–-]\d{1,3})*,?|[a-h]")
_WORD_END = re.compile(r"([^\W\d_]{3}|[.,;:!?”’\"»]|\b(1[5-9]|20)\d\d)\)?$")


def to_lines(pieces: list[Piece], page: int) -> list[Line]:
    text = "".join(piece.text for piece in pieces)
    has_rtl = bool(RIGHT_TO_LEFT.search(text))
    rows = list(_on_one_line(pieces, any_order=has_rtl))
    if has_rtl:
        page_is_rtl = is_mostly_rtl(text)
        rows = [in_reading_order(row, page_is_rtl=page_is_rtl) for row in rows]
    mains = [max(row, key=_weight) for row in rows]
    usual = sorted(piece.font.size for piece in pieces)[len(pieces) * 3 // 4] if pieces else 0
    # What the page's footnotes start with: a raised mark, or a number before small type.
    notes = {
        row[0].text.rstrip(".)")
        for row, main in zip(rows, mains, strict=True)
        if len(row) > 2 and (_shift(row[0], main) > 0 or main.font.size * LARGER < usual)
    }
    return [
        Line.of(list(_spans(row, main, notes)), page, _font(row, main))
        for row, main in zip(rows, mains, strict=True)
    ]


def _weight(piece: Piece) -> float:
    """The piece that sets a line's size is neither a drop capital nor an index."""
    return min(len(piece.text), 2) * 100 + piece.font.size + min(len(piece.text), 9) / 100


def _font(row: list[Piece], main: Piece) -> Font:
    worded = [piece.font for piece in row if piece.text not in _LEADS] or [main.font]
    lettered = [p.font for p in row if any(map(str.isalpha, p.text))] if main.font.bold else []
    bold, fixed = all(f.bold for f in lettered or worded), all(f.fixed for f in worded)
    return main.font._replace(bold=bold, fixed=fixed)


def _on_one_line(pieces: list[Piece], *, any_order: bool) -> Iterator[list[Piece]]:
    if not pieces:
        return
    row, anchor = pieces[:1], pieces[0]
    for piece in pieces[1:]:
        if not _follows(piece, row[-1], anchor, any_order):
            yield row
            row = []
        after_initial = len(row) == 1 and len(anchor.text) == 1 and len(piece.text) > 2
        if not row or after_initial or piece.font.size * LARGER > anchor.font.size:
            anchor = piece
        row.append(piece)
    yield row


def _follows(piece: Piece, last: Piece, anchor: Piece, any_order: bool) -> bool:
    """`anchor` is the line's last piece of full size."""
    size, rise = max(piece.font.size, anchor.font.size), abs(piece.y - anchor.y)
    gap = piece.left - last.right
    if -size < gap < _WIDE_GAP * size:
        return rise < 0.8 * size
    return (gap > 0 or any_order) and rise < 0.4 * size


def _shift(piece: Piece, main: Piece) -> int:
    """1 for a superscript, and -1 for a subscript."""
    size = main.font.size
    if piece.font.size * LARGER > size or main.font.ocr:
        return 0
    return (piece.y - main.y > 0.15 * size) - (main.y - piece.y > 0.08 * size)


def _spans(row: list[Piece], main: Piece, notes: set[str]) -> Iterator[Span]:
    start = 0
    for end in range(1, len(row) + 1):
        if end < len(row):
            last, piece = row[end - 1 : end + 1]
            gap = max(piece.left - last.right, last.left - piece.right)
            is_near = gap < _WIDE_GAP * main.font.size and not piece.walled
            if is_near or (end - start == 1 and last.text in _LEADS):
                continue
        pieces, start = row[start:end], end
        left, right = min(p.left for p in pieces), max(p.right for p in pieces)
        yield Span(_text(pieces, main, notes), left, right, main.y)


def _text(pieces: list[Piece], main: Piece, notes: set[str]) -> str:
    text, last = "", pieces[0]
    for shift, group in groupby(pieces, lambda piece: _shift(piece, main)):
        spelled = ""
        for piece in group:
            # pdfium breaks the line at a change of height, with or without a gap.
            touches = piece.y != last.y and abs(piece.left - last.right) < 0.15 * main.font.size
            spelled += f" {piece.text}" if piece.spaced and not touches else piece.text
            last = piece
        run = spelled.lstrip()
        if text and run != spelled and not text.endswith(" "):
            text += " "
        if shift:
            run = _raised(run, text, notes) if shift > 0 else inline.lowered(run, text)
        text += run
    return text.strip()


def _raised(text: str, before: str, notes: set[str]) -> str:
    is_power = before.endswith("10") and not before[-3:-2].isdigit()
    is_called = text in notes and not is_power and inline.raised(text, before) not in "²³"
    if _MARK.fullmatch(text) and (not before or is_called or _WORD_END.search(before[-8:])):
        return inline.note_mark(text.rstrip(",")) + ("" if before else " ")
    return inline.raised(text, before)

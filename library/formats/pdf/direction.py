"""Puts a line that has Hebrew or Arabic in it into reading order, from where its words stand."""

import re
import unicodedata
from itertools import groupby, pairwise

from library.formats.pdf.model import Piece

_LETTERS = (
    "\u0590-\u060b\u0610-\u061a\u0620-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
)
RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}]")
_OTHER = rf"[^\W{_LETTERS}]"
# What runs one way: a word of either direction, a number with its signs, or a lone mark.
TOKEN = re.compile(rf"[{_LETTERS}]+|{_OTHER}+(?:[-.,:/@'’]+{_OTHER}+)*|\S")
_PRESENTATION_FORMS = re.compile("[\ufb1d-\ufdff\ufe70-\ufefc]+")
_OPENING, _CLOSING = str.maketrans(")]", "(["), str.maketrans("([", ")]")
_SPACE = 0.12  # of the type size


def in_reading_order(pieces: list[Piece], *, page_is_rtl: bool) -> list[Piece]:
    seen = sorted(pieces, key=lambda piece: piece.left + piece.right)
    gaps = [b.left - a.right > _SPACE * b.font.size for a, b in pairwise(seen)]
    ways = _directions(seen, page_is_rtl)
    runs = [list(run) for _, run in groupby(range(len(seen)), ways.__getitem__)]
    runs = [run[::-1] if ways[run[0]] else run for run in runs]
    order = [index for run in (runs[::-1] if page_is_rtl else runs) for index in run]
    # Where the direction turns, the space is the one between the two runs.
    spaces = [True]
    for before, index in pairwise(order):
        edge = max(before, index) - 1 if abs(before - index) == 1 else _border(ways, before, index)
        spaces.append(gaps[edge])
    ordered = []
    for index, spaced, space_after in zip(order, spaces, [*spaces[1:], True], strict=True):
        text = _PRESENTATION_FORMS.sub(_plain_letters, seen[index].text)
        if ways[index] and spaced != space_after:  # writers disagree on whether to mirror these
            text = text.translate(_OPENING if spaced else _CLOSING)
        ordered.append(seen[index]._replace(text=text, spaced=spaced))
    return ordered


def is_mostly_rtl(text: str) -> bool:
    return 2 * len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))


def _plain_letters(shaped: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", shaped[0])


def _border(ways: list[bool], one: int, other: int) -> int:
    return next(i for i in range(min(one, other), max(one, other)) if ways[i] != ways[i + 1])


def _directions(seen: list[Piece], page_is_rtl: bool) -> list[bool]:
    """True for right to left. Marks and numbers go with their neighbours, or with the page."""
    strong = [
        bool(RIGHT_TO_LEFT.search(p.text)) if any(map(str.isalpha, p.text)) else None for p in seen
    ]
    ways: list[bool] = []
    for way, run in groupby(range(len(seen)), strong.__getitem__):
        indexes = list(run)
        left = ways[-1] if ways else page_is_rtl
        right = strong[indexes[-1] + 1] if indexes[-1] + 1 < len(seen) else page_is_rtl
        between = left if left == right else page_is_rtl
        # A number belongs to the Latin name before it, as in "Windows 11".
        named = not left and seen[indexes[0]].text[0].isdigit()
        ways += [
            way if way is not None else between and not (named and i == indexes[0]) for i in indexes
        ]
    return ways

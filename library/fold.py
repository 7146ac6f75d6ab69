"""Fold away case, accents and typography, so that what a person types finds what is printed."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable

# unidecode spells these in ways that nobody types. The underscore marks italics in plain text.
_BY_HAND = {
    "«": '"',
    "»": '"',
    "‹": "'",
    "›": "'",
    "ʼ": "'",
    "´": "'",
    "_": "",
    "ـ": "",
    "\n": "\n",
}
# Accents, Hebrew and Arabic vowel points, and variation selectors. The marks of Indic scripts,
# Thai and kana are left alone: they spell other words.
_OPTIONAL_MARKS = re.compile(
    "[\u0300-\u036f\u0483-\u0487\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0610-\u061a"
    "\u064b-\u065f\u0670\u1ab0-\u1aff\u1dc0-\u1dff\ufe00-\ufe0f\ufe20-\ufe2f]"
)
_REPEATED_SPACES = re.compile("  +")
# Ends before a plain letter or an ideograph, where folding does not depend on what came before.
_STRETCH = re.compile(r".{1,64}.*?(?=[a-zа-я一-鿿]|\Z)", re.DOTALL)


def _fold_character(character: str) -> str:
    if character in _BY_HAND:
        return _BY_HAND[character]
    if character.isspace():
        return " "
    if unicodedata.category(character) in ("Cf", "Cs"):  # soft hyphen, zero-width space...
        return ""
    apart = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    bare = unicodedata.normalize("NFC", _OPTIONAL_MARKS.sub("", apart))
    return "".join(map(_typed_form, bare))


def _typed_form(character: str) -> str:
    """Latin letters and punctuation become ASCII. Other scripts keep their own letters."""
    if character.isascii() or character in _BY_HAND:
        return _BY_HAND.get(character, character)
    category = unicodedata.category(character)
    if category == "Nd":
        return str(unicodedata.digit(character))
    is_latin = category[0] == "L" and unicodedata.name(character, "").startswith("LATIN")
    if is_latin or category in ("Pd", "Pi", "Pf") or character in "„‚′″−⁄":
        from unidecode import unidecode

        return unidecode(character).lower() or character
    return character


class _Table(dict[int, str]):
    def __missing__(self, code: int) -> str:
        self[code] = _fold_character(chr(code))
        return self[code]


_TABLE = _Table()


def fold(text: str) -> str:
    """The form in which texts and patterns are compared. Line breaks are kept."""
    return _REPEATED_SPACES.sub(" ", unicodedata.normalize("NFC", text).translate(_TABLE))


def unfold_span(text: str, start: int, end: int) -> tuple[int, int]:
    """The span of `text` that gave `fold(text)[start:end]`."""
    first = _unfold(text, start, bisect_right) - 1
    last = min(_unfold(text, end, bisect_left), len(text))
    while last < len(text) and unicodedata.combining(text[last]):
        last += 1
    return first, max(first, last)


def _unfold(text: str, offset: int, bisect: Callable[..., int]) -> int:
    """Step over whole stretches, then bisect one: a paragraph may be megabytes long."""
    base = 0
    for stretch in _STRETCH.finditer(text):
        piece, base = stretch[0], stretch.start()
        length = len(fold(piece))
        if length > offset or stretch.end() == len(text):
            lengths = range(len(piece) + 1)
            return base + bisect(lengths, offset, key=lambda size: len(fold(piece[:size])))
        offset -= length
    return bisect([0], offset)

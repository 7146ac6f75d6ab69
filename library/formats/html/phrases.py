"""The text of the paragraph being read, and the tags that rewrite a stretch of it."""

import re
from collections.abc import Callable, Mapping
from functools import partial

from library.formats import inline
from library.formats.html.looks import Look

Closer = Callable[[], object]

_TERM = "\x01"  # closes each child of a formula's element
_MAX_MARK_CHARS = 12
_MAX_REWRITTEN_PIECES = 200  # which bounds the cost of tags nested in their thousands
_MARK = re.compile(r"\W{0,2}(?:\w{1,3}|note \d+)?\W{0,3}")
_FORMULAS: dict[str, Callable[[str, str, str], str]] = {
    "mfrac": lambda top, bottom, _: inline.over(top, bottom),
    "msup": lambda base, power, _: base + inline.up(power),
    "msub": lambda base, index, _: base + inline.down(index),
    "msubsup": lambda base, index, power: base + inline.down(index) + inline.up(power),
}


class Phrases:
    def __init__(self) -> None:
        self.pieces: list[str] = []
        self._leads_inside = False  # whether the last link points into the page, as a note's does

    def take(self) -> str:
        text, self.pieces = "".join(self.pieces), []
        return inline.settled(text.replace(_TERM, ""))

    def open(self, tag: str, attributes: Mapping[str, str], look: Look) -> Closer | None:
        """What to call where the tag ends, if it has a meaning."""
        if look == "note":
            return self._rewriting(_as_note)
        if look == "raised":
            self._leads_inside = False
            return self._rewriting(lambda t: _as_note(t) if self._leads_inside else inline.up(t))
        if look == "lowered":
            return self._rewriting(inline.down)
        if tag == "a" and (address := attributes.get("href")):
            self._leads_inside = "#" in address and ":" not in address
            if self._leads_inside:
                return self._rewriting(lambda t: _as_note(t) if inline.is_up(t) else t)
            return self._rewriting(lambda words: inline.linked(words, address))
        if tag in _FORMULAS:
            return self._rewriting(partial(_formula, tag))
        return self._rewriting("√({})".format) if tag == "msqrt" else None

    def end_child(self, parent: str) -> None:
        if parent in _FORMULAS:
            self.pieces.append(_TERM)

    def _rewriting(self, rewrite: Callable[[str], str]) -> Closer:
        pieces, start = self.pieces, len(self.pieces)

        def close() -> None:
            if pieces is self.pieces and 0 < len(pieces) - start < _MAX_REWRITTEN_PIECES:
                text = "".join(pieces[start:])
                if len(text) <= inline.MAX_PHRASE_CHARS:
                    pieces[start:] = [rewrite(text)]

        return close


def _as_note(text: str) -> str:
    mark = inline.level(text).strip()
    is_mark = 0 < len(mark) <= _MAX_MARK_CHARS and _MARK.fullmatch(mark) and "[^" not in mark
    return inline.note_mark(mark) if is_mark else text


def _formula(tag: str, text: str) -> str:
    first, second, third, *_ = (inline.settled(t).strip() for t in (text + _TERM * 2).split(_TERM))
    return _FORMULAS[tag](first, second, third)

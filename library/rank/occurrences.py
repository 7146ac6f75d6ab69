"""Find where a term stands in a work's folded text, and which headings have it."""

from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import stringzilla
from numpy.typing import NDArray

from library.book import Book
from library.fold import fold
from library.rank.terms import Term, searchable

_ASCII_WORD = np.array([code < 128 and chr(code).isalnum() for code in range(256)])
_ANY_WORD = _ASCII_WORD | (np.arange(256) >= 128)

Offsets = NDArray[np.int64]


def occurrences_of(book: Book, term: Term) -> Offsets:
    folded, stem = book.folded, term.stem.encode()
    found: list[int] = []
    offset = stringzilla.find(folded, stem)
    while offset >= 0:
        found.append(offset)
        offset = stringzilla.find(folded, stem, offset + 1)
    offsets = np.array(found, np.int64)
    if term.inner == term.stem or not found:
        return offsets
    text = np.frombuffer(folded, np.uint8)
    in_word = _ASCII_WORD if stem.isascii() else _ANY_WORD
    is_word: NDArray[np.bool_] = ~in_word[text[offsets - 1]]  # at 0, the closing line break
    if term.is_whole:
        ends = offsets + len(stem)
        is_word &= ~in_word[text[ends + (text[ends] == ord("s"))]]
    if not is_word.all():
        is_word[~is_word] = _inside_words(book, term, offsets[~is_word].tolist())
    return np.extract(is_word, offsets)


def _inside_words(book: Book, term: Term, offsets: list[int]) -> list[bool]:
    """Folding hides the joints of snake_case and camelCase, so the real text must show them."""
    inner = term.inner.encode() if term.inner else None
    joined: dict[int, bool] = {}

    def is_in_a_name(offset: int) -> bool:
        if (index := book.index_at(offset)) not in joined:
            joined[index] = bool(term.expression.search(searchable(book.text(index))))
        return joined[index]

    has_names = _has_joint(book, term.stem)
    return [
        bool(inner and book.folded.startswith(inner, at)) or (has_names and is_in_a_name(at))
        for at in offsets
    ]


def _has_joint(book: Book, stem: str) -> bool:
    if not stem.isascii():
        return False
    text = book._text
    for form in (stem, stem.upper()):
        if stringzilla.contains(text, f"_{form}".encode()) or (
            len(stem) < 4 and stringzilla.contains(text, f"{form}_".encode())
        ):
            return True
    capital, offset = stem.capitalize().encode(), 0
    while (offset := stringzilla.find(text, capital, offset + 1)) > 0:
        if text[offset - 1 : offset].isalpha():
            return True
    return False


@dataclass(frozen=True)
class Sections:
    """Where each run of paragraphs under the same headings starts, and those, one run a line."""

    starts: Offsets
    headings: str

    def naming(self, terms: Sequence[Term]) -> NDArray[np.bool_]:
        matches = np.zeros((len(terms), len(self.starts)), bool)
        for row, term in enumerate(terms):
            if term.stem in self.headings:
                for column, line in enumerate(self.headings.split("\n")):
                    matches[row, column] = term.stem in line and bool(term.expression.search(line))
        return matches


_SECTIONS: WeakKeyDictionary[Book, Sections] = WeakKeyDictionary()


def sections_of(book: Book) -> Sections:
    if book not in _SECTIONS:
        runs = list(book.sections())
        starts = np.array([book.folded_starts[indexes.start] for indexes, _ in runs], np.int64)
        lines = (subheadings(book, headings) for _, headings in runs)
        _SECTIONS[book] = Sections(starts, fold("\n".join(lines).replace("_", " ")))
    return _SECTIONS[book]


def section_size(book: Book, offset: int) -> int:
    starts = sections_of(book).starts
    after = int(starts.searchsorted(offset, "right"))
    return int((starts[after] if after < len(starts) else len(book.folded)) - starts[after - 1])


def subheadings(book: Book, headings: Sequence[str]) -> str:
    """Without the work's title, which is counted for the whole work."""
    return " / ".join(heading for heading in headings if heading != book.outline.title)

"""Follows the headings that stand above each paragraph."""

import re
from collections.abc import Iterable
from itertools import chain, pairwise

from library.chapters.paragraph import NO_SECTION, Paragraph
from library.chapters.unnumbered import looks_like_title
from library.chapters.vocabulary import is_apparatus
from library.document import MAX_HEADING_CHARS, MAX_SECTION_DEPTH, Block, label

_CLAUSE = re.compile(r"(\d{1,2}(?:\.\d{1,2}){0,5})[.)]? +(?=\D)")
_END = Paragraph("")

_Number = tuple[int, ...]


class Trail:
    """The open headings, as the paragraphs go by in order."""

    def __init__(self, top: str) -> None:
        self._open: list[tuple[float, str]] = [(-1, label(top, MAX_HEADING_CHARS))] if top else []
        # Below them, those that only their looks or their clause numbers show to be headings.
        self._minor: list[tuple[_Number, str]] = []
        self._section = self._titles()

    def open_chapter(self, title: str, level: int) -> None:
        """A chapter found in the text has no rank: it follows the last such one, or comes below."""
        unranked = (rank for rank, _ in self._open if rank % 1)
        deepest = self._open[-1][0] if self._open else 0
        self._enter(title, level or next(unranked, deepest + 0.5))

    def blocks(self, paragraphs: Iterable[Paragraph]) -> tuple[Block, ...]:
        blocks = []
        for paragraph, following in pairwise(chain(paragraphs, [_END])):
            minor = None
            if paragraph.level:
                self._enter("", paragraph.level)
            elif paragraph.is_bold or paragraph.text[:1].isdecimal():
                minor = self._leave_minor(paragraph, following)
            if paragraph.printed:
                own = paragraph.section
                blocks.append(paragraph.block(self._titles(own) if own else self._section))
            if paragraph.level and not is_apparatus(paragraph.text):
                self._enter(paragraph.text, paragraph.level)
            elif minor is not None:
                self._minor.append((minor, paragraph.text.rstrip("=- ")))
                self._section = self._titles()
        return tuple(blocks)

    def _enter(self, title: str, rank: float) -> None:
        self._open = [entry for entry in self._open if entry[0] < rank]
        self._minor = []
        if title:
            self._open.append((rank, label(title, MAX_HEADING_CHARS)))
        self._section = self._titles()

    def _leave_minor(self, paragraph: Paragraph, following: Paragraph) -> _Number | None:
        """Closes those that end here. If the paragraph is one itself, gives its number."""
        if paragraph.kind in ("row", "code"):
            return None
        number, words = _clause(paragraph.text)
        if not number:
            is_heading = paragraph.is_bold and paragraph.kind != "item" and not following.is_bold
        else:
            has_parts = _clause(following.text)[0][:-1] == number
            is_heading = paragraph.is_bold or has_parts or len(number) > 1
        is_heading = is_heading and _is_title(words)
        if self._minor and (number or is_heading):
            self._minor = [
                (above, title)
                for above, title in self._minor
                if (above and number[:-1][: len(above)] == above)
                or (not is_heading and (not above or number <= above))
            ]
            self._section = self._titles()
        return number if is_heading else None

    def _titles(self, own: tuple[str, ...] = ()) -> tuple[str, ...]:
        if own == NO_SECTION:
            return ()
        above = (title for _, title in chain(self._open, self._minor))
        below = (label(title, MAX_HEADING_CHARS) for title in own if title)
        return tuple(dict.fromkeys(chain(above, below)))[-MAX_SECTION_DEPTH:]


def _clause(text: str) -> tuple[_Number, str]:
    """`2.1 Notice` gives (2, 1) and its words."""
    match = _CLAUSE.match(text)
    return (tuple(map(int, match[1].split("."))), text[match.end() :]) if match else ((), text)


def _is_title(words: str) -> bool:
    return looks_like_title(words.rstrip("=-: ")) and ": " not in words

"""Follows the headings that stand above each paragraph."""

from collections.abc import Iterable

from library.chapters.paragraph import Paragraph
from library.chapters.vocabulary import is_apparatus
from library.document import MAX_HEADING_CHARS, MAX_SECTION_DEPTH, Block, label


class Trail:
    """The open headings, as the paragraphs go by in order."""

    def __init__(self, top: str) -> None:
        self._open: list[tuple[float, str]] = [(-1, label(top, MAX_HEADING_CHARS))] if top else []
        self._section = self._titles()

    def open_chapter(self, title: str, level: int) -> None:
        """A chapter found in the text has no rank: it follows the last such one, or comes below."""
        unranked = (rank for rank, _ in self._open if rank % 1)
        deepest = self._open[-1][0] if self._open else 0
        self._enter(title, level or next(unranked, deepest + 0.5))

    def blocks(self, paragraphs: Iterable[Paragraph]) -> tuple[Block, ...]:
        blocks = []
        for paragraph in paragraphs:
            if paragraph.level:
                self._enter("", paragraph.level)
            if paragraph.printed:
                own = paragraph.section
                blocks.append(paragraph.block(self._titles(own) if own else self._section))
            if paragraph.level and not is_apparatus(paragraph.text):
                self._enter(paragraph.text, paragraph.level)
        return tuple(blocks)

    def _enter(self, title: str, rank: float) -> None:
        self._open = [entry for entry in self._open if entry[0] < rank]
        if title:
            self._open.append((rank, label(title, MAX_HEADING_CHARS)))
        self._section = self._titles()

    def _titles(self, own: tuple[str, ...] = ()) -> tuple[str, ...]:
        below = (label(title, MAX_HEADING_CHARS) for title in own if title)
        titles = tuple(dict.fromkeys([*(title for _, title in self._open), *below]))
        return titles[-MAX_SECTION_DEPTH:]
